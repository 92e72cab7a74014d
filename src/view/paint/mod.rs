//! Drawing each thing in the scene.

pub(super) mod analysis;
pub(super) mod ball;
pub(super) mod brush;
pub(super) mod course;
pub(super) mod figure;
pub(super) mod gauges;
pub(super) mod ghosts;
pub(super) mod labels;
pub(super) mod laws;
pub(super) mod outlines;
pub(super) mod props;
pub(super) mod stadium;
