//! Three goals against the keeper of a match: from the middle, and from each wing.

use crate::sim::course::span::span;
use crate::sim::{Checkpoint, Course, Task, at};

const GOAL: Checkpoint = Checkpoint::new(Task::Score, span!((18, -2.125), (18, 2.125)));

pub(in crate::sim) const COURSE: Course = Course {
    title: "Beat the keeper",
    instruction: "Run at the goal holding Shoot, and hold a diagonal as you let go. Score three.",
    start: at!(0, 0),
    checkpoints: &[
        GOAL.from(at!(0, 0)),
        GOAL.from(at!(5, 6)),
        GOAL.from(at!(5, -6)),
    ],
};
