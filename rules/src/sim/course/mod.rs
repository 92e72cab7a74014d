//! The time trials' courses, as data: one file each, and one line each in [`COURSES`].
//!
//! A run is a [`Setup`] and rows, like any match. `phases::trial` holds the rules that read this data.

mod checkpoint;
mod layouts;
mod prop;
mod run;
mod span;

use super::{Character, Options, Rules, Seat, Setup, TICKS_PER_SECOND, Team, Ticks, Vec2};
use crate::sim::named_enum;
pub use checkpoint::{Checkpoint, Task};
pub use prop::{Prop, PropKind, PropStatus};
pub use run::{Cue, Run, RunStatus};
pub(super) use run::{Feat, Progress};
pub use span::Span;

/// In the order of [`Trial`], which is the order of the run through all of them.
static COURSES: [Course; 6] = [
    layouts::slalom::COURSE,
    layouts::walls::COURSE,
    layouts::targets::COURSE,
    layouts::curl::COURSE,
    layouts::keeper::COURSE,
    layouts::gauntlet::COURSE,
];

named_enum! {
    /// A time trial: one course, or all of them in a row.
    Trial {
        /// Dribbling.
        Slalom = "slalom",
        /// Wall passes.
        Walls = "walls",
        /// Placing a shot.
        Targets = "targets",
        /// Curling a shot.
        Curl = "curl",
        /// Scoring.
        Keeper = "keeper",
        /// The dragback.
        Gauntlet = "gauntlet",
        /// The six courses, one after another.
        Tour = "tour",
    }
}

/// One layout of the pitch, and what to do on it.
#[derive(Debug, PartialEq, Eq)]
pub struct Course {
    /// Its name on a screen.
    pub title: &'static str,
    /// One line that teaches the move.
    pub instruction: &'static str,
    /// What must be done, in order.
    pub checkpoints: &'static [Checkpoint],
    /// Where the ball starts, at the runner's feet.
    start: Vec2,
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

    /// The defenders, each with the number of the checkpoint that they guard. Their bodies are
    /// stored in unused seats, so the code that moves and draws players works for them too.
    pub(super) fn defenders(&self) -> impl Iterator<Item = (Seat, usize)> {
        let guarded = |&index: &usize| matches!(self.checkpoints[index].task, Task::Dodge { .. });
        (1..)
            .map(Seat)
            .zip((0..self.checkpoints.len()).filter(guarded))
    }
}

impl Trial {
    /// The only seat in a run.
    pub const RUNNER: Seat = Seat(0);
    /// A run is abandoned when its clock reaches this.
    pub const TIME_LIMIT: Ticks = Ticks(600 * TICKS_PER_SECOND as u16);

    /// The courses under the current rules, in the order that they are run.
    pub fn courses(self) -> &'static [Course] {
        self.courses_under(Rules::CURRENT)
    }

    /// The courses as `rules` lay them out. A released layout never changes, because stored runs
    /// are played on it.
    pub fn courses_under(self, rules: Rules) -> &'static [Course] {
        let all: &[Course] = match rules {
            Rules::V1 | Rules::V2 => &COURSES,
        };
        match self {
            Self::Tour => all,
            single => std::slice::from_ref(&all[single as usize]),
        }
    }

    /// Its name on a screen.
    pub fn title(self) -> &'static str {
        match self.courses() {
            [course] => course.title,
            _ => "The grand tour",
        }
    }

    /// One line that says what to do.
    pub fn instruction(self) -> &'static str {
        match self.courses() {
            [course] => course.instruction,
            _ => "All six courses in a row. The clock stops between them.",
        }
    }

    /// Every checkpoint in order, as its course and its number in that course, from 0.
    pub fn checkpoints(self) -> impl Iterator<Item = (&'static Course, usize)> {
        let numbered = |course: &'static Course| {
            (0..course.checkpoints.len()).map(move |index| (course, index))
        };
        self.courses().iter().flat_map(numbered)
    }
}

impl Setup {
    /// The standard setup of a run under the current rules. Only its tuning and its seed, which
    /// decides nothing, may be changed.
    pub fn for_trial(trial: Trial) -> Self {
        Self::for_trial_under(Rules::CURRENT, trial)
    }

    /// As [`Setup::for_trial`], under any version of the rules.
    pub fn for_trial_under(rules: Rules, trial: Trial) -> Self {
        let options = Options {
            size: 1,
            // This limit includes waiting to start, which the run's own clock leaves out.
            seconds: 1800,
            overtime_seconds: Some(0),
            ..Options::standard(rules)
        };
        let mut setup = Self::under(rules, options, 0).expect("these options are in range");
        for entry in &mut setup.line_up[1..] {
            entry.character = Character::Defender;
        }
        setup.first_kick_off = Team::Home;
        setup.trial = Some(trial);
        setup
    }

    /// The time trial that this is a run of. A match has none.
    pub fn trial(&self) -> Option<Trial> {
        self.trial
    }
}
