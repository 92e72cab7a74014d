//! A date, as a replay notes it and as the course of the day is named by it.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

const FIRST: Date = Date::constant(1970, 1, 1);
const SECONDS_PER_DAY: i64 = 24 * 60 * 60;

/// A day in UTC, so that it is the same one for everyone. It is shown as `2027-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Day(pub u16);

/// Text that is not a [`Day`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a date from 1970 to 2148, such as 2027-01-31")]
pub struct UnknownDay;

impl Day {
    /// By this machine's clock.
    pub fn today() -> Self {
        let days = jiff::Timestamp::now().as_second() / SECONDS_PER_DAY;
        Self(days.clamp(0, u16::MAX.into()) as u16)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let since = jiff::SignedDuration::from_secs(i64::from(self.0) * SECONDS_PER_DAY);
        let date = FIRST.saturating_add(since);
        write!(f, "{}-{:02}-{:02}", date.year(), date.month(), date.day())
    }
}

impl FromStr for Day {
    type Err = UnknownDay;

    fn from_str(text: &str) -> Result<Self, UnknownDay> {
        let read = || {
            let (year, (month, day)) = text
                .split_once('-')
                .and_then(|(year, rest)| Some((year, rest.split_once('-')?)))?;
            let date = Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?);
            let days = date.ok()?.duration_since(FIRST).as_secs() / SECONDS_PER_DAY;
            days.try_into().ok()
        };
        read().map(Self).ok_or(UnknownDay)
    }
}
