//! Dragback: online five-a-side soccer in which nobody owns the ball.
//!
//! A match is its setup plus one row of inputs per tick. Everything else is computed from that.
//!
//! [`sim`], [`bot`], [`replay`] and [`net`] are the core. They hold no Bevy, and build with
//! `--no-default-features`.

pub mod bot;
#[cfg(all(feature = "game", target_family = "wasm"))]
mod browser;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
#[cfg(feature = "game")]
pub mod drive;
pub mod net;
pub mod replay;
#[cfg(feature = "server")]
pub mod server;
pub mod sim;
pub mod store;
pub mod trial;
#[cfg(feature = "game")]
pub mod ui;
#[cfg(feature = "game")]
pub mod view;
#[cfg(target_family = "wasm")]
pub mod web;
