//! What a room chooses about its match.

use serde::{Deserialize, Serialize};

use crate::sim::named_enum;
use crate::sim::time::MAX_PERIOD_SECONDS;
use crate::sim::{MAX_SEATS, Rules, SetupError, TICKS_PER_SECOND, Tick};

named_enum! {
    /// Which rules are switched on.
    #[derive(Default)]
    Mode {
        /// Everything.
        #[default]
        Brawl = "brawl",
        /// No punches, skills or pickups, and every character has the same build.
        Classic = "classic",
    }
}

named_enum! {
    /// How well bots play. Levels differ in reaction and judgement, never in physics.
    #[derive(Default)]
    Level {
        /// Slow to react, and leaves room.
        Easy = "easy",
        /// A fair match for a regular.
        #[default]
        Normal = "normal",
        /// Quick, and seldom wastes the ball.
        Hard = "hard",
        /// Tries its moves out before it makes them.
        Expert = "expert",
    }
}

impl Level {
    /// The level above this one.
    pub fn next(self) -> Option<Self> {
        Self::ALL.into_iter().find(|&level| level > self)
    }
}

/// A room's options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// Players a side, from 1 to 5, keepers aside.
    pub size: u8,
    /// The length of normal time, from 1 to 3600.
    pub seconds: u16,
    /// The longest golden goal. `Some(0)` lets a draw stand, and none lasts over an hour.
    pub overtime_seconds: Option<u16>,
    /// A team that scores this many wins at once.
    pub goal_limit: Option<u8>,
    /// Which rules are switched on.
    pub mode: Mode,
    /// How well the bots play.
    pub bots: Level,
}

impl Default for Options {
    /// The standard options of the current rules.
    fn default() -> Self {
        Self::standard(Rules::CURRENT)
    }
}

impl Options {
    /// What a match under `rules` has unless someone chooses otherwise. These never change once
    /// released, because a stored script may leave them unsaid.
    pub fn standard(rules: Rules) -> Self {
        match rules {
            Rules::V1 | Rules::V2 => Self {
                size: 5,
                seconds: 180,
                overtime_seconds: None,
                goal_limit: None,
                mode: Mode::Brawl,
                bots: Level::Normal,
            },
        }
    }

    /// Checks that every option is in its range.
    pub fn validate(&self) -> Result<(), SetupError> {
        if !(1..=MAX_SEATS / 2).contains(&usize::from(self.size)) {
            return Err(SetupError::Size(self.size));
        }
        if !(1..=MAX_PERIOD_SECONDS).contains(&self.seconds) {
            return Err(SetupError::Seconds(self.seconds));
        }
        if self.goal_limit == Some(0) {
            return Err(SetupError::GoalLimit);
        }
        Ok(())
    }

    /// The [time played](crate::sim::State::time_played) at which normal time ends.
    pub fn full_time(&self) -> Tick {
        Tick(u32::from(self.seconds) * TICKS_PER_SECOND)
    }

    /// The time played at which even golden goal ends.
    pub fn last_tick(&self) -> Tick {
        let overtime = self
            .overtime_seconds
            .unwrap_or(u16::MAX)
            .min(MAX_PERIOD_SECONDS);
        Tick(self.full_time().0 + u32::from(overtime) * TICKS_PER_SECOND)
    }
}
