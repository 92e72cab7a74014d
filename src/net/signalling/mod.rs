//! The messages between a machine and a server, sent as JSON over a websocket. `docs/server.md`
//! describes them. None is about a match, because the server only introduces machines.

mod ice;
pub(super) mod invite;
mod signal;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use ice::{Ice, IceUrl, IceUrlError};
pub use signal::{Candidate, CandidateKind, Description, Host, Signal};

use super::{PeerId, RoomCode};
use crate::roster::Name;
use crate::sim::MAX_SEATS;

/// How often a machine sends [`Request::Alive`], which the server answers.
pub const HEARTBEAT: Duration = Duration::from_secs(15);
/// Either side hangs up after this much silence.
pub const SILENCE: Duration = Duration::from_secs(60);
const MAX_VERSION_BYTES: usize = 64;

/// What a public room is called. It has the limits of a person's name.
pub type Title = Name;

/// From a machine to a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// The first message on a connection, and only the first.
    Hello(Hello),
    /// For another machine in the room.
    #[allow(missing_docs, reason = "the variant's line says it")]
    Signal { to: PeerId, signal: Signal },
    /// Still here.
    Alive,
}

/// A machine's first message, which says why it has connected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// The machine's [version](super::version). It is introduced only to machines with the same.
    pub version: String,
    /// How many people play there.
    pub players: u8,
    /// What they want.
    pub want: Want,
}

impl Hello {
    /// Whether an unmodified client could have sent this.
    pub fn is_valid(&self) -> bool {
        let (least, seats) = match &self.want {
            Want::Quick(request) => (1, usize::from(request.seats)),
            Want::Open { .. } | Want::Join(_) | Want::List => (0, MAX_SEATS),
        };
        self.version.len() <= MAX_VERSION_BYTES
            && self.version.bytes().all(|byte| byte.is_ascii_graphic())
            && seats <= MAX_SEATS
            && (least..=seats).contains(&usize::from(self.players))
    }
}

/// What a machine wants of a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Want {
    /// To open a room and enter it.
    Open {
        /// A code that is not in use.
        room: RoomCode,
        /// What to call it on the public list, or `None` to keep it off.
        title: Option<Title>,
    },
    /// To enter a room that is open.
    Join(RoomCode),
    /// To queue for a quick match.
    Quick(QueueRequest),
    /// To see the public rooms.
    List,
}

/// The match that someone in the queue is waiting for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueueRequest {
    /// The seats of both teams together.
    pub seats: u8,
    /// The length of normal time.
    pub seconds: u16,
    /// A hash of the options, so that the server need not understand any version's options.
    pub kind: u32,
    /// A room not to be sent back to.
    pub avoid: Option<RoomCode>,
}

/// From a server to a machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// The request is refused, and the connection is about to close.
    Refused(Refusal),
    /// The machine is in the room, under this id.
    Entered(PeerId),
    /// Connect to another machine in the room. Both are told.
    Meet(Meeting),
    /// From another machine in the room.
    #[allow(missing_docs, reason = "the variant's line says it")]
    Signal { from: PeerId, signal: Signal },
    /// That peer's connection to the server has closed.
    Left(PeerId),
    /// The progress of the wait for a quick match.
    Waiting(Waiting),
    /// The wait is over.
    Found(Found),
    /// The public rooms that the machine could join.
    Rooms(RoomList),
    /// Still here.
    Alive,
}

/// How to connect to one other machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meeting {
    /// The other machine.
    pub peer: PeerId,
    /// Whether this end makes the WebRTC offer. The other end answers it.
    pub offers: bool,
    /// The STUN and TURN servers to use.
    pub ice: Ice,
}

/// A group in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waiting {
    /// How many people it has.
    pub players: u8,
    /// The time until its match starts, even if it is not full.
    pub milliseconds_left: u32,
    /// Whether its players' addresses will be hidden from each other.
    pub relayed: bool,
}

/// A room for a quick match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    /// The room to join.
    pub room: RoomCode,
    /// How its match begins, or `None` if others have begun it.
    pub start: Option<Start>,
}

/// What the machines that begin a quick match have to agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    /// How many were sent to the room.
    pub machines: u8,
    /// The match's seed.
    pub seed: u32,
}

/// The public rooms, fullest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomList {
    /// Whether their players' addresses are hidden from each other.
    pub relayed: bool,
    /// The fullest ones, up to a limit.
    pub rooms: Vec<Listing>,
}

/// A public room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// Its code.
    pub room: RoomCode,
    /// What its creator called it.
    pub title: Title,
    /// How many people its machines say that they have.
    pub players: u16,
    /// The version that it runs.
    pub version: String,
}

/// Why a server says no.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Refusal {
    #[error("the server has no such room: the invite is wrong, or everyone has left")]
    NoSuchRoom,
    #[error("the server already has a room with that code")]
    CodeInUse,
    #[error("the room runs another version of Dragback: everyone needs the same one")]
    OtherVersion,
    #[error("the room is full")]
    RoomFull,
    #[error("the server is full: try again later")]
    ServerFull,
    #[error("the server has too many connections or public rooms from this address")]
    TooMany,
    #[error("the server was sent too much, too quickly")]
    TooFast,
    #[error("the server did not understand: it may be for another version of Dragback")]
    Malformed,
    #[error("the server heard nothing from this machine for too long")]
    Silent,
    #[error("the server is shutting down")]
    ShuttingDown,
}
