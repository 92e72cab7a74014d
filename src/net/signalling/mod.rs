//! How machines find each other, and exchange the signals that set up WebRTC.
//!
//! They do it at a [`MeetingPlace`]: a server, through a [`ServerClient`], or Nostr relays, through
//! a [`NostrRoom`]. Both take [`Request`]s and give [`Reply`]s, and dial again by themselves.

pub(super) mod address;
mod client;
mod ice;
mod messages;
mod nostr;
mod place;
mod signal;
mod version;

pub use client::ServerClient;
pub use ice::{Ice, IceUrl, IceUrlError};
pub use messages::{
    Admission, Attempt, Found, HEARTBEAT, Hello, Listing, Meeting, Occupancy, QueueRequest,
    Refusal, Reply, Request, RoomList, SILENCE, Start, Ticket, Title, Waiting, Want,
};
pub use nostr::NostrRoom;
pub use place::{Action, MeetingPlace, Now, SocketEvent, SocketId};
pub use signal::{Candidate, CandidateKind, Description, Host, Signal};
pub use version::version;

fn random_bytes<const COUNT: usize>() -> [u8; COUNT] {
    let mut bytes = [0; COUNT];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}
