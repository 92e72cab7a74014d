//! The three medals, and the times that earn them. `docs/trials.md` says how the times were set.

use std::fmt;

use serde::Serialize;

use crate::sim::{Rules, TICKS_PER_SECOND, Ticks, Trial};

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

    /// The slowest time that earns it under the current rules.
    pub fn time(self, trial: Trial) -> Ticks {
        self.time_under(Rules::CURRENT, trial)
    }

    /// Released times never change, because a stored run keeps the medal that it earned.
    fn time_under(self, rules: Rules, trial: Trial) -> Ticks {
        let seconds = match rules {
            Rules::V1 | Rules::V2 => match trial {
                Trial::Slalom => [22, 15, 12],
                Trial::Walls => [25, 14, 11],
                Trial::Targets => [25, 14, 9],
                Trial::Curl => [35, 14, 8],
                Trial::Keeper => [40, 15, 8],
                Trial::Gauntlet => [30, 16, 12],
                Trial::Tour => [170, 95, 65],
            },
        };
        Ticks(seconds[self as usize] * TICKS_PER_SECOND as u16)
    }

    /// The best medal that `time` earns under the current rules.
    pub fn earned(trial: Trial, time: Ticks) -> Option<Self> {
        Self::earned_under(Rules::CURRENT, trial, time)
    }

    /// The best medal that `time` earns under `rules`.
    pub fn earned_under(rules: Rules, trial: Trial, time: Ticks) -> Option<Self> {
        Self::ALL
            .into_iter()
            .rfind(|medal| time <= medal.time_under(rules, trial))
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
