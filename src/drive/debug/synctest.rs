//! A sync-test in the driver, which also catches Bevy systems that touch the match.

use bevy::prelude::*;
use bevy_ggrs::RunGgrsSystems;
use bevy_ggrs::prelude::SyncTestMismatch;

use crate::drive::{DriveSystems, Live};
use crate::synctest::{Bug, Examiner};

/// Insert this to play in a sync-test session.
#[derive(Resource, Deref, DerefMut)]
pub struct SyncTest(pub Examiner);

impl SyncTest {
    /// As [`Examiner::new`].
    pub fn new(check_distance: u8, bug: Option<Bug>) -> Self {
        Self(Examiner::new(check_distance, bug))
    }
}

pub(in crate::drive) fn plugin(app: &mut App) {
    let testing = resource_exists::<SyncTest>;
    let wake = |mut test: ResMut<SyncTest>, live: If<Res<Live>>| test.wake(&live);
    let rest = |mut test: ResMut<SyncTest>, live: If<Res<Live>>| test.rest(&live);
    let meddle = |test: Res<SyncTest>, mut live: If<ResMut<Live>>| test.meddle(&mut live);
    let note_checksums = |event: On<SyncTestMismatch>, mut test: ResMut<SyncTest>| {
        test.note_checksums(&event.mismatched_frames);
    };
    let before = wake.after(DriveSystems::Receive).before(RunGgrsSystems);
    app.add_systems(
        PreUpdate,
        (before, rest.in_set(DriveSystems::Confirm)).run_if(testing),
    )
    .add_systems(Update, meddle.run_if(testing))
    .add_observer(note_checksums);
}
