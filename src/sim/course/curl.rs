//! Four targets, each hidden by a wall: left and right going up the pitch, and again going down.
//!
//! Shots toward the far goal are taken from too far out to be steered at it, so each leaves along
//! the stick.

use super::span::span;
use super::{Checkpoint, Course, Span, Task};
use crate::sim::at;

pub(super) const COURSE: Course = Course {
    title: "Curlers",
    instruction: "Tap Shoot straight past the wall, then at once steer sideways. Only a curling ball counts.",
    start: at!(-15, -3),
    checkpoints: &[
        curler(span!((-9.5, -1.9), (-9.5, 1)), span!((0, -1.5), (0, 3.5))).from(at!(-15, -3)),
        curler(span!((-5.5, 2.9), (-5.5, 0)), span!((4, 2.5), (4, -2.5))).from(at!(-11, 4)),
        curler(span!((-6.5, 1.9), (-6.5, -1)), span!((-16, 1.2), (-16, -3))).from(at!(-1, 3)),
        curler(span!((-2.5, -2.9), (-2.5, 0)), span!((-12, -2), (-12, 2))).from(at!(3, -4)),
    ],
};

const fn curler(wall: Span, target: Span) -> Checkpoint {
    Checkpoint::new(Task::Curl { wall }, target)
}
