//! The messages between a machine and a server, sent as JSON over a websocket. `docs/server.md`
//! describes them. None is about a match, because the server only introduces machines.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Ice, Signal, random_bytes};
use crate::net::{PeerId, RoomCode};
use crate::roster::Name;
use crate::sim::MAX_SEATS;

/// How often a machine sends [`Request::Alive`], which the server answers.
pub const HEARTBEAT: Duration = Duration::from_secs(15);
/// The server hangs up after this much silence.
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
    Signal {
        to: PeerId,
        attempt: Attempt,
        signal: Signal,
    },
    /// The connection to this machine is dead or never came up, so introduce us again.
    Meet(PeerId),
    /// How full the room is, for the public list.
    Occupancy(Occupancy),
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
    /// With the same ticket, a machine that dials again keeps its id.
    #[serde(default)]
    pub ticket: Option<Ticket>,
    /// Whether it expects strangers in the room. The server then hides addresses there, whoever
    /// opened the room and however they did.
    #[serde(default)]
    pub among_strangers: bool,
}

/// A secret that a machine's id on a server is worked out from, so that nobody else can claim it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket(#[serde(with = "hex")] [u8; 16]);

impl Ticket {
    /// The id of whoever holds it.
    pub fn peer(self) -> PeerId {
        let hash = blake3::derive_key("dragback ticket", &self.0);
        PeerId(u64::from_le_bytes(hash.as_chunks().0[0]).into())
    }
}

/// One try at connecting two machines. A signal from an earlier try is no use to a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Attempt(pub u32);

/// How full a room is, as one of its machines sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occupancy {
    /// How many people play at this machine.
    pub players: u8,
    /// Whether people hold every seat.
    pub is_full: bool,
}

impl Hello {
    /// This build's hello, with a new ticket.
    pub fn new(players: usize, want: Want) -> Self {
        Self {
            version: super::version().into(),
            players: players as u8,
            want,
            ticket: Some(Ticket(random_bytes())),
            among_strangers: false,
        }
    }

    /// Whether an unmodified client could have sent this.
    pub fn is_valid(&self) -> bool {
        let (least, seats) = match &self.want {
            Want::Quick(request) => (1, usize::from(request.seats)),
            _ => (0, MAX_SEATS),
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
    /// To enter a room that it was in, and open it again if the server no longer has it.
    #[allow(missing_docs, reason = "they are as in `Open`")]
    Return {
        room: RoomCode,
        title: Option<Title>,
    },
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
    /// The machine is in the room.
    Entered(Admission),
    /// Connect to another machine in the room. Both are told.
    Meet(Meeting),
    /// From another machine in the room.
    #[allow(missing_docs, reason = "the variant's line says it")]
    Signal {
        from: PeerId,
        attempt: Attempt,
        signal: Signal,
    },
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

/// What a machine needs to know of its room, to open it again if the server forgets it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Admission {
    /// The machine's own id.
    pub peer: PeerId,
    /// The room's name on the public list.
    pub title: Option<Title>,
    /// Whether it is a room of strangers.
    pub among_strangers: bool,
}

/// How to connect to one other machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meeting {
    /// The other machine.
    pub peer: PeerId,
    /// What both ends call this try.
    pub attempt: Attempt,
    /// Whether one end has found the last connection dead. If not, one that works is kept.
    pub is_retry: bool,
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

/// The public rooms: the busiest first, but full ones last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomList {
    /// Whether their players' addresses are hidden from each other.
    pub relayed: bool,
    /// The first ones, up to a limit.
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
    /// Whether most of its playing machines say that every seat is taken.
    pub full: bool,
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
