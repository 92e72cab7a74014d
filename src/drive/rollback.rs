//! Playing the protocol's current session with `bevy_ggrs`, and confirming its rows.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_ggrs::ggrs::{DesyncDetection, GgrsError};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, RollbackFrameCount};

use super::{DriveSystems, Machine, Presentation, SyncTest};
use crate::net;
use crate::net::{GgrsSocket, PREDICTION_WINDOW};
use crate::roster::MachineId;
use crate::sim::{Input, TICKS_PER_SECOND, Tick};
use crate::snapshot::Snapshot;

pub(super) type SessionConfig = GgrsConfig<Input, MachineId>;

/// The frames between checksums.
const CHECKSUM_INTERVAL: u32 = 30;
/// ggrs's disconnect timeout. It must never fire, because ggrs's own disconnection crashes the
/// other machines.
const NEVER: Duration = Duration::from_secs(24 * 60 * 60);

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
    /// The ticks that could not be played, because prediction had gone as far as it may.
    pub stalled: u32,
    /// For each machine, the stalled ticks on which its inputs were furthest behind.
    pub blame: BTreeMap<MachineId, u32>,
}

/// The session that ggrs is playing.
#[derive(Resource)]
pub(super) struct Running {
    pub session: net::Session,
    /// The last frame for which inputs were read.
    pub offered: Option<RollbackFrameCount>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(GgrsPlugin::<SessionConfig>::default())
        .insert_resource(RollbackFrameRate(TICKS_PER_SECOND as usize))
        .init_resource::<SessionHealth>()
        .rollback_resource_with_copy::<Live>()
        .checksum_resource::<Live>(|live| live.checksum())
        .add_systems(GgrsSchedule, step.in_set(StepSystems))
        .add_systems(
            PreUpdate,
            (confirm, handle_ggrs_events)
                .chain()
                .in_set(DriveSystems::Confirm),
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

/// Starts and stops ggrs sessions as the protocol's plans come and go.
pub(super) fn follow_plan(
    mut commands: Commands,
    machine: Res<Machine>,
    running: Option<Res<Running>>,
    mut sync_test: Option<ResMut<SyncTest>>,
    mut presentation: If<ResMut<Presentation>>,
) -> Result {
    let wanted = machine.current().and_then(net::Match::session);
    if wanted.map(net::Session::id) == running.map(|running| running.session.id()) {
        return Ok(());
    }
    let Some(session) = wanted else {
        commands.remove_resource::<Session<SessionConfig>>();
        commands.remove_resource::<Running>();
        return Ok(());
    };
    if let Some(test) = &mut sync_test {
        test.restart();
    }
    commands.insert_resource(start(session, machine.machine(), sync_test.as_deref())?);
    commands.insert_resource(Running {
        session: session.clone(),
        offered: None,
    });
    commands.insert_resource(Live(session.start()));
    commands.insert_resource(RollbackFrameCount(0));
    commands.insert_resource(ConfirmedFrameCount(-1));
    presentation.jump_to(session.start());
    Ok(())
}

fn start(
    session: &net::Session,
    me: MachineId,
    sync_test: Option<&SyncTest>,
) -> Result<Session<SessionConfig>, GgrsError> {
    let plan = session.plan();
    let mut builder = SessionBuilder::<SessionConfig>::new()
        .with_num_players(plan.roster.present().count())?
        .with_fps(TICKS_PER_SECOND as usize)?
        .with_input_delay(plan.delay.ticks());
    for (handle, (_, person)) in plan.roster.present().enumerate() {
        let player = match person.machine {
            machine if machine == me => PlayerType::Local,
            machine => PlayerType::Remote(machine),
        };
        builder = builder.add_player(player, handle)?;
    }
    if let Some(test) = sync_test {
        let distance = usize::from(test.check_distance());
        let builder = builder.with_max_prediction_window(distance + 1);
        let session = builder
            .with_check_distance(distance)
            .start_synctest_session();
        return session.map(Session::SyncTest);
    }
    let mut ggrs = builder
        .with_max_prediction_window(PREDICTION_WINDOW)
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER)
        .with_desync_detection_mode(DesyncDetection::On {
            interval: CHECKSUM_INTERVAL,
        })
        .start_p2p_session(session.socket())?;
    (0..GgrsSocket::HANDSHAKE_POLLS).for_each(|_| ggrs.poll_remote_clients());
    Ok(Session::P2P(ggrs))
}

fn step(
    mut live: ResMut<Live>,
    mut presentation: ResMut<Presentation>,
    running: Res<Running>,
    inputs: Res<PlayerInputs<SessionConfig>>,
    frame: Res<RollbackFrameCount>,
    sync_test: Option<ResMut<SyncTest>>,
) {
    // bevy_ggrs has already counted this frame.
    let row = (running.session).row(frame.0 as usize - 1, inputs.iter().map(|input| input.0));
    let played = match sync_test {
        Some(mut test) => test.advance(&mut live, &presentation.setup, row),
        None => live.advance(&presentation.setup, row),
    };
    if let Some(played) = played {
        presentation.push(played);
    }
}

/// Hands the protocol each tick that has been played with everyone's real inputs.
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
    let start = running.session.plan().start.tick;
    let last = start.0.saturating_add_signed(confirmed.0 + 1);
    let ticks = (game.history().end().tick.max(start).0 + 1..=last).map(Tick);
    for played in ticks.map_while(|tick| presentation.played(tick)) {
        game.confirm(running.session.id(), played);
    }
}

fn handle_ggrs_events(
    mut session: If<ResMut<Session<SessionConfig>>>,
    mut machine: ResMut<Machine>,
) {
    if let (Session::P2P(ggrs), Some(game)) = (&mut **session, machine.current_mut()) {
        let differs = |event| match event {
            GgrsEvent::DesyncDetected { addr, .. } => Some(addr),
            _ => None,
        };
        let mut differing: Vec<_> = ggrs.events().filter_map(differs).collect();
        differing.sort_unstable();
        differing.dedup();
        game.differ_from(&differing);
    }
}
