//! Sync-testing a match: rolling back on every tick, and naming whatever then comes out differently.
//!
//! The comparing is the `ggrs-synctest` crate's. Here it looks after every phase of a tick, so that
//! the first field to go wrong is found before it has spread to others.

mod bugs;
mod mismatch;
mod session;

use bytemuck::bytes_of;
use ggrs_synctest::{Fields, Probe, Sample};
use serde::Serialize;

pub use bugs::Bug;
use bugs::PlantedBug;
pub use mismatch::{Mismatch, Point};
pub use session::{play, shrink};

use crate::bot::Bots;
use crate::replay::Replay;
use crate::sim::{Row, Setup, State, Tick, step_watched};
use crate::snapshot::{PlayedTick, Snapshot};

/// Everything that affects later ticks.
#[derive(Clone, Copy, Serialize)]
struct Kept {
    #[serde(flatten)]
    state: State,
    row: Row,
    /// Left out within the rules, which cannot touch it.
    bots: Option<Bots>,
}

struct View<'a>(&'a State, &'a Row, Option<&'a Bots>);

impl Sample for View<'_> {
    type Kept = Kept;

    fn keep(&self) -> Kept {
        let (state, row, bots) = (*self.0, *self.1, self.2.copied());
        Kept { state, row, bots }
    }

    fn is(&self, kept: &Kept) -> bool {
        bytes_of(self.0) == bytes_of(&kept.state)
            && *self.1 == kept.row
            && self.2.map(bytes_of) == kept.bots.as_ref().map(bytes_of)
    }

    fn fields(kept: &Kept) -> Fields {
        Fields::of(kept)
    }
}

/// Plays a match's ticks for a ggrs sync-test session, and watches them.
pub struct Examiner {
    check_distance: u8,
    bug: Option<PlantedBug>,
    /// Each place is named with the state's own tick there.
    probe: Probe<Kept, (Tick, Point)>,
    /// The first tick whose checksum ggrs found to differ.
    bad_checksum: Option<Tick>,
    /// As each was first played.
    rows: Vec<Row>,
}

impl Examiner {
    /// For a session that plays the last `check_distance` ticks again on every tick, with `bug` planted.
    pub fn new(check_distance: u8, bug: Option<Bug>) -> Self {
        Self {
            check_distance,
            bug: bug.map(PlantedBug::new),
            probe: Probe::new(check_distance.into()),
            bad_checksum: None,
            rows: Vec::new(),
        }
    }

    /// One like it that has seen nothing.
    #[must_use]
    pub fn afresh(&self) -> Self {
        Self::new(self.check_distance, self.bug.as_ref().map(PlantedBug::kind))
    }

    /// The session that it is for, with the players of `builder`.
    ///
    /// # Errors
    /// If ggrs refuses the check distance.
    pub fn start<C: ggrs::Config>(
        &self,
        builder: ggrs::SessionBuilder<C>,
    ) -> Result<ggrs::SyncTestSession<C>, ggrs::GgrsError> {
        let distance = usize::from(self.check_distance);
        (builder
            .with_max_prediction_window(distance + 1)
            .with_check_distance(distance))
        .start_synctest_session()
    }

    /// The first thing that came out differently.
    pub fn mismatch(&self) -> Option<Mismatch> {
        let found = self
            .probe
            .mismatch()
            .map(|it| (it.point, it.fields.clone()));
        let backstop = self
            .bad_checksum
            .map(|tick| ((tick, Point::Checksum), Vec::new()));
        let ((tick, phase), fields) = found.or(backstop)?;
        Some(Mismatch {
            tick,
            phase,
            fields,
        })
    }

    /// The inputs so far. Its checksums are those of the rules alone, with no planted bug.
    pub fn replay(&self, setup: &Setup) -> Replay {
        let mut replay = Replay::new(setup.clone());
        replay.fill(self.rows.iter().copied());
        replay
    }

    /// [`Snapshot::advance`], under the probe.
    pub fn advance(&mut self, live: &mut Snapshot, setup: &Setup, row: Row) -> Option<PlayedTick> {
        if live.state.is_over() {
            return None;
        }
        let (probe, tick) = (&mut self.probe, live.state.tick);
        let is_first = probe.begin(tick.0 as ggrs::Frame);
        probe.look(
            (tick, Point::BetweenTicks),
            &View(&live.state, &row, Some(&live.bots)),
        );
        let row = live.decide(setup, row);
        probe.look(
            (tick, Point::Bots),
            &View(&live.state, &row, Some(&live.bots)),
        );
        self.rows.extend(is_first.then_some(row));
        let newest = self.rows.last().copied().unwrap_or(row);
        live.replay_with(row, |state| {
            step_watched(state, setup, &row, |phase, state| {
                if let Some(bug) = &mut self.bug {
                    bug.trigger(phase, state, setup, &newest);
                }
                probe.look((state.tick, Point::Rules(phase)), &View(state, &row, None));
            })
        })
    }

    /// Call this once ggrs has finished for a frame.
    pub fn rest(&mut self, live: &Snapshot) {
        (self.probe).rest(&View(&live.state, &Row::default(), Some(&live.bots)));
    }

    /// Call this in the rest of the frame, for the planted bug that acts there.
    pub fn meddle(&self, live: &mut Snapshot) {
        self.bug.iter().for_each(|bug| bug.meddle(&mut live.state));
    }

    /// Call this before ggrs runs again. It checks that nothing has changed the match since [`Self::rest`].
    pub fn wake(&mut self, live: &Snapshot) {
        let view = View(&live.state, &Row::default(), Some(&live.bots));
        self.probe
            .wake((live.state.tick, Point::BetweenFrames), &view);
    }

    /// Notes a mismatch in ggrs's own checksums. The probe should always find it sooner.
    pub fn note_checksums(&mut self, frames: &[ggrs::Frame]) {
        // A sync-test is one session from kick-off, so its frames are ticks.
        let first = frames.iter().min().map(|&frame| Tick(frame as u32));
        self.bad_checksum = self.bad_checksum.or(first);
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Pod;
    use ggrs_synctest::Difference;

    use super::*;
    use crate::sim::Options;

    /// A field that is skipped, or a byte that reads the same as another, would fail this.
    #[test]
    fn any_bit_of_a_snapshot_belongs_to_exactly_one_field() {
        fn flip_each_byte<T: Pod + Serialize>(value: T) {
            for at in 0..size_of::<T>() {
                let mut changed = value;
                bytemuck::bytes_of_mut(&mut changed)[at] ^= 1 << (at % 8);
                assert_eq!(Difference::between(&value, &changed).len(), 1, "byte {at}");
            }
        }
        flip_each_byte(State::new(&Setup::new(Options::default(), 0).unwrap()));
        flip_each_byte(Bots::default());
    }
}
