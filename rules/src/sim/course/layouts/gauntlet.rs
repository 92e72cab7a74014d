//! Five gates, each with a defender. Each defender must be nearer than the last for a dragback to
//! work, and the gates are far enough apart for the dragback to be ready again.

use crate::sim::course::span::span;
use crate::sim::{Checkpoint, Course, Fx, Span, Task, at, fx};

pub(in crate::sim) const COURSE: Course = Course {
    title: "The gauntlet",
    instruction: "As each defender charges at you, press Skill to drag the ball back. Then take the gate.",
    start: at!(-16, -4),
    checkpoints: &[
        guarded(fx!(8), span!((-5, -6), (-5, -2))),
        guarded(fx!(7), span!((7, -7), (7, -3))),
        guarded(fx!(6), span!((12, 4), (16, 4))),
        guarded(fx!(5.5), span!((1, 2), (1, 6))),
        guarded(fx!(5), span!((-12, 2), (-12, 6))),
    ],
};

const fn guarded(bite: Fx, gate: Span) -> Checkpoint {
    Checkpoint::new(Task::Dodge { bite }, gate)
}
