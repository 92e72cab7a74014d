//! The report of a failed sync-test.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::replay::Difference;
use crate::sim::{Tick, TickPhase};

/// The first place at which a tick came out differently.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    /// The state's own tick at that place.
    pub tick: Tick,
    /// What had just run.
    pub phase: Point,
    /// Each field's value the first time, and then the other.
    pub fields: Vec<Difference>,
}

/// A place in the playing of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// Before anything of ours has run: after a restore, or another system in `GgrsSchedule`.
    BetweenTicks,
    /// After the bots have chosen their buttons.
    Bots,
    /// After a phase of the rules.
    Rules(TickPhase),
    /// After the rest of a frame, in which nothing may change the match.
    BetweenFrames,
    /// In ggrs's checksum alone.
    Checksum,
}

impl Mismatch {
    /// Whether the bots must decide again for it to show.
    pub fn is_about_bots(&self) -> bool {
        self.phase == Point::Bots || self.fields.iter().any(|it| it.field.starts_with("bots."))
    }
}

impl Point {
    /// The name that scripts see.
    pub fn name(self) -> &'static str {
        match self {
            Self::BetweenTicks => "between-ticks",
            Self::Bots => "bots",
            Self::Rules(phase) => phase.name(),
            Self::BetweenFrames => "between-frames",
            Self::Checksum => "checksum",
        }
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tick = self.tick;
        let mut headings = ["first played", "played again"];
        match self.phase {
            Point::Rules(phase) => write!(f, "Tick {tick} differs after its {phase} phase."),
            Point::Bots => write!(f, "The bots chose differently at tick {tick}."),
            Point::BetweenTicks => write!(
                f,
                "Tick {tick} differs after the rules have run: look at the other systems in \
                 GgrsSchedule, and at what a rollback restores."
            ),
            Point::BetweenFrames => {
                headings = ["as played", "a frame later"];
                write!(
                    f,
                    "Tick {tick} was changed outside GgrsSchedule, where a rollback undoes it."
                )
            }
            Point::Checksum => return write!(f, "The checksum of tick {tick} differs."),
        }?;
        write!(f, "\n{}", Difference::table(&self.fields, headings))
    }
}
