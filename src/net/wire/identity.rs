//! Proving to a peer which machine we are, so that nobody else can take our seats.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::transport::PeerId;
use super::{Offence, PROTOCOL_VERSION, decode, encode};
use crate::roster::MachineId;

/// A machine's key in one room.
pub struct Identity {
    key: SigningKey,
}

/// The first message on a connection.
#[derive(Serialize, Deserialize)]
struct Greeting {
    key: VerifyingKey,
    signature: Signature,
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
        machine_of(&self.key.verifying_key())
    }

    /// Our greeting. It names both ends of the connection, so it is no use on any other.
    pub(in crate::net) fn greet(&self, from: PeerId, to: PeerId) -> Vec<u8> {
        encode(&Greeting {
            key: self.key.verifying_key(),
            signature: self.key.sign(&statement(from, to)),
        })
    }
}

/// The machine that sent `greeting`.
pub(in crate::net) fn recognise(
    greeting: &[u8],
    from: PeerId,
    to: PeerId,
) -> Result<MachineId, Offence> {
    let Greeting { key, signature } = decode(greeting)?;
    let checked = key.verify_strict(&statement(from, to), &signature);
    checked.map_err(|_| Offence::Malformed)?;
    Ok(machine_of(&key))
}

fn statement(from: PeerId, to: PeerId) -> Vec<u8> {
    encode(&("dragback", PROTOCOL_VERSION, from.0, to.0))
}

fn machine_of(key: &VerifyingKey) -> MachineId {
    MachineId(u64::from_le_bytes(key.as_bytes().as_chunks().0[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greeting_cannot_be_passed_on_to_claim_a_seat() {
        let identity = Identity::from_secret([7; 32]);
        let [owner, thief, third] = [1, 2, 3].map(PeerId);
        let greeting = identity.greet(owner, thief);
        assert_eq!(recognise(&greeting, owner, thief), Ok(identity.machine()));
        assert_eq!(recognise(&greeting, thief, third), Err(Offence::Malformed));
    }
}
