//! The input delay, which each machine chooses from its own connection.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::DEADLINE_TICKS;
use crate::net::TICK;

/// How long the ping must call for another delay before it changes, so that a hitch does not.
const STEADY_TIME: Duration = Duration::from_secs(1);
/// How many ticks before the deadline a distant machine aims for its inputs to arrive.
const MARGIN_TICKS: u32 = 3;

/// The ticks from a press until it takes effect, which give the input time to reach the peers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct InputDelay(u8);

impl InputDelay {
    /// For a machine that plays alone.
    pub const NONE: Self = Self(0);
    /// The most that a room may set.
    pub const MOST: Self = Self(8);
    /// The most that a machine gives itself, which is enough for a round trip of 1.2 s.
    const LONGEST: Self = Self(30);

    /// A tick for every 80 ms of round trip, up to 6. That covers about 40% of the one-way trip,
    /// and prediction covers the rest. A machine that would still miss the deadline takes more. Its
    /// inputs also wait for its next frame, if those are `frame` apart.
    fn for_connection(ping: Duration, frame: Duration) -> Self {
        let for_prediction = (ping.as_millis() + 10).div_ceil(80).min(6) as u32;
        let one_way = (ping / 2 + frame.saturating_sub(TICK))
            .div_duration_f64(TICK)
            .ceil() as u32;
        let for_deadline = one_way.saturating_sub(DEADLINE_TICKS - MARGIN_TICKS);
        Self(for_prediction.max(for_deadline).min(Self::LONGEST.ticks()) as u8)
    }

    /// The delay in ticks.
    pub fn ticks(self) -> u32 {
        self.0.into()
    }
}

const DELAY_RANGE: &str = "an input delay is from 1 to 8 ticks";

impl TryFrom<u8> for InputDelay {
    type Error = &'static str;

    fn try_from(ticks: u8) -> Result<Self, Self::Error> {
        let is_in_range = (1..=Self::MOST.0).contains(&ticks);
        is_in_range.then_some(Self(ticks)).ok_or(DELAY_RANGE)
    }
}

impl FromStr for InputDelay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ticks: u8 = text.trim().parse().map_err(|_| DELAY_RANGE)?;
        ticks.try_into()
    }
}

/// Keeps a machine's input delay in step with its connection.
pub(in crate::net) struct DelayChooser {
    pub current: InputDelay,
    /// When the connection last called for the current delay.
    suited_at: Duration,
}

impl DelayChooser {
    /// The delay for a machine with these `pings` to the other players. It goes by the lower
    /// median, so other machines' bad connections do not count unless they are most of the room.
    pub fn suiting(
        mut pings: Vec<Duration>,
        frame: Duration,
        fixed: Option<InputDelay>,
    ) -> InputDelay {
        pings.sort_unstable();
        match pings.get(pings.len().saturating_sub(1) / 2) {
            Some(&ping) => fixed.unwrap_or_else(|| InputDelay::for_connection(ping, frame)),
            None => InputDelay::NONE,
        }
    }

    pub fn new(current: InputDelay, now: Duration) -> Self {
        Self {
            current,
            suited_at: now,
        }
    }

    pub fn update(&mut self, suitable: InputDelay, now: Duration) {
        let has_company_again = self.current == InputDelay::NONE;
        if suitable == self.current || has_company_again || now - self.suited_at > STEADY_TIME {
            *self = Self::new(suitable, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suiting(pings_ms: &[u64]) -> u32 {
        let pings = pings_ms.iter().copied().map(Duration::from_millis);
        DelayChooser::suiting(pings.collect(), TICK, None).ticks()
    }

    #[test]
    fn only_a_machines_own_connection_sets_its_delay() {
        assert_eq!(suiting(&[]), 0);
        assert_eq!(suiting(&[117, 1017]), 2);
        assert_eq!(suiting(&[47, 47, 1017]), 1);
        assert_eq!(suiting(&[1017, 1017]), 25);
        assert_eq!(suiting(&[60_000]), 30);
    }
}
