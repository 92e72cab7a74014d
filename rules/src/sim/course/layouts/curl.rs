//! Four targets, each hidden by a wall: left and right going up the pitch, and again going down.
//!
//! The pens are too far from the goal for the rules to help with aim, so a shot follows the stick.

use crate::sim::course::span::span;
use crate::sim::{Checkpoint, Course, Span, Task, at};

pub(in crate::sim) const COURSE: Course = Course {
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
