//! Sync-test: a ggrs session that rolls back on every tick, and what we add to explain a mismatch.
//!
//! ggrs compares one checksum a tick. Here each playing of a tick is also compared with its first,
//! after every phase, so the first field to go wrong is found before it has spread to others.

mod bugs;
mod mismatch;
mod probe;

use bevy::prelude::*;
use bevy_ggrs::RunGgrsSystems;
use bevy_ggrs::prelude::SyncTestMismatch;

pub use bugs::Bug;
use bugs::PlantedBug;
pub use mismatch::{Mismatch, Point};
use probe::Probe;

use crate::drive::{DriveSystems, Live};
use crate::replay::Replay;
use crate::sim::{Row, Setup, Tick, step_watched};
use crate::snapshot::{PlayedTick, Snapshot};

/// Insert this to play in a sync-test session.
#[derive(Resource)]
pub struct SyncTest {
    check_distance: u8,
    bug: Option<PlantedBug>,
    probe: Probe,
    /// As each was first played.
    rows: Vec<Row>,
}

impl SyncTest {
    /// A test that plays the last `check_distance` ticks again on every tick, with `bug` planted.
    pub fn new(check_distance: u8, bug: Option<Bug>) -> Self {
        Self {
            check_distance,
            bug: bug.map(PlantedBug::new),
            probe: Probe::new(check_distance),
            rows: Vec::new(),
        }
    }

    /// How many ticks are played again each time.
    pub fn check_distance(&self) -> u8 {
        self.check_distance
    }

    /// The first thing that came out differently.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.probe.mismatch.as_ref()
    }

    /// The inputs so far. Its checksums are those of the rules alone, with no planted bug.
    pub fn replay(&self, setup: &Setup) -> Replay {
        let mut replay = Replay::new(setup.clone());
        replay.fill(self.rows.iter().copied());
        replay
    }

    /// Forgets the last match.
    pub(in crate::drive) fn restart(&mut self) {
        *self = Self::new(self.check_distance, self.bug.as_ref().map(PlantedBug::kind));
    }

    /// [`Snapshot::advance`], under the probe.
    pub(in crate::drive) fn advance(
        &mut self,
        live: &mut Snapshot,
        setup: &Setup,
        row: Row,
    ) -> Option<PlayedTick> {
        if live.state.is_over() {
            return None;
        }
        let mut playing = self.probe.begin(live.state.tick);
        playing.look(Point::BetweenTicks, &live.state, &row, &live.bots);
        let row = live.decide(setup, row);
        playing.look(Point::Bots, &live.state, &row, &live.bots);
        if playing.is_first() {
            self.rows.push(row);
        }
        let (bots, newest) = (live.bots, self.rows.last().copied().unwrap_or(row));
        live.replay_with(row, |state| {
            step_watched(state, setup, &row, |phase, state| {
                if let Some(bug) = &mut self.bug {
                    bug.trigger(phase, state, setup, &newest);
                }
                playing.look(Point::Rules(phase), state, &row, &bots);
            })
        })
    }
}

pub(in crate::drive) fn plugin(app: &mut App) {
    let testing = resource_exists::<SyncTest>;
    let before = check_rest
        .after(DriveSystems::Receive)
        .before(RunGgrsSystems);
    let after = note_rest.in_set(DriveSystems::Confirm);
    app.add_systems(PreUpdate, (before, after).run_if(testing))
        .add_systems(Update, meddle.run_if(testing))
        .add_observer(handle_ggrs_events);
}

fn note_rest(mut test: ResMut<SyncTest>, live: If<Res<Live>>) {
    test.probe.rest(&live);
}

fn check_rest(mut test: ResMut<SyncTest>, live: If<Res<Live>>) {
    test.probe.wake(&live);
}

fn meddle(test: Res<SyncTest>, mut live: If<ResMut<Live>>) {
    if let Some(bug) = &test.bug {
        bug.meddle(&mut live.state);
    }
}

/// Reports a mismatch in ggrs's own checksum. The probe should always find it sooner, so this is a
/// backstop.
fn handle_ggrs_events(event: On<SyncTestMismatch>, mut test: ResMut<SyncTest>) {
    // A sync-test is one session from kick-off, so its frames are ticks.
    if let Some(&frame) = event.mismatched_frames.iter().min() {
        test.probe.mismatch.get_or_insert(Mismatch {
            tick: Tick(frame as u32),
            phase: Point::Checksum,
            fields: Vec::new(),
        });
    }
}
