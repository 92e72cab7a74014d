//! Playing the protocol's current session with `bevy_ggrs`, and confirming its rows.

use std::time::Duration;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_ggrs::ggrs::GgrsError;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, RollbackFrameCount, RunGgrsSystems};

use super::{DriveSystems, Machine, Presentation, SyncTest, Wire};
use crate::net;
use crate::net::{InputSource, SessionInput, TICK};
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::snapshot::Snapshot;

pub(super) type SessionConfig = GgrsConfig<SessionInput, InputSource>;

/// The predicted match: the only thing that is rolled back.
#[derive(Resource, Clone, Copy, Deref, DerefMut)]
pub struct Live(pub Snapshot);

/// The system in `GgrsSchedule` that plays a tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepSystems;

/// How smoothly this match's sessions have run.
#[derive(Resource, Clone, Debug, Default)]
pub struct SessionHealth {
    /// The ticks that have fallen due.
    pub due: u32,
    /// The ticks that could not be played, because other machines' inputs had not come.
    pub stalled: u32,
    /// How much of the match's stalled time has been looked at.
    counted: Duration,
}

/// The session that ggrs is playing.
#[derive(Resource, Deref)]
pub(super) struct Running(net::Session);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(GgrsPlugin::<SessionConfig>::default())
        .insert_resource(RollbackFrameRate(TICKS_PER_SECOND as usize))
        .init_resource::<SessionHealth>()
        .rollback_resource_with_copy::<Live>()
        .checksum_resource::<Live>(|live| live.checksum())
        .add_systems(GgrsSchedule, step.in_set(StepSystems))
        .add_systems(
            PreUpdate,
            (
                keep_pace
                    .after(DriveSystems::Receive)
                    .before(RunGgrsSystems),
                restore_time
                    .after(RunGgrsSystems)
                    .before(DriveSystems::Confirm),
            )
                .run_if(resource_exists::<Wire>),
        )
        .add_systems(
            PreUpdate,
            (confirm, count_stalls).in_set(DriveSystems::Confirm),
        );
    // These schedules run many times a frame, and are too small to gain from threads.
    for label in [
        GgrsSchedule.intern(),
        bevy_ggrs::SaveWorld.intern(),
        bevy_ggrs::LoadWorld.intern(),
    ] {
        app.edit_schedule(label, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    }
}

/// Starts and stops ggrs sessions as the protocol's come and go.
pub(super) fn follow_session(
    mut commands: Commands,
    machine: Res<Machine>,
    running: Option<Res<Running>>,
    mut sync_test: Option<ResMut<SyncTest>>,
    mut presentation: If<ResMut<Presentation>>,
) -> Result {
    let wanted = machine.current().and_then(net::Match::session);
    if wanted == running.as_deref().map(|running| &running.0) {
        return Ok(());
    }
    let Some(session) = wanted else {
        commands.remove_resource::<Session<SessionConfig>>();
        commands.remove_resource::<Running>();
        return Ok(());
    };
    if let Some(test) = &mut sync_test {
        test.0 = test.afresh();
    }
    commands.insert_resource(start(session, sync_test.as_deref())?);
    commands.insert_resource(Running(session.clone()));
    commands.insert_resource(Live(session.start()));
    commands.insert_resource(RollbackFrameCount(0));
    commands.insert_resource(ConfirmedFrameCount(-1));
    presentation.jump_to(session.start());
    Ok(())
}

fn start(
    session: &net::Session,
    sync_test: Option<&SyncTest>,
) -> Result<Session<SessionConfig>, GgrsError> {
    let Some(test) = sync_test else {
        return session.start_p2p().map(Session::P2P);
    };
    test.start(session.builder()?).map(Session::SyncTest)
}

/// `bevy_ggrs` plays a frame for each tick's worth of [`Time`]. With other machines to keep step
/// with, the protocol's match clock says how many are due, so it is shown that much time.
fn keep_pace(machine: Res<Machine>, _: If<Res<Running>>, mut time: ResMut<Time>) {
    *time = Time::default();
    time.advance_by(TICK * machine.current().map_or(0, net::Match::ticks_due));
}

fn restore_time(mut time: ResMut<Time>, clock: Res<Time<Virtual>>) {
    *time = clock.as_generic();
}

fn step(
    mut live: ResMut<Live>,
    mut presentation: ResMut<Presentation>,
    running: Res<Running>,
    inputs: Res<PlayerInputs<SessionConfig>>,
    sync_test: Option<ResMut<SyncTest>>,
) {
    let row = running.row(inputs.iter().map(|input| input.0));
    let played = match sync_test {
        Some(mut test) => test.advance(&mut live, &presentation.setup, row),
        None => live.advance(&presentation.setup, row),
    };
    if let Some(played) = played {
        presentation.push(played);
    }
}

/// Hands the protocol each tick that has been played with the inputs that the room decided on.
fn confirm(
    mut machine: ResMut<Machine>,
    running: If<Res<Running>>,
    presentation: If<Res<Presentation>>,
    confirmed: Res<ConfirmedFrameCount>,
) {
    let Some(game) = machine.current_mut() else {
        return;
    };
    // Use bevy_ggrs's count of confirmed frames, because it is set only after any rollback has been
    // played. The session's own count can be ahead of that.
    let start = running.start().state.tick;
    let last = start.0.saturating_add_signed(confirmed.0 + 1);
    let ticks = (game.history().end().tick.max(start).0 + 1..=last).map(Tick);
    for played in ticks.map_while(|tick| presentation.played(tick)) {
        game.confirm(&running, played);
    }
}

fn count_stalls(machine: Res<Machine>, live: If<Res<Live>>, mut health: ResMut<SessionHealth>) {
    let total = machine.current().map(|game| game.stalls().total);
    let ticks = (total.unwrap_or_default().saturating_sub(health.counted)).div_duration_f64(TICK);
    let ticks = ticks as u32;
    health.counted += TICK * ticks;
    if !live.state.is_over() {
        health.due += ticks;
        health.stalled += ticks;
    }
}
