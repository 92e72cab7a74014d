//! Five targets in an empty goal, each from its own pen. The pens are near enough for the stick to
//! pick a part of the goal, as it does in a match.

use crate::sim::course::span::span;
use crate::sim::{Checkpoint, Course, Fx, Span, Task, at, fx};

const LEFT: Span = span!((18, 0.7), (18, 2.1));
const MIDDLE: Span = span!((18, -0.7), (18, 0.7));
const RIGHT: Span = span!((18, -2.1), (18, -0.7));

const LOW: Task = Task::Shoot { bottom: Fx::ZERO };
/// A target high enough that a shot needs about half a charge, or to be lifted.
const HIGH: Task = Task::Shoot { bottom: fx!(0.7) };

pub(in crate::sim) const COURSE: Course = Course {
    title: "Targets",
    instruction: "Shoot straight for the middle, or diagonally for a corner. Hold Shoot for a high target.",
    start: at!(6, 0),
    checkpoints: &[
        Checkpoint::new(LOW, MIDDLE).from(at!(6, 0)),
        Checkpoint::new(LOW, LEFT).from(at!(8, 5)),
        Checkpoint::new(LOW, RIGHT).from(at!(3, -1)),
        Checkpoint::new(HIGH, MIDDLE).from(at!(7, -5)),
        Checkpoint::new(HIGH, LEFT).from(at!(7, 2)),
    ],
};
