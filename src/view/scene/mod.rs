//! What is on screen on this frame, and where. `paint` draws it.

mod burst;
pub(super) mod camera;
pub(super) mod effects;
pub(super) mod motion;
pub(super) mod slow_motion;
pub(super) mod stage;
