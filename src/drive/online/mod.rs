//! The real network: a websocket to the server, and a WebRTC connection to each peer.

mod line;
mod link;
mod mesh;
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod platform;
mod queue;

pub use line::Line;
pub use mesh::Mesh;
pub use queue::Queue;
pub(super) use queue::plugin;
