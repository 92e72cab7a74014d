//! Writing a course's file. Replays hold this text, and records are filed under a hash of it, so
//! what it writes for a course never changes.

use std::fmt::{self, Display, Formatter};

use super::{Checkpoint, Course, Span, Task};
use crate::sim::{Fx, Ticks, Vec2};

/// The lines of a course that affect a run.
pub(super) struct Layout<'a>(pub &'a Course);

struct Point(Vec2);
struct Ends(Span);
struct Seconds(Ticks);

impl Display for Point {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0.x.to_fixed(), self.0.y.to_fixed())
    }
}

impl Display for Ends {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Point(self.0.0), Point(self.0.1))
    }
}

impl Display for Seconds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let hundredths = self.0.hundredths();
        write!(f, "{}.{:02}", hundredths / 100, hundredths % 100)
    }
}

fn write_checkpoint(f: &mut Formatter<'_>, checkpoint: &Checkpoint) -> fmt::Result {
    let mark = Ends(checkpoint.mark);
    match checkpoint.task {
        Task::Dribble => write!(f, "gate {mark}"),
        Task::Bank { board, wall } => {
            write!(f, "bank {mark} board {} wall {}", Ends(board), Ends(wall))
        }
        Task::Shoot { bottom: Fx::ZERO } => write!(f, "target {mark}"),
        Task::Shoot { bottom } => write!(f, "target {mark} above {}", bottom.to_fixed()),
        Task::Curl { wall } => write!(f, "curler {mark} wall {}", Ends(wall)),
        Task::Score => write!(f, "keeper"),
        Task::Dodge { bite } => write!(f, "defender {mark} within {}", bite.to_fixed()),
    }?;
    match checkpoint.spot {
        Some(spot) => writeln!(f, " from {}", Point(spot)),
        None => writeln!(f),
    }
}

impl Display for Layout<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let course = self.0;
        if course.is_endless {
            writeln!(f, "endless")?;
        }
        writeln!(f, "start {}", Point(course.start))?;
        (course.checkpoints.iter()).try_for_each(|it| write_checkpoint(f, it))?;
        (course.cones.iter()).try_for_each(|&it| writeln!(f, "cone {}", Point(it)))?;
        (course.walls.iter()).try_for_each(|&it| writeln!(f, "wall {}", Ends(it)))
    }
}

impl Display for Course {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "title {}", self.title)?;
        if !self.instruction.is_empty() {
            writeln!(f, "instruction {}", self.instruction)?;
        }
        if let Some([bronze, silver, gold]) = self.medals.map(|times| times.map(Seconds)) {
            writeln!(f, "medals {bronze} {silver} {gold}")?;
        }
        if let Some(time) = self.author {
            writeln!(f, "author {}", Seconds(time))?;
        }
        Layout(self).fmt(f)
    }
}
