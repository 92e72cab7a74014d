//! Dragback: online five-a-side soccer in which nobody owns the ball.
//!
//! A match is its setup plus one row of inputs per tick. Everything else is computed from that.
//!
//! [`sim`], [`bot`], [`replay`] and [`net`] are the core. They hold no Bevy, and build with
//! `--no-default-features`.

pub mod bot;
pub mod cli;
pub mod net;
pub mod replay;
pub mod sim;
