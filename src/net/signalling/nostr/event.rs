//! The little of the Nostr protocol (NIP-01) that a room needs: one kind of signed event, and the
//! messages that carry it.

use k256::schnorr::{Signature, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::net::PeerId;
use crate::net::signalling::random_bytes;

/// Kinds from 20,000 to 29,999 are ephemeral: a relay passes them on, and need not store them.
const KIND: u16 = 23_536;
const ROOM_SUBSCRIPTION: &str = "room";
const PROBE_SUBSCRIPTION: &str = "probe";
/// Twice the size of our largest event. Longer messages are not read.
const MAX_MESSAGE_BYTES: usize = 8 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventId(#[serde(with = "hex")] [u8; 32]);

/// The public key of an event's author.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author(#[serde(with = "hex")] pub [u8; 32]);

impl Author {
    /// A machine's id comes from its key, so one member cannot signal in another's name.
    pub fn peer(self) -> PeerId {
        PeerId(u128::from_le_bytes(self.0.as_chunks().0[0]))
    }
}

/// The label that a room's events carry, which says nothing of its secret.
#[derive(Clone, Copy, Serialize)]
pub struct RoomTag(#[serde(with = "hex")] pub [u8; 32]);

#[derive(Serialize, Deserialize)]
pub struct Event {
    pub id: EventId,
    pub pubkey: Author,
    created_at: u64,
    kind: u16,
    tags: Value,
    pub content: String,
    #[serde(with = "hex")]
    sig: [u8; 64],
}

/// A key that is made for one visit to a room.
pub struct ThrowawayKey(SigningKey);

impl ThrowawayKey {
    pub fn random() -> Self {
        let key = SigningKey::from_slice(&random_bytes::<32>());
        Self(key.expect("all but one in 2^127 of numbers are keys"))
    }

    pub fn author(&self) -> Author {
        Author(self.0.verifying_key().to_bytes().into())
    }

    pub fn sign(&self, room: RoomTag, content: String, unix_seconds: u64) -> Event {
        let mut event = Event {
            id: EventId([0; 32]),
            pubkey: self.author(),
            created_at: unix_seconds,
            kind: KIND,
            tags: json!([["t", room]]),
            content,
            sig: [0; 64],
        };
        event.id = event.hash();
        let signature = self.0.sign_raw(&event.id.0, &random_bytes());
        event.sig = signature.expect("a valid key can sign").to_bytes();
        event
    }
}

impl Event {
    fn hash(&self) -> EventId {
        let (time, kind) = (self.created_at, self.kind);
        let fields = json!([0, self.pubkey, time, kind, self.tags, self.content]);
        EventId(Sha256::digest(fields.to_string()).into())
    }

    /// Whether its author signed it.
    pub fn is_genuine(&self) -> bool {
        let key = VerifyingKey::from_slice(&self.pubkey.0);
        let signature = Signature::try_from(&self.sig[..]);
        (key.and_then(|key| key.verify_raw(&self.hash().0, &signature?))).is_ok()
    }

    pub fn publication(&self) -> String {
        json!(["EVENT", self]).to_string()
    }
}

/// Asks for a room's events. It gives no start time, because this machine's clock may be wrong, and
/// its limit is not 0, because some relays then never say that their stored events have ended.
pub fn subscription(room: RoomTag) -> String {
    let filter = json!({"kinds": [KIND], "#t": [room], "limit": 1});
    json!(["REQ", ROOM_SUBSCRIPTION, filter]).to_string()
}

/// Asks for an event that does not exist, only to get an answer.
pub fn probe() -> String {
    let filter = json!({"ids": [EventId([0; 32])], "limit": 1});
    json!(["REQ", PROBE_SUBSCRIPTION, filter]).to_string()
}

pub fn end_of_probe() -> String {
    json!(["CLOSE", PROBE_SUBSCRIPTION]).to_string()
}

/// What a relay says, as far as it matters here.
pub enum RelayMessage {
    Event(Box<Event>),
    /// The room's stored events have ended, and new ones follow.
    Subscribed,
    ProbeAnswered,
    /// It refused the subscription, for this reason.
    Unsubscribed(String),
    /// It refused this event, for this reason.
    Rejected(EventId, String),
    Notice(String),
    Other,
}

impl RelayMessage {
    pub fn read(text: &str) -> Self {
        if text.len() > MAX_MESSAGE_BYTES {
            return Self::Other;
        }
        let words: Value = serde_json::from_str(text).unwrap_or_default();
        match (words[0].as_str(), words[1].as_str()) {
            (Some("EVENT"), Some(ROOM_SUBSCRIPTION)) => {
                Deserialize::deserialize(&words[2]).map_or(Self::Other, Self::Event)
            }
            (Some("EOSE"), Some(ROOM_SUBSCRIPTION)) => Self::Subscribed,
            (Some("EOSE"), Some(PROBE_SUBSCRIPTION)) => Self::ProbeAnswered,
            (Some("CLOSED"), Some(ROOM_SUBSCRIPTION)) => Self::Unsubscribed(printable(&words[2])),
            (Some("OK"), _) if words[2] == false => {
                // Some relays leave the id out of a refusal.
                let id = EventId::deserialize(&words[1]).unwrap_or(EventId([0; 32]));
                Self::Rejected(id, printable(&words[3]))
            }
            (Some("NOTICE"), _) => Self::Notice(printable(&words[1])),
            _ => Self::Other,
        }
    }
}

/// The start of a relay's words, without anything that could disturb a terminal.
fn printable(words: &Value) -> String {
    let chars = words.as_str().unwrap_or_default().chars();
    let plain = chars.filter(|&c| c == ' ' || c.is_ascii_graphic());
    plain.take(100).collect()
}
