//! The medals, and the times that earn them. `docs/trials.md` says how the times were set.

use std::fmt;

use serde::Serialize;

use crate::replay::Replay;
use crate::sim::{Course, TICKS_PER_SECOND, Ticks, Track, Trial};

/// Bronze, silver and gold on a player's course, as percentages of the author's time.
const SHARES: [u32; 3] = [180, 135, 110];

/// A better medal is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Medal {
    /// For finishing, with a few mistakes.
    Bronze,
    /// For a clean run.
    Silver,
    /// For a clean run on a good line.
    Gold,
    /// For beating the author.
    Author,
}

impl Medal {
    /// Every medal, from the easiest.
    pub const ALL: [Self; 4] = [Self::Bronze, Self::Silver, Self::Gold, Self::Author];

    /// The slowest time that earns it, if `track` has it.
    pub fn time(self, track: &Track) -> Option<Ticks> {
        match self {
            Self::Author => Some(Ticks(track.author()?.0 - 1)),
            _ => Some(track.medals()?[self as usize]),
        }
    }

    /// The best medal that `time` earns.
    pub fn earned(track: &Track, time: Ticks) -> Option<Self> {
        (Self::ALL.into_iter()).rfind(|medal| Some(time) <= medal.time(track))
    }

    /// The easiest medal that a best of `time` has not earned yet, and its time.
    pub fn next(track: &Track, time: Option<Ticks>) -> Option<(Self, Ticks)> {
        let earned = time.and_then(|time| Self::earned(track, time));
        let mut harder = Self::ALL.into_iter().filter(|&it| Some(it) > earned);
        harder.find_map(|medal| Some((medal, medal.time(track)?)))
    }
}

/// Bronze, silver and gold for a course on which a good run takes `time`, rounded up to half seconds.
pub(super) fn times_for(time: Ticks) -> [Ticks; 3] {
    SHARES.map(|share| {
        let ticks = (u32::from(time.0) * share / 100).next_multiple_of(TICKS_PER_SECOND / 2);
        Ticks(ticks.min(Trial::TIME_LIMIT.0.into()) as u16)
    })
}

/// `run` as the author's run of its course, whose medals it sets. `None` unless it is a standard run
/// that finishes a player's course.
pub fn as_authors_run(run: &Replay) -> Option<Replay> {
    let result = super::RunResult::of(run).ok()?;
    let time = result.time().filter(|_| result.is_standard())?;
    Some(run.on_course(Course {
        medals: Some(times_for(time)),
        author: Some(time),
        ..result.trial().custom()?.clone()
    }))
}

impl fmt::Display for Medal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Bronze => "bronze",
            Self::Silver => "silver",
            Self::Gold => "gold",
            Self::Author => "author",
        })
    }
}
