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
//! | [`Session`] | A part of the match with one roster, which ggrs plays through a [`LinkSocket`] |
//!
//! When anyone joins or leaves, the machines agree on a new [`Plan`] and start a new session from
//! the longest log. [`signalling`] has the messages for the server that introduces them.
//!
//! ```
//! use dragback::net::{Card, Node, TICK, Terms};
//! use dragback::sim::Options;
//!
//! let mut node = Node::alone(vec![Card::default()], Terms::new(Options::default(), 1));
//! node.receive([], TICK);
//! assert!(node.current().is_some(), "with nobody to wait for, it kicks off at once");
//! ```

mod agreement;
mod allowance;
mod chat;
mod fixture;
mod ggrs_socket;
mod history;
mod identity;
mod invite;
pub mod lab;
mod link;
mod lobby;
mod matchplay;
mod moment;
mod node;
mod peer;
mod quick;
mod session;
pub mod signalling;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

use std::time::Duration;

pub use allowance::{Allowance, Rate};
pub use chat::Phrase;
pub use fixture::{Fixture, Plan, PlanId};
pub use ggrs_socket::LinkSocket;
pub use history::History;
pub use identity::Identity;
pub use invite::{AddressError, Invite, RoomCode, ServerUrl, Shard, version};
pub use link::{InputDelay, PREDICTION_WINDOW};
pub use lobby::{Card, Lobby, MAX_LOCAL_PLAYERS, Member, Terms};
pub use matchplay::{Activity, Ending, Match};
pub use moment::{Mark, Moment, Stepped};
pub use node::{Failure, Node, Notice};
pub use quick::QuickMatch;
pub use session::Session;
pub use transport::{Channel, Hindrance, Incoming, PeerId, Transport, TransportError};
pub use wire::Offence;

/// How long a tick lasts.
pub const TICK: Duration =
    Duration::from_nanos(1_000_000_000 / crate::sim::TICKS_PER_SECOND as u64);

/// The most machines in a room, players and spectators together. Each connects to every other.
pub const MAX_ROOM_MACHINES: usize = 24;
