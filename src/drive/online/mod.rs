//! The real network: a line to the server, and through it a WebRTC link to each other machine.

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
