//! The time trials' courses, as data. `docs/courses.md` gives the form of their files.
//!
//! A run is a [`Setup`] and rows, like any match. `phases::trial` holds the rules that read this data.

#![allow(
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "a course is made before its run, and a tick only reads it"
)]

mod checkpoint;
mod limits;
mod prop;
mod read;
mod run;
mod span;
mod track;
mod write;

use xxhash_rust::xxh3::xxh3_64;

use super::{Seat, Ticks, Vec2};
pub use checkpoint::{Checkpoint, Task};
pub use limits::{CourseFault, is_plain_line};
pub use prop::{Prop, PropKind, PropStatus};
pub use read::CourseError;
pub use run::{Cue, Run, RunStatus};
pub(super) use run::{Feat, Progress};
pub use span::Span;
pub use track::{Track, Trial};

/// One layout of the pitch, and what to do on it. It is read from its file's text, and shown as that.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Course {
    /// Its name on a screen.
    pub title: String,
    /// One line that says what to do.
    pub instruction: String,
    /// The slowest times that earn bronze, silver and gold. They have no effect on a run.
    pub medals: Option<[Ticks; 3]>,
    /// The time of its author's run.
    pub author: Option<Ticks>,
    /// Whether the first checkpoint follows the last, so that a run never finishes.
    pub is_endless: bool,
    /// Where the ball starts, at the runner's feet, unless the first checkpoint has a spot.
    pub start: Vec2,
    /// What must be done, in order.
    pub checkpoints: Vec<Checkpoint>,
    /// Cones that belong to no gate.
    pub cones: Vec<Vec2>,
    /// Walls that stand throughout.
    pub walls: Vec<Span>,
}

impl Course {
    /// Where a new ball is put for a checkpoint: its own spot, or else the previous checkpoint's
    /// mark.
    pub fn spot(&self, checkpoint: usize) -> Vec2 {
        let own = self.checkpoints.get(checkpoint).and_then(|it| it.spot);
        let before = self.checkpoints.iter().take(checkpoint).next_back();
        own.or(before.map(|it| it.mark.centre()))
            .unwrap_or(self.start)
    }

    /// A hash of all that affects a run. Courses with the same one share their records.
    pub fn layout_hash(&self) -> u64 {
        xxh3_64(write::Layout(self).to_string().as_bytes())
    }

    /// How many of its gates are guarded.
    pub fn defender_count(&self) -> usize {
        self.defenders().count()
    }

    /// The defenders, each with the number of the checkpoint that they guard. Their bodies are
    /// stored in unused seats, so the code that moves and draws players works for them too.
    pub(super) fn defenders(&self) -> impl Iterator<Item = (Seat, usize)> {
        let guarded = |&index: &usize| matches!(self.checkpoints[index].task, Task::Dodge { .. });
        (1..)
            .map(Seat)
            .zip((0..self.checkpoints.len()).filter(guarded))
    }
}
