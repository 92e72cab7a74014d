//! The phases of a tick that move the players and act on their buttons.

pub(super) mod collisions;
pub(super) mod controls;
pub(in crate::sim) mod hits;
pub(super) mod movement;
