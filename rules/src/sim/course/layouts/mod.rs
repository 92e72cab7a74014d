//! The checkpoints of each course.

pub(super) mod curl;
pub(super) mod gauntlet;
pub(super) mod keeper;
pub(super) mod slalom;
pub(super) mod targets;
pub(super) mod walls;
