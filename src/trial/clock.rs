//! Times as people read them. Hundredths are enough to tell any two ticks apart.

use std::fmt;

use crate::sim::Ticks;

/// A time that is shown as `9.35` or `1:02.50`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clock(pub Ticks);

impl fmt::Display for Clock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.0.hundredths();
        let (seconds, hundredths) = (total / 100 % 60, total % 100);
        formatter.pad(&match total / 6000 {
            0 => format!("{seconds}.{hundredths:02}"),
            minutes => format!("{minutes}:{seconds:02}.{hundredths:02}"),
        })
    }
}

/// How one time compares with another. It is shown as `-0.35` when ahead, and `+0.35` otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The size of the difference.
    pub size: Ticks,
    /// Whether the time is the shorter.
    pub is_ahead: bool,
}

impl Gap {
    /// How `time` compares with `best`.
    pub fn between(time: Ticks, best: Ticks) -> Self {
        Self {
            size: Ticks(time.0.abs_diff(best.0)),
            is_ahead: time < best,
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_ahead { '-' } else { '+' };
        formatter.pad(&format!("{sign}{}", Clock(self.size)))
    }
}
