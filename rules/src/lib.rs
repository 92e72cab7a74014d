//! The rules of Dragback, and its bots.
//!
//! The `dragback` crate re-exports both modules under the same names. Depend on this one if you
//! need no replays or networking, because it has far fewer dependencies.

pub mod bot;
pub mod sim;
