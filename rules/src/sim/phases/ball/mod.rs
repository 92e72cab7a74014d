//! The phases of a tick that move the ball and decide who has it.

pub(super) mod explain;
pub(super) mod kicks;
pub(super) mod motion;
pub(super) mod possession;
mod saves;
