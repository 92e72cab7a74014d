//! The real network: websockets to a server or to Nostr relays, and a WebRTC connection to each peer.

mod board;
mod connection;
mod doctor;
mod link;
mod mesh;
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod platform;
mod queue;
mod signalling;

pub use board::BoardQuestion;
pub use doctor::{Check, Doctor};
pub use mesh::Mesh;
pub use queue::Queue;
pub(super) use queue::plugin;
pub use signalling::SignallingClient;
