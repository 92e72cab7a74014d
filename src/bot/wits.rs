//! What sets the levels apart. None of it touches the physics.

use crate::sim::{Fx, Level, Ticks, fx};

/// A bot's reaction time and judgement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wits {
    /// From one decision to the next, on average.
    pub(super) reaction: Ticks,
    /// The most by which it misjudges an option's worth, as a share of it.
    pub(super) blur: Fx,
    /// How often, in a hundred chances, it goes in for a tackle or a strike.
    pub(super) bite: u8,
    /// How often, in a hundred chances, it sees a first-time kick, a dragback or an ability.
    pub(super) flair: u8,
    /// How far from a carrier it stands off, in metres.
    pub(super) respect: Fx,
    pub(super) sprints: bool,
    pub(super) passes: bool,
}

impl Wits {
    pub(super) const fn of(level: Level) -> Self {
        let (reaction, blur, bite, flair, respect) = match level {
            Level::Easy => (20, fx!(0.4), 15, 15, fx!(1.5)),
            Level::Normal => (12, fx!(0.2), 35, 55, fx!(0.5)),
            Level::Hard => (6, fx!(0.05), 45, 95, fx!(0.2)),
        };
        let sprints = !matches!(level, Level::Easy);
        Self {
            reaction: Ticks(reaction),
            blur,
            bite,
            flair,
            respect,
            sprints,
            passes: true,
        }
    }
}
