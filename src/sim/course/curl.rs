//! Four targets, each hidden by a wall: left and right going up the pitch, and again going down.
//!
//! Shots toward the far goal are taken from too far out to be steered at it, so each leaves along
//! the stick.

use super::span::span;
use super::{Checkpoint, Course, Span, Task};
use crate::sim::at;

pub(super) const COURSE: Course = Course {
    title: "Curlers",
    instruction: "Shoot straight past the wall, then at once hold the stick sideways to curl it in.",
    start: at!(-15, -3),
    checkpoints: &[
        curler(span!((-10.5, -2.1), (-10.5, 1)), span!((0, -1), (0, 4.5))).from(at!(-15, -3)),
        curler(span!((-6.5, 3.1), (-6.5, 0)), span!((4, 2), (4, -3.5))).from(at!(-11, 4)),
        curler(span!((-5.5, 2.1), (-5.5, -1)), span!((-16, 1), (-16, -4))).from(at!(-1, 3)),
        curler(span!((-1.5, -3.1), (-1.5, 0)), span!((-12, -1.5), (-12, 3))).from(at!(3, -4)),
    ],
};

const fn curler(wall: Span, target: Span) -> Checkpoint {
    Checkpoint::new(Task::Curl { wall }, target)
}
