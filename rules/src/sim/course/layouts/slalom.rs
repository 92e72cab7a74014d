//! Up the pitch through four gates, round through a fifth, and back through five narrower ones.

use crate::sim::course::span::span;
use crate::sim::{Checkpoint, Course, Span, Task, at};

pub(in crate::sim) const COURSE: Course = Course {
    title: "Slalom",
    instruction: "Dribble through each gate. Sprint is faster, but your stamina runs out.",
    start: at!(-15, -4.5),
    checkpoints: &[
        gate(span!((-10, -3.8), (-10, -1))),
        gate(span!((-4.5, -8.2), (-4.5, -5.3))),
        gate(span!((1, -3.8), (1, -1))),
        gate(span!((6.5, -8.2), (6.5, -5.3))),
        gate(span!((11, 0), (14.2, 0))),
        gate(span!((6.5, 5.3), (6.5, 8.2))),
        gate(span!((1.5, 1), (1.5, 3.7))),
        gate(span!((-3.5, 5.5), (-3.5, 8.2))),
        gate(span!((-8.5, 1), (-8.5, 3.7))),
        gate(span!((-13.5, 5.5), (-13.5, 8.2))),
    ],
};

const fn gate(cones: Span) -> Checkpoint {
    Checkpoint::new(Task::Dribble, cones)
}
