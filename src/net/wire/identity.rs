//! A machine's key, and what it proves: who is on a connection, who signed something, and who wrote
//! a packet that another machine forwarded.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::transport::PeerId;
use super::{Offence, PROTOCOL_VERSION, decode, encode};
use crate::replay::{ResultDigest, ResultSignature};
use crate::roster::MachineId;

/// A machine's key in one room.
pub struct Identity {
    key: SigningKey,
}

/// The public half of an [`Identity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) struct PublicKey(pub VerifyingKey);

/// The first message on a connection.
#[derive(Serialize, Deserialize)]
struct Greeting {
    key: PublicKey,
    signature: Signature,
}

/// A secret that only two machines can work out.
pub(in crate::net) struct PairKey([u8; 32]);

/// A packet on its way through a forwarder, which can read it but cannot change or invent one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::net) struct Envelope {
    pub packet: Vec<u8>,
    tag: [u8; 16],
}

impl Identity {
    /// The identity with this secret key.
    pub fn from_secret(secret: [u8; 32]) -> Self {
        Self {
            key: SigningKey::from_bytes(&secret),
        }
    }

    /// The name that other machines know this one by.
    pub fn machine(&self) -> MachineId {
        self.public_key().machine()
    }

    pub(in crate::net) fn public_key(&self) -> PublicKey {
        PublicKey(self.key.verifying_key())
    }

    /// Our greeting. It names both ends of the connection, so it is no use on any other.
    pub(in crate::net) fn greet(&self, from: PeerId, to: PeerId) -> Vec<u8> {
        encode(&Greeting {
            key: self.public_key(),
            signature: self.sign(GREETING, &(from, to)),
        })
    }

    /// Signs `value`. The signature is no use for any other `purpose`.
    pub(in crate::net) fn sign(&self, purpose: &str, value: &impl Serialize) -> Signature {
        self.key.sign(&encode(&(purpose, PROTOCOL_VERSION, value)))
    }

    pub(in crate::net) fn sign_result(&self, result: ResultDigest) -> ResultSignature {
        ResultSignature::new(&self.key, result)
    }

    /// The secret that we share with `other`, by Diffie-Hellman on the two keys.
    pub(in crate::net) fn pair_key(&self, other: PublicKey) -> PairKey {
        let shared = (other.0.to_montgomery()).mul_clamped(self.key.to_scalar_bytes());
        PairKey(blake3::derive_key("dragback forwarding", shared.as_bytes()))
    }
}

const GREETING: &str = "dragback greeting";

impl PublicKey {
    pub fn machine(&self) -> MachineId {
        MachineId::of_key(self.0.as_bytes())
    }

    /// Whether `signature` came from [`Identity::sign`] with this key and these arguments.
    pub fn has_signed(&self, purpose: &str, value: &impl Serialize, signature: &Signature) -> bool {
        let message = encode(&(purpose, PROTOCOL_VERSION, value));
        self.0.verify_strict(&message, signature).is_ok()
    }
}

/// The key of the machine that sent `greeting`.
pub(in crate::net) fn recognise(
    greeting: &[u8],
    from: PeerId,
    to: PeerId,
) -> Result<PublicKey, Offence> {
    let Greeting { key, signature } = decode(greeting)?;
    let is_genuine = key.has_signed(GREETING, &(from, to), &signature);
    is_genuine.then_some(key).ok_or(Offence::Malformed)
}

impl PairKey {
    /// The tag names both ends, so an envelope cannot be sent back, or used again after a restart.
    pub fn seal(&self, from: PeerId, to: PeerId, packet: Vec<u8>) -> Envelope {
        let tag = self.tag(from, to, &packet);
        Envelope { packet, tag }
    }

    pub fn open<'a>(&self, from: PeerId, to: PeerId, envelope: &'a Envelope) -> Option<&'a [u8]> {
        // Comparing the tags as single numbers takes the same time wherever they differ.
        let [expected, given] =
            [self.tag(from, to, &envelope.packet), envelope.tag].map(u128::from_le_bytes);
        (expected == given).then_some(&envelope.packet)
    }

    fn tag(&self, from: PeerId, to: PeerId, packet: &[u8]) -> [u8; 16] {
        let hash = blake3::keyed_hash(&self.0, &encode(&(from, to, packet)));
        hash.as_bytes().as_chunks().0[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greeting_cannot_be_passed_on_to_claim_a_seat() {
        let identity = Identity::from_secret([7; 32]);
        let [owner, thief, third] = [1, 2, 3].map(PeerId);
        let greeting = identity.greet(owner, thief);
        assert_eq!(
            recognise(&greeting, owner, thief),
            Ok(identity.public_key())
        );
        assert_eq!(recognise(&greeting, thief, third), Err(Offence::Malformed));
    }

    #[test]
    fn a_forwarder_cannot_change_invent_or_reflect_an_envelope() {
        let [sender, forwarder, receiver] = [1, 2, 3].map(|it| Identity::from_secret([it; 32]));
        let (from, to) = (PeerId(1), PeerId(3));
        let seal = |by: &Identity| (by.pair_key(receiver.public_key())).seal(from, to, vec![1, 2]);
        let key = receiver.pair_key(sender.public_key());

        let mut envelope = seal(&sender);
        assert_eq!(key.open(from, to, &envelope), Some(&[1, 2][..]));
        assert_eq!(key.open(to, from, &envelope), None);
        assert_eq!(key.open(from, to, &seal(&forwarder)), None);
        envelope.packet[0] = 0;
        assert_eq!(key.open(from, to, &envelope), None);
    }
}
