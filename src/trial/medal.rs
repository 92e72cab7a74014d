//! The three medals, and the times that earn them. `docs/trials.md` says how the times were set.

use std::fmt;

use serde::Serialize;

use crate::sim::{TICKS_PER_SECOND, Ticks, Trial};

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
}

impl Medal {
    /// Every medal, from the easiest.
    pub const ALL: [Self; 3] = [Self::Bronze, Self::Silver, Self::Gold];

    /// The slowest time that earns it.
    pub fn time(self, trial: Trial) -> Ticks {
        let seconds = match trial {
            Trial::Slalom => [22, 15, 12],
            Trial::Walls => [25, 14, 11],
            Trial::Targets => [25, 14, 9],
            Trial::Curl => [35, 14, 8],
            Trial::Keeper => [40, 15, 8],
            Trial::Gauntlet => [30, 16, 12],
            Trial::Tour => [170, 95, 65],
        };
        Ticks(seconds[self as usize] * TICKS_PER_SECOND as u16)
    }

    /// The best medal that `time` earns.
    pub fn earned(trial: Trial, time: Ticks) -> Option<Self> {
        Self::ALL
            .into_iter()
            .rfind(|medal| time <= medal.time(trial))
    }

    /// The easiest medal that a best of `time` has not earned yet.
    pub fn next(trial: Trial, time: Option<Ticks>) -> Option<Self> {
        let earned = time.and_then(|time| Self::earned(trial, time));
        Self::ALL.into_iter().find(|&medal| Some(medal) > earned)
    }
}

impl fmt::Display for Medal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Bronze => "bronze",
            Self::Silver => "silver",
            Self::Gold => "gold",
        })
    }
}
