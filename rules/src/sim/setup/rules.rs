//! The versions of the rules. `docs/rules.md` has the steps for adding one.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A version of the rules, with its own standard tuning, options and courses.
///
/// A released version never changes, because stored replays are played under it. A later version
/// compares greater, so a new rule can ask whether `setup.rules()` is at least its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u16", try_from = "u16")]
pub enum Rules {
    /// The rules of the first release.
    V1 = 1,
    /// Adds the laws against stalling and own goals, a clock that stops, and conceding. Time trials
    /// play as under version 1.
    V2 = 2,
}

/// The number of [`Rules::CURRENT`].
pub const RULES_VERSION: u16 = Rules::CURRENT.number();

/// The number of a version that this build does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rules version {0}, but the newest in this version of Dragback is {RULES_VERSION}")]
pub struct UnknownRules(pub u16);

impl Rules {
    /// Every version, from the oldest.
    pub const ALL: &[Self] = &[Self::V1, Self::V2];
    /// The newest version, which new matches and runs are played under.
    pub const CURRENT: Self = Self::ALL[Self::ALL.len() - 1];

    /// The number that files and people know it by.
    pub const fn number(self) -> u16 {
        self as u16
    }
}

impl From<Rules> for u16 {
    fn from(rules: Rules) -> Self {
        rules.number()
    }
}

impl TryFrom<u16> for Rules {
    type Error = UnknownRules;

    fn try_from(number: u16) -> Result<Self, UnknownRules> {
        let found = Self::ALL.iter().find(|rules| rules.number() == number);
        found.copied().ok_or(UnknownRules(number))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(formatter)
    }
}
