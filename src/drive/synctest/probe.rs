//! Keeping each recent tick as it was first played, and comparing later playings with that.

use bytemuck::bytes_of;
use serde::Serialize;

use super::{Mismatch, Point};
use crate::bot::Bots;
use crate::net::Moment;
use crate::replay::Difference;
use crate::sim::{Row, State, Tick};

/// All that decides what happens next.
#[derive(Clone, Copy, Serialize)]
struct Snapshot {
    #[serde(flatten)]
    state: State,
    row: Row,
    bots: Bots,
}

impl Snapshot {
    fn at_rest(live: &Moment) -> Self {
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
    /// For each tick that can still be played again, in a ring: a snapshot at each of its points.
    first_playings: Vec<Vec<Snapshot>>,
    /// No tick from this one on has been played from.
    frontier: Tick,
    /// The match as ggrs left it, while the rest of the frame runs.
    resting: Option<Snapshot>,
    pub mismatch: Option<Mismatch>,
}

/// One playing of a tick.
pub(super) struct Playing<'a> {
    first: &'a mut Vec<Snapshot>,
    /// How many points it has passed, unless it is the first playing.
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
    pub fn begin(&mut self, from: Tick) -> Playing<'_> {
        let slot = from.0 as usize % self.first_playings.len();
        let (first, is_first) = (&mut self.first_playings[slot], from >= self.frontier);
        if is_first {
            self.frontier = Tick(from.0 + 1);
            first.clear();
        }
        Playing {
            first,
            passed: (!is_first).then_some(0),
            mismatch: &mut self.mismatch,
        }
    }

    /// Notes where ggrs has left the match.
    pub fn rest(&mut self, live: &Moment) {
        self.resting = Some(Snapshot::at_rest(live));
    }

    /// Checks that it is still there.
    pub fn wake(&mut self, live: &Moment) {
        if let Some(left) = self.resting.take()
            && !left.is(&live.state, &left.row, &live.bots)
        {
            let explain = || left.against(&Snapshot::at_rest(live), Point::BetweenFrames);
            self.mismatch.get_or_insert_with(explain);
        }
    }
}

impl Playing<'_> {
    pub fn is_first(&self) -> bool {
        self.passed.is_none()
    }

    /// Keeps or checks the match at the next point. Until a mismatch, the points come in the same
    /// order each time, for that order depends on nothing else.
    pub fn look(&mut self, point: Point, state: &State, row: &Row, bots: &Bots) {
        let now = || Snapshot {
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
