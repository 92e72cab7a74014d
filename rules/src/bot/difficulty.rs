//! What sets the levels apart. None of it touches the physics.

use crate::sim::{Fx, Level, Ticks, fx};

/// A bot's reaction time and judgement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Difficulty {
    /// The average time from one decision to the next.
    pub(super) reaction: Ticks,
    /// The most by which it misjudges an option's worth, as a share of it.
    pub(super) blur: Fx,
    /// How often, in a hundred chances, it goes in for a tackle or a punch.
    pub(super) bite: u8,
    /// The same, against a person. The lower levels leave a learner time on the ball.
    pub(super) bite_on_people: u8,
    /// How often, in a hundred chances, it sees a first-time kick, a dragback or an ability.
    pub(super) flair: u8,
    /// It still takes a shot that would pass this far inside the keeper's reach, in metres.
    pub(super) hope: Fx,
    /// How far from a carrier it stands off, in metres.
    pub(super) respect: Fx,
    pub(super) sprints: bool,
    pub(super) passes: bool,
    pub(super) shoots: bool,
}

impl Difficulty {
    pub(super) const fn of(level: Level) -> Self {
        match level {
            Level::Easy => Self::EASY,
            Level::Normal => Self::NORMAL,
            Level::Hard => Self::HARD,
        }
    }

    const NORMAL: Self = Self {
        reaction: Ticks(13),
        blur: fx!(0.2),
        bite: 35,
        bite_on_people: 18,
        flair: 50,
        hope: fx!(1.25),
        respect: fx!(0.9),
        sprints: true,
        passes: true,
        shoots: true,
    };
    const EASY: Self = Self {
        reaction: Ticks(24),
        blur: fx!(0.4),
        bite: 15,
        bite_on_people: 6,
        flair: 15,
        hope: fx!(1.8),
        respect: fx!(2),
        sprints: false,
        ..Self::NORMAL
    };
    const HARD: Self = Self {
        reaction: Ticks(7),
        blur: fx!(0.05),
        bite: 45,
        bite_on_people: 45,
        flair: 95,
        hope: fx!(0.6),
        respect: fx!(0.2),
        ..Self::NORMAL
    };
}
