//! Three goals against the keeper of a match: from the middle, and from each wing.

use super::span::span;
use super::{Checkpoint, Course, Task};
use crate::sim::at;

const GOAL: Checkpoint = Checkpoint::new(Task::Score, span!((18, -2.125), (18, 2.125)));

pub(super) const COURSE: Course = Course {
    title: "Beat the keeper",
    instruction: "Score three. Run in close and shoot for a corner, or pull the stick back to chip.",
    start: at!(0, 0),
    checkpoints: &[
        GOAL.from(at!(0, 0)),
        GOAL.from(at!(5, 6)),
        GOAL.from(at!(5, -6)),
    ],
};
