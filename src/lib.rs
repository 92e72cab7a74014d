//! Dragback: online five-a-side soccer in which nobody owns the ball.
//!
//! A match is its setup plus one row of inputs per tick. Everything else is computed from that.

pub mod bot;
pub mod cli;
pub mod replay;
pub mod sim;
