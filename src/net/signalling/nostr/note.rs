//! What a room's machines write inside their events, where only holders of the invite can read it.

use base64::prelude::{BASE64_STANDARD, Engine};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use serde::{Deserialize, Serialize};

use super::event::{Author, RoomTag};
use crate::net::signalling::{Attempt, Signal, random_bytes, version};
use crate::net::wire::{decode, encode};
use crate::net::{PeerId, RoomSecret};

/// Keeps a whole event under 4 kB, the lowest limit that we have seen a relay set.
pub const MAX_SIGNAL_BYTES: usize = 2400;

#[derive(Serialize, Deserialize)]
pub enum Note {
    /// The author can hear the room. The number rises each time that it has been unable to.
    Here(u32),
    /// The author's signals to any of the others, since its last note.
    Signals(Vec<(PeerId, Attempt, Signal)>),
    /// For a machine of another version, which reads only the header.
    TurnAway(PeerId),
}

/// Comes before each note. It must never change, so that any two versions can tell that they differ.
#[derive(Serialize, Deserialize)]
struct Header {
    version: String,
    turns_away: Option<PeerId>,
}

/// What was in an event.
pub enum Opened {
    Note(Note),
    OtherVersion { turns_away: Option<PeerId> },
}

/// Tells one note from another, on whichever relay it comes.
pub type Nonce = [u8; 24];

/// What a room's secret unlocks.
pub struct RoomKeys {
    pub tag: RoomTag,
    cipher: XChaCha20Poly1305,
    pub version: &'static str,
}

impl RoomKeys {
    pub fn new(secret: &RoomSecret) -> Self {
        Self {
            tag: RoomTag(secret.derive_key("dragback nostr tag")),
            cipher: XChaCha20Poly1305::new(&secret.derive_key("dragback nostr notes").into()),
            version: version(),
        }
    }

    /// An event's content. It opens only under the name of `author`, so nobody else can sign it.
    pub fn seal(&self, author: Author, note: &Note) -> String {
        let header = Header {
            version: self.version.into(),
            turns_away: match note {
                Note::TurnAway(peer) => Some(*peer),
                _ => None,
            },
        };
        let (nonce, msg, aad) = (random_bytes::<24>(), &encode(&(header, note)), &author.0);
        let sealed = self.cipher.encrypt(&nonce.into(), Payload { msg, aad });
        BASE64_STANDARD.encode([&nonce[..], &sealed.expect("a note is short")].concat())
    }

    pub fn open(&self, author: Author, content: &str) -> Option<(Nonce, Opened)> {
        let bytes = BASE64_STANDARD.decode(content).ok()?;
        let ((&nonce, msg), aad) = (bytes.split_first_chunk()?, &author.0);
        let plain = self.cipher.decrypt(&nonce.into(), Payload { msg, aad });
        Some((nonce, self.read(&plain.ok()?)?))
    }

    pub fn read(&self, plain: &[u8]) -> Option<Opened> {
        let (header, note) = postcard::take_from_bytes::<Header>(plain).ok()?;
        let turns_away = header.turns_away;
        match header.version == self.version {
            true => decode(note).ok().map(Opened::Note),
            false => Some(Opened::OtherVersion { turns_away }),
        }
    }
}
