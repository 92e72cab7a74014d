//! Three goals against the keeper of a match: from the middle, and from each wing.

use super::span::span;
use super::{Checkpoint, Course, Task};
use crate::sim::at;

const GOAL: Checkpoint = Checkpoint::new(Task::Score, span!((18, -2.125), (18, 2.125)));

pub(super) const COURSE: Course = Course {
    title: "Beat the keeper",
    instruction: "Run at the goal holding Shoot, and hold a diagonal as you let go. Score three.",
    start: at!(0, 0),
    checkpoints: &[
        GOAL.from(at!(0, 0)),
        GOAL.from(at!(5, 6)),
        GOAL.from(at!(5, -6)),
    ],
};
