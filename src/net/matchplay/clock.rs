//! The match clock, which says which tick this machine should be playing.
//!
//! It follows the median of the players' clocks, so no one machine can slow or hurry the room. Times
//! are seconds in floating point, which is safe because none of them reaches the state.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use crate::net::TICK;
use crate::net::node::company::Company;
use crate::roster::MachineId;
use crate::sim::Tick;

/// The most that the clock runs fast or slow to keep step.
const MOST_CORRECTION: f64 = 0.02;
/// It is in step when it is this close, in seconds.
const TOLERANCE: f64 = 0.003;
/// Further out than this, it jumps forward, or runs at [`WAITING_SPEED`] for the room to catch up.
const OUT_OF_STEP: f64 = 0.1;
const WAITING_SPEED: f64 = 0.9;
/// Even by jumping, it never averages more than this speed. So one of two machines cannot
/// fast-forward the other.
const TOP_SPEED: f64 = 1.05;
/// The most time that counts from one frame to the next. After a longer freeze, the others' clocks
/// say where the match has got to.
const LONGEST_FRAME: Duration = Duration::from_millis(350);
/// How many samples of each peer's clock are kept.
const SAMPLES: usize = 5;

/// The time that a machine's clock has stood still, waiting for other machines.
#[derive(Clone, Debug, Default)]
pub struct Stalls {
    /// All of it.
    pub total: Duration,
    /// For each machine, the part of it during which that one's inputs were missing.
    pub blame: BTreeMap<MachineId, Duration>,
}

impl Stalls {
    pub(super) fn add(&mut self, time: Duration, laggards: &[MachineId]) {
        self.total += time;
        for &machine in laggards {
            *self.blame.entry(machine).or_default() += time;
        }
    }
}

/// Where a peer's match clock is now, in seconds.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// By the median of the last few samples.
    typical: f64,
    /// By the newest.
    newest: f64,
}

/// Samples of the peers' match clocks. Each is when a beacon was read, and the time on our own
/// clock at which it puts the kick-off.
#[derive(Default)]
pub(super) struct PeerClocks(BTreeMap<MachineId, VecDeque<(Duration, f64)>>);

impl PeerClocks {
    /// Notes what `machine`'s clock says `now`, or that it is not running.
    pub fn sample(&mut self, machine: MachineId, clock: Option<Duration>, now: Duration) {
        let samples = self.0.entry(machine).or_default();
        let Some(clock) = clock else {
            return samples.clear();
        };
        // Of beacons that are read together, all but the newest have been waiting.
        samples.pop_back_if(|(read_at, _)| *read_at == now);
        if samples.len() == SAMPLES {
            samples.pop_front();
        }
        samples.push_back((now, now.as_secs_f64() - clock.as_secs_f64()));
    }

    /// The players' clocks, unless so few are running that one liar would set the time.
    pub fn readings(&self, company: &Company) -> Vec<Reading> {
        let now = company.now.as_secs_f64();
        let reading = |machine| {
            let samples = self.0.get(&machine)?;
            Some(Reading {
                newest: now - samples.back()?.1,
                typical: now - medians(samples.iter().map(|sample| sample.1))?.start,
            })
        };
        let readings = Vec::from_iter(company.players().filter_map(|it| reading(it.machine)));
        match 2 * readings.len() >= company.players().count() {
            true => readings,
            false => Vec::new(),
        }
    }
}

/// The lower and the upper median, which are the same if the count is odd.
fn medians(values: impl Iterator<Item = f64>) -> Option<Range<f64>> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    Some(values[values.len().checked_sub(1)? / 2]..values[values.len() / 2])
}

/// A time that most of the peers' clocks have surely reached.
fn reached_by_most(readings: &[Reading]) -> Option<f64> {
    medians(readings.iter().map(|it| it.typical.min(it.newest))).map(|it| it.start)
}

