//! Keeping each recent tick as it was first played, and comparing later playings with that.

use bytemuck::bytes_of;
use serde::Serialize;

use super::{Mismatch, Point};
use crate::bot::Bots;
use crate::replay::Difference;
use crate::sim::{Row, State, Tick};
use crate::snapshot::Snapshot;

/// A copy of everything that affects later ticks.
#[derive(Clone, Copy, Serialize)]
struct Sample {
    #[serde(flatten)]
    state: State,
    row: Row,
    bots: Bots,
}

impl Sample {
    fn at_rest(live: &Snapshot) -> Self {
        Self {
            state: live.state,
            row: Row::default(),
            bots: live.bots,
        }
    }

    fn is(&self, state: &State, row: &Row, bots: &Bots) -> bool {
        bytes_of(&self.state) == bytes_of(state) && self.row == *row && self.bots == *bots
    }

    fn against(&self, later: &Self, phase: Point) -> Mismatch {
        Mismatch {
            tick: self.state.tick,
            phase,
            fields: Difference::between(self, later),
        }
    }
}

pub(super) struct Probe {
    /// A ring buffer with an entry for each tick that can still be rolled back: its samples when it
    /// was first played.
    first_playings: Vec<Vec<Sample>>,
    /// The first tick that has never been played.
    frontier: Tick,
    /// The match as ggrs left it, while the rest of the frame runs.
    resting: Option<Sample>,
    pub mismatch: Option<Mismatch>,
}

/// One playing of a tick.
pub(super) struct TickRun<'a> {
    first: &'a mut Vec<Sample>,
    /// On a repeat of a tick, how many of its samples have been checked. It is `None` the first
    /// time.
    passed: Option<usize>,
    mismatch: &'a mut Option<Mismatch>,
}

impl Probe {
    pub fn new(check_distance: u8) -> Self {
        Self {
            first_playings: vec![Vec::new(); usize::from(check_distance) + 1],
            frontier: Tick(0),
            resting: None,
            mismatch: None,
        }
    }

    /// Starts to watch the tick that follows `from`.
    pub fn begin(&mut self, from: Tick) -> TickRun<'_> {
        let slot = from.0 as usize % self.first_playings.len();
        let (first, is_first) = (&mut self.first_playings[slot], from >= self.frontier);
        if is_first {
            self.frontier = Tick(from.0 + 1);
            first.clear();
        }
        TickRun {
            first,
            passed: (!is_first).then_some(0),
            mismatch: &mut self.mismatch,
        }
    }

    /// Takes a sample after ggrs has finished for this frame.
    pub fn rest(&mut self, live: &Snapshot) {
        self.resting = Some(Sample::at_rest(live));
    }

    /// Checks that nothing outside ggrs has changed the match since [`Self::rest`].
    pub fn wake(&mut self, live: &Snapshot) {
        if let Some(left) = self.resting.take()
            && !left.is(&live.state, &left.row, &live.bots)
        {
            let explain = || left.against(&Sample::at_rest(live), Point::BetweenFrames);
            self.mismatch.get_or_insert_with(explain);
        }
    }
}

impl TickRun<'_> {
    pub fn is_first(&self) -> bool {
        self.passed.is_none()
    }

    /// Stores a sample the first time that a tick is played, and compares with it on later times.
    /// Samples are matched by their order, which is the same each time until something differs.
    pub fn look(&mut self, point: Point, state: &State, row: &Row, bots: &Bots) {
        let now = || Sample {
            state: *state,
            row: *row,
            bots: *bots,
        };
        let Some(passed) = &mut self.passed else {
            return self.first.push(now());
        };
        if let Some(first) = self.first.get(*passed)
            && !first.is(state, row, bots)
        {
            self.mismatch
                .get_or_insert_with(|| first.against(&now(), point));
        }
        *passed += 1;
    }
}
