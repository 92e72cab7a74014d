//! Every message between machines, encoded with postcard. No message holds a game state.

pub(super) mod identity;
pub(super) mod runs;
pub(super) mod transport;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::inputs::record::Account;
use super::inputs::statement::SignedStatement;
use super::lobby::Profile;
use super::membership::fixture::FixtureId;
use super::membership::ledger::LedgerPiece;
use super::{ChatLine, Fixture, PeerId, Phrase, SeatSet};
use crate::roster::MachineId;
use crate::sim::{Seat, Tick};
use crate::snapshot::LogPosition;
use identity::{Envelope, PublicKey};

/// Raise this when a message or its meaning changes.
pub(super) const PROTOCOL_VERSION: u16 = 3;

/// Whatever is sent on a connection after the greeting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Packet {
    /// One of these two goes to each peer at most once a tick. Every part is repeated until it no
    /// longer matters, so a lost one costs only a tick.
    Play(Play),
    Beacon(Box<Beacon>, Option<Play>),
    /// Consecutive reliable messages, with the number of the first.
    Reliable(u32, Vec<ReliableMessage>),
    Request(FixtureId, Request),
    Answer(FixtureId, Answer),
    /// Asks the receiver to pass this on to one of its contacts.
    Forward(Slot, Envelope),
    /// This came from one of the sender's contacts.
    Forwarded(Slot, Envelope),
}

/// Asks for something that the sender has missed, from a tick on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Request {
    Rows(Tick),
    InputsOf(MachineId, Tick),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Answer {
    Rows(Box<LedgerPiece>),
    InputsOf(MachineId, Account),
}

/// The sender's inputs and votes, from the first tick that the receiver has not decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Play {
    /// The low byte of the fixture's number, so that a stray from another match is ignored.
    pub match_number: u8,
    /// The end of the sender's ledger, counted from the account's first tick to save bytes.
    pub decided_lead: i32,
    pub account: Account,
}

impl Play {
    /// The end of the sender's ledger. It needs nothing more about the ticks before that.
    pub fn decided(&self) -> Tick {
        Tick(
            self.account
                .first
                .0
                .saturating_add_signed(self.decided_lead),
        )
    }
}

/// A heartbeat, sent to every peer ten times a second. It also measures the ping.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Beacon {
    pub clock_ms: u32,
    /// The receiver's last `clock_ms` plus the time since it arrived, which gives the round trip.
    pub echo_ms: Option<u32>,
    /// Whether the receiver's beacons are getting through, by any route.
    pub hears_you: bool,
    /// Whether anything from the receiver is getting through on the direct link.
    pub hears_you_directly: bool,
    /// A bit for each [`Slot`] to whose machine the sender has a steady link, and can forward.
    pub neighbours: u64,
    /// How many of the receiver's reliable messages the sender has.
    pub reliable_ack: u32,
    pub goodbye: bool,
    pub status: Option<MatchStatus>,
    pub statement: Option<Box<SignedStatement>>,
}

/// A machine's progress in a match, and its role there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct MatchStatus {
    pub fixture: FixtureId,
    pub role: Role,
    pub stage: Stage,
    /// The end of its ledger.
    pub decided: Tick,
    /// A recent position in its log, to compare with ours.
    pub checkpoint: LogPosition,
    /// The seats of the machines that it has banned.
    pub banned: SeatSet,
    /// The end of the receiver's inputs that it has: an ack, and where to go on after a restart.
    pub your_inputs_end: Tick,
    /// Where it wants the receiver's next signed statement to begin.
    pub your_unsigned_from: Tick,
}

/// A machine's part in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    /// It holds seats.
    Player,
    /// It has caught up, and asks the players for seats.
    Applicant,
    /// It follows the log, for now or for good.
    Follower,
}

/// How far through a match a machine is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    /// Its match clock is not running.
    Waiting,
    Running {
        clock_ms: u32,
    },
    /// Its log has reached the final whistle. A player signs that log.
    Finished(Option<ed25519_dalek::Signature>),
    /// It has left the match before the whistle, and will vote no more.
    GaveUp,
}

impl MatchStatus {
    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Finished(_) | Stage::GaveUp)
    }
}

/// What must arrive once and in order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum ReliableMessage {
    /// The sender's lobby profile.
    Profile(Box<Profile>),
    /// The match that the sender is in.
    Fixture(Box<Fixture>),
    /// The sender has a connection to this machine, and can forward to it.
    Contact(Slot, Box<Contact>),
    /// Quick chat from one of the sender's seats.
    Say(Seat, Phrase),
    /// Statements that this key signed, to be compared with those that the receiver was sent.
    Evidence(Box<PublicKey>, Vec<SignedStatement>),
    /// Typed chat.
    Write(ChatLine),
}

/// A machine's short name for one of its contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Slot(pub u8);

/// What it takes to exchange envelopes with a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Contact {
    pub key: PublicKey,
    /// This changes when the machine restarts.
    pub id: PeerId,
}

/// Something that no unmodified client does. Its sender is ignored from then on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Offence {
    #[error("sent a message that makes no sense")]
    Malformed,
    #[error("sent far too many messages")]
    Flood,
    #[error("signed inputs or votes other than those that it sent")]
    FalseStatement,
    #[error("signed different inputs or votes for different players")]
    Equivocation,
    #[error("was caught cheating by the other players")]
    Expelled,
    #[error("changed the tuning of a quick match")]
    Tuned,
}

/// Whether `bytes` have the form of a packet. For the fuzz targets.
#[doc(hidden)]
pub fn is_packet(bytes: &[u8]) -> bool {
    decode::<Packet>(bytes).is_ok()
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages have known lengths")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Offence> {
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        _ => Err(Offence::Malformed),
    }
}

/// A short hash of a value, the same on every machine.
pub(super) fn fingerprint(value: &impl Serialize) -> [u8; 4] {
    (xxhash_rust::xxh3::xxh3_64(&encode(value)) as u32).to_le_bytes()
}
