//! Every message between machines, encoded with postcard. No message holds a game state.

pub(super) mod identity;
pub(super) mod transport;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::lobby::Profile;
use super::membership::agreement::Report;
use super::membership::fixture::{FixtureId, Round};
use super::{Fixture, Phrase, Plan, PlanId};
use crate::replay::PackedRows;
use crate::sim::Seat;
use crate::snapshot::LogPosition;
use transport::Channel;

/// Raise this when a message or its meaning changes.
pub(super) const PROTOCOL_VERSION: u16 = 1;

/// What goes over the unreliable channel, at most once a tick to each peer. Every part is repeated
/// until it no longer matters, so a lost datagram costs only a tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Datagram {
    pub beacon: Option<Beacon>,
    pub report: Option<Report>,
    pub inputs: Option<Inputs>,
}

/// A heartbeat, sent to every peer ten times a second. It also measures the ping.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Beacon {
    pub clock_ms: u32,
    /// The receiver's last `clock_ms` plus the time since it arrived, which gives the round trip.
    pub echo_ms: Option<u32>,
    pub status: Option<MatchStatus>,
    pub goodbye: bool,
}

/// A machine's progress in a match, and its role there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct MatchStatus {
    pub fixture: FixtureId,
    /// The last plan in its log, with that plan's side and round.
    pub standing: PlanId,
    pub side: PlanId,
    pub round: Round,
    pub end: LogPosition,
    pub role: Role,
    pub over: bool,
}

/// A machine's part in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    /// It plays seats, and its log counts when the machines agree on a plan.
    Member,
    /// It follows the log and wants no seat.
    Spectator,
    /// It wants a seat, but is still catching up or cannot hear every member.
    Waiting,
    /// It has caught up, and asks the members to stop play and give it a seat.
    Knocking,
}

/// What goes over the reliable channel, after the greeting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum ReliableMessage {
    /// The sender's lobby profile.
    Profile(Box<Profile>),
    /// The match that the sender is in.
    Fixture(Box<Fixture>),
    /// Asks for the log from its start and as it grows. `None` ends the subscription.
    Subscribe(Option<Ticket>),
    /// The next piece of the log.
    Feed(Ticket, Feed),
    /// Quick chat from one of the sender's seats.
    Say(Seat, Phrase),
}

/// Identifies a subscription to the log, so that late pieces of an earlier one can be ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ticket(pub FixtureId, pub u32);

/// A piece of the log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Feed {
    Plan(Box<Plan>),
    Rows(Box<PackedRows>),
}

/// Something that no unmodified client does. Its sender is ignored from then on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Offence {
    #[error("sent a message that makes no sense")]
    Malformed,
    #[error("sent far too many messages")]
    Flood,
    #[error("sent inputs for seats that are not its own")]
    WrongSeats,
    #[error("sent inputs from the future")]
    TooFarAhead,
    #[error("offered a log with inputs that this machine never sent")]
    FalseLog,
    #[error("changed the tuning of a quick match")]
    Tuned,
    #[error("keeps holding up the match")]
    Nuisance,
}

impl Channel {
    /// Whether `bytes` have the form of a message on this channel. For the fuzz targets.
    #[doc(hidden)]
    pub fn decodes(self, bytes: &[u8]) -> bool {
        match self {
            Self::Datagram => decode::<Datagram>(bytes).is_ok(),
            Self::Reliable => decode::<ReliableMessage>(bytes).is_ok(),
        }
    }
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
