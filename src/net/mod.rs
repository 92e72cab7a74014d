//! The protocol between machines. It has no sockets and no clock: a [`Node`] is fed bytes and
//! the time, and gives bytes back. `docs/netcode.md` describes it.
//!
//! There is no host, and machines send each other only inputs. From the outside in:
//!
//! | Part | Is |
//! |---|---|
//! | [`Transport`] | The network: WebRTC in the game, and a simulated one in [`lab`] |
//! | [`Node`] | One machine in a room |
//! | [`Lobby`] | Who is there, and the [`Fixture`] that they agree to play |
//! | [`Match`] | That fixture being played. The machines vote on which inputs came in time, and its [`History`] holds the rows that they decided |
//! | [`Session`] | This machine's prediction of the rest, which ggrs plays |
//!
//! [`signalling`] is how the machines find each other.
//!
//! ```
//! use dragback::net::{Node, PlayerChoice, RoomSettings, TICK};
//! use dragback::sim::Options;
//!
//! let settings = RoomSettings::new(Options::default(), 1);
//! let mut node = Node::alone(vec![PlayerChoice::default()], settings);
//! node.receive([], TICK);
//! assert!(node.current().is_some(), "with nobody to wait for, it kicks off at once");
//! ```

mod inputs;
pub mod lab;
mod lobby;
mod matchplay;
mod membership;
mod node;
mod rate_limit;
mod rollback;
pub mod signalling;
#[cfg(test)]
mod tests;
mod wire;

use std::time::Duration;

pub use inputs::delay::InputDelay;
pub use inputs::seats::SeatSet;
pub use inputs::{DEADLINE_TICKS, PREDICTION_WINDOW, RUN_AHEAD_TICKS};
pub use lobby::quick::QuickMatch;
pub use lobby::{Lobby, MAX_LOCAL_PLAYERS, Member, PlayerChoice, RemovalVote, RoomSettings};
pub use matchplay::{Activity, Ending, Match, Stalls};
pub use membership::fixture::Fixture;
pub use membership::history::History;
pub use membership::seating::HOLD_TICKS;
pub use node::chat::{ChatError, ChatLine, Phrase};
pub use node::{Failure, Node, Notice};
pub use rate_limit::{Rate, RateLimiter};
pub use rollback::session::{InputSource, Session, SessionInput};
pub use signalling::address::{
    AddressError, Invite, NostrHosts, NostrInvite, NostrUrl, PageUrl, RoomCode, RoomSecret,
    ServerUrl, Shard,
};
pub use signalling::version;
pub use wire::identity::Identity;
pub use wire::transport::{Channel, ConnectFailure, Incoming, PeerId, Transport, TransportError};
pub use wire::{Offence, is_packet};

/// How long a tick lasts.
pub const TICK: Duration =
    Duration::from_nanos(1_000_000_000 / crate::sim::TICKS_PER_SECOND as u64);

/// The most machines in a room, players and spectators together. Each connects to every other.
pub const MAX_ROOM_MACHINES: usize = 24;