/// The time at which every tick before `tick` is due. It is half a tick from the next, so that
/// uneven frames do not play none and then two.
fn time_of(tick: Tick) -> f64 {
    (f64::from(tick.0) + 0.5) * TICK.as_secs_f64()
}

pub(super) struct MatchClock {
    seconds: f64,
    /// The furthest that it may have got, at [`TOP_SPEED`].
    ceiling: f64,
    is_held: bool,
}

impl MatchClock {
    /// A clock that starts with the peers', or at the end of the ledger if that is later.
    pub fn new(decided: Tick, readings: &[Reading]) -> Self {
        let floor = time_of(decided.after(1));
        let seconds =
            reached_by_most(readings).map_or(floor, |room| room.clamp(floor, floor + 1.0));
        Self {
            seconds,
            ceiling: seconds + 1.0,
            is_held: false,
        }
    }

    /// The first tick that is not yet due.
    pub fn tick(&self) -> Tick {
        Tick((self.seconds / TICK.as_secs_f64()) as u32)
    }

    /// The time to tell the peers, unless the clock is standing still.
    pub fn time(&self) -> Option<Duration> {
        (!self.is_held).then(|| Duration::from_secs_f64(self.seconds))
    }

    /// Runs for `elapsed`, staying within `bounds`. Returns the time lost to the upper bound.
    pub fn advance(
        &mut self,
        elapsed: Duration,
        readings: &[Reading],
        bounds: Range<Tick>,
    ) -> Duration {
        let step = elapsed.min(LONGEST_FRAME).as_secs_f64();
        let unsteered = self.seconds + step;
        let natural = self.seconds + step * Self::speed(unsteered, readings);
        let (floor, limit) = (time_of(bounds.start), time_of(bounds.end));
        self.ceiling = (self.ceiling + TOP_SPEED * elapsed.as_secs_f64()).max(floor + 1.0);
        let wanted = match reached_by_most(readings) {
            Some(room) if room > natural + OUT_OF_STEP => room.min(self.ceiling).max(natural),
            _ => natural,
        };
        self.seconds = wanted.min(limit).max(self.seconds).max(floor);
        if !elapsed.is_zero() {
            self.is_held = self.seconds < natural;
        }
        Duration::from_secs_f64((natural - self.seconds).max(0.0))
    }

    fn speed(own: f64, readings: &[Reading]) -> f64 {
        let latest = medians(readings.iter().map(|it| it.typical.max(it.newest)));
        if latest.is_some_and(|room| room.end < own - OUT_OF_STEP) {
            return WAITING_SPEED;
        }
        let all = medians(readings.iter().map(|it| it.typical).chain([own]));
        let behind = all.map_or(0.0, |room| room.start.midpoint(room.end) - own);
        let error = behind - behind.clamp(-TOLERANCE, TOLERANCE);
        // This closes the gap in about a second.
        1.0 + error.clamp(-MOST_CORRECTION, MOST_CORRECTION)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds that a clock covers in ten, among peers whose clocks run at these `speeds`.
    fn covered(speeds: &[f64]) -> f64 {
        let mut clock = MatchClock::new(Tick(0), &[]);
        let start = clock.seconds;
        for frame in 1..=600 {
            let time = |speed| start + speed * f64::from(frame) * TICK.as_secs_f64();
            let readings = speeds.iter().map(|&speed| Reading {
                typical: time(speed),
                newest: time(speed),
            });
            clock.advance(TICK, &Vec::from_iter(readings), Tick(0)..Tick(9999));
        }
        clock.seconds - start
    }

    #[test]
    fn a_minority_can_neither_slow_nor_hurry_the_clock() {
        for speeds in [
            &[1.0, 0.3][..],
            &[1.0, 5.0],
            &[1.0, 1.0, 9.0],
            &[0.0, 1.0, 1.0],
        ] {
            assert!((covered(speeds) - 10.0).abs() < 0.01, "{speeds:?}");
        }
    }

    #[test]
    fn the_only_opponent_cannot_fast_forward_the_match() {
        assert!(covered(&[5.0]) < 12.0);
    }
}
