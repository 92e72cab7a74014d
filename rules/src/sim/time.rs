//! Moments and durations, both counted in ticks.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::Fx;

/// How often the rules are stepped.
pub const TICKS_PER_SECOND: u32 = 60;

/// The most that normal time may last, and golden goal too.
pub(super) const MAX_PERIOD_SECONDS: u16 = 3600;

/// No match lasts longer than this, so no log has more rows.
pub const MAX_TICKS: u32 = 2 * MAX_PERIOD_SECONDS as u32 * TICKS_PER_SECOND;

/// A moment in a match: the number of rows stepped so far.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[serde(transparent)]
#[repr(transparent)]
pub struct Tick(pub u32);

impl Tick {
    /// The moment `ticks` later.
    #[must_use]
    pub const fn after(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }

    /// The moment `ticks` earlier, or the start of the match.
    #[must_use]
    pub const fn before(self, ticks: u32) -> Self {
        Self(self.0.saturating_sub(ticks))
    }

    /// How many ticks this is past `earlier`, or 0 if it is not.
    pub const fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }

    /// Each tick from this one up to `end`, which is left out.
    pub fn until(self, end: Self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.0..end.0).map(Self)
    }

    /// The place in a log of the row that is played from this moment.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A short duration, or a timer.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
pub struct Ticks(pub u16);

impl Ticks {
    /// In hundredths of a second, to the nearest. That is enough to tell any two apart.
    pub fn hundredths(self) -> u32 {
        (u32::from(self.0) * 100 + TICKS_PER_SECOND / 2) / TICKS_PER_SECOND
    }

    /// No time, or a timer that has run out.
    pub const ZERO: Self = Self(0);

    /// Whether a timer has time left.
    pub fn is_running(self) -> bool {
        self != Self::ZERO
    }

    /// How much of `whole` this is, from 0 to 1.
    pub fn share_of(self, whole: Self) -> Fx {
        if self >= whole {
            Fx::ONE
        } else {
            Fx::ratio(self.0.into(), whole.0.into())
        }
    }

    /// The duration in seconds.
    pub fn seconds(self) -> Fx {
        Fx::ratio(self.0.into(), TICKS_PER_SECOND as i32)
    }

    pub(crate) fn count_down(&mut self) {
        self.0 = self.0.saturating_sub(1);
    }

    pub(crate) fn count_up(&mut self) {
        self.0 = self.0.saturating_add(1);
    }
}

impl std::ops::Add for Ticks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}
