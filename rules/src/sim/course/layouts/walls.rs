//! Four wall passes, out and back. From each spot a plain diagonal goes through the middle of the
//! gate, and rolls on toward the next spot.

use crate::sim::course::span::span;
use crate::sim::{Checkpoint, Course, Span, Task, at};

pub(in crate::sim) const COURSE: Course = Course {
    title: "Wall passes",
    instruction: "Tap Pass diagonally at the lit board, so that it rebounds through the gate. Then chase it.",
    start: at!(-16, 3.5),
    checkpoints: &[
        bank(
            span!((-16, 8.5), (-6, 8.5)),
            span!((-11, 2.5), (-11, 5)),
            span!((-5, 0.5), (-5, 6.5)),
        )
        .from(at!(-16, 3.5)),
        bank(
            span!((-1, -8.5), (9, -8.5)),
            span!((4, -2.5), (4, -5)),
            span!((10, -0.5), (10, -6.5)),
        )
        .from(at!(-1, -3.5)),
        bank(
            span!((14, 8.5), (4, 8.5)),
            span!((9, 2.5), (9, 5)),
            span!((3, 0.5), (3, 6.5)),
        )
        .from(at!(14, 3.5)),
        bank(
            span!((0, -8.5), (-10, -8.5)),
            span!((-5, -2.5), (-5, -5)),
            span!((-11, -0.5), (-11, -6.5)),
        )
        .from(at!(0, -3.5)),
    ],
};

const fn bank(board: Span, wall: Span, gate: Span) -> Checkpoint {
    Checkpoint::new(Task::Bank { board, wall }, gate)
}
