//! Measuring the round trip to a peer, from the clock readings in beacons.

use std::collections::VecDeque;
use std::time::Duration;

use crate::net::wire::Beacon;

/// The ping is the median of the last few round trips, and unknown until the minimum have come.
const SAMPLES: usize = 9;
const MIN_SAMPLES: usize = 3;

#[derive(Default)]
pub(super) struct Pinger {
    pub ping: Option<Duration>,
    /// The peer's newest clock reading, and when that arrived.
    clock: Option<(u32, Duration)>,
    round_trips: VecDeque<Duration>,
    /// When the newest of `round_trips` was measured.
    sampled_at: Option<Duration>,
}

impl Pinger {
    /// When the newest beacon arrived.
    pub fn heard_at(&self) -> Option<Duration> {
        self.clock.map(|(_, at)| at)
    }

    /// Reads a beacon. Returns false, and ignores it, unless it is newer than all before it.
    pub fn receive(&mut self, beacon: &Beacon, now: Duration) -> bool {
        if self.clock.is_some_and(|(seen, _)| beacon.clock_ms <= seen) {
            return false;
        }
        self.clock = Some((beacon.clock_ms, now));
        if let Some(sent_ms) = beacon.echo_ms {
            // Beacons that are read on one frame have been waiting, as when this machine was
            // frozen. The wait is not the connection's, so only the newest of them counts.
            if self.sampled_at.replace(now) == Some(now) {
                self.round_trips.pop_back();
            } else if self.round_trips.len() == SAMPLES {
                self.round_trips.pop_front();
            }
            let sent = Duration::from_millis(sent_ms.into());
            self.round_trips.push_back(now.saturating_sub(sent));
            let mut sorted = Vec::from(self.round_trips.clone());
            sorted.sort_unstable();
            self.ping = (sorted.len() >= MIN_SAMPLES).then(|| sorted[sorted.len() / 2]);
        }
        true
    }

    /// The ping in steps of 100 ms, for ranking peers. One that is unknown ranks last.
    pub fn distance(&self) -> u128 {
        self.ping.map_or(u128::MAX, |ping| ping.as_millis() / 100)
    }

    /// How long the newest beacon was in flight. If the round trip has just changed, this errs low.
    pub fn one_way(&self) -> Option<Duration> {
        let newest = *self.round_trips.back()?;
        let has_just_dropped = |&ping: &Duration| newest + Duration::from_millis(50) < ping;
        let steady = self.ping.filter(|ping| !has_just_dropped(ping));
        Some(steady.unwrap_or(newest) / 2)
    }

    /// The peer's last clock reading plus the time since it arrived, for our next beacon.
    pub fn echo_ms(&self, now: Duration) -> Option<u32> {
        let (clock_ms, at) = self.clock?;
        Some(clock_ms.saturating_add(now.saturating_sub(at).as_millis() as u32))
    }
}
