//! Signed results. At the final whistle each player's machine signs the whole log, so a replay can
//! show who stands by it. `docs/replay-format.md` says exactly what is signed.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::{Note, Replay};
use crate::roster::MachineId;

/// A hash of a match's setup, its rows, its last state and who held its seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResultDigest([u8; 32]);

/// One machine's signature of a [`ResultDigest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResultSignature {
    key: [u8; 32],
    /// The signature itself.
    pub signature: Signature,
}

/// A replay holds a signature that is not of its log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("machine {0} did not sign this match: the file was changed after it was signed")]
pub struct FalseSignature(pub MachineId);

impl ResultSignature {
    /// Signs `result` with `key`.
    pub fn new(key: &SigningKey, result: ResultDigest) -> Self {
        Self::claimed(key.verifying_key(), key.sign(&result.0))
    }

    /// A `signature` that is said to be by `key`, and has not been checked.
    pub fn claimed(key: VerifyingKey, signature: Signature) -> Self {
        let key = key.to_bytes();
        Self { key, signature }
    }

    /// The machine whose key it names.
    pub fn machine(&self) -> MachineId {
        MachineId::of_key(&self.key)
    }

    /// Whether that machine really signed `result`.
    pub fn is_of(&self, result: ResultDigest) -> bool {
        let key = VerifyingKey::from_bytes(&self.key);
        key.is_ok_and(|key| key.verify_strict(&result.0, &self.signature).is_ok())
    }
}

impl Replay {
    /// What the players sign when this log is complete.
    pub fn result_digest(&self) -> ResultDigest {
        let mut hasher = blake3::Hasher::new_derive_key("Dragback result 1");
        hasher.update(&self.setup.rules().number().to_le_bytes());
        hasher.update(&self.setup_bytes());
        hasher.update(&self.end().0.to_le_bytes());
        let seats = self.setup.seats().count();
        let inputs = self.rows.iter().flat_map(|row| &row.0[..seats]);
        hasher.update(&Vec::from_iter(
            inputs.flat_map(|it| it.bits().to_le_bytes()),
        ));
        let last_state = self.checks.last().map_or(0, |&(_, checksum)| checksum);
        hasher.update(&last_state.to_le_bytes());
        for note in (self.notes.iter()).filter(|(_, note)| matches!(note, Note::Roster(_))) {
            hasher.update(&postcard::to_stdvec(note).expect("a note has a known length"));
        }
        ResultDigest(hasher.finalize().into())
    }

    /// The machines that signed this log.
    ///
    /// # Errors
    /// If it holds a signature of anything else.
    pub fn signers(&self) -> Result<Vec<MachineId>, FalseSignature> {
        let signed = self.notes.iter().find_map(|(_, note)| match note {
            Note::Signed(signatures) => Some((signatures, self.result_digest())),
            _ => None,
        });
        let Some((signatures, result)) = signed else {
            return Ok(Vec::new());
        };
        let mut signers = Vec::new();
        for signature in signatures.iter().take(crate::sim::MAX_SEATS) {
            if !signature.is_of(result) {
                return Err(FalseSignature(signature.machine()));
            }
            signers.push(signature.machine());
        }
        signers.sort_unstable();
        signers.dedup();
        Ok(signers)
    }
}
