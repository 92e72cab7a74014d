//! What the wasm build exports to JavaScript: the game for a page or, without it, the bare core.

#[cfg(not(feature = "game"))]
pub mod bare;
#[cfg(feature = "game")]
pub mod page;
#[cfg(feature = "game")]
mod visit;
