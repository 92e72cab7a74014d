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
//! | [`Match`] | That fixture being played. Its [`History`] holds the log of confirmed inputs |
//! | [`Session`] | A part of the match with one roster, which ggrs plays through a [`GgrsSocket`] |
//!
//! When anyone joins or leaves, the machines agree on a new [`Plan`] and start a new session from
//! the longest log. [`signalling`] has the messages for the server that introduces them.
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
mod membership;
mod node;
mod rate_limit;
mod rollback;
pub mod signalling;
#[cfg(test)]
mod tests;
mod wire;

use std::time::Duration;

pub use inputs::{InputDelay, PREDICTION_WINDOW};
pub use lobby::quick::QuickMatch;
pub use lobby::{Lobby, MAX_LOCAL_PLAYERS, Member, PlayerChoice, RoomSettings};
pub use membership::fixture::{Fixture, Plan, PlanId};
pub use membership::history::History;
pub use membership::matchplay::{Activity, Ending, Match};
pub use node::chat::Phrase;
pub use node::{Failure, Node, Notice};
pub use rate_limit::{Rate, RateLimiter};
pub use rollback::session::Session;
pub use rollback::socket::GgrsSocket;
pub use signalling::invite::{AddressError, Invite, RoomCode, ServerUrl, Shard, version};
pub use wire::Offence;
pub use wire::identity::Identity;
pub use wire::transport::{Channel, ConnectFailure, Incoming, PeerId, Transport, TransportError};

/// How long a tick lasts.
pub const TICK: Duration =
    Duration::from_nanos(1_000_000_000 / crate::sim::TICKS_PER_SECOND as u64);

/// The most machines in a room, players and spectators together. Each connects to every other.
pub const MAX_ROOM_MACHINES: usize = 24;
