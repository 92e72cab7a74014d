//! Playing the protocol's current session with `bevy_ggrs`, and confirming its rows.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_ggrs::ggrs::{DesyncDetection, GgrsError};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, RollbackFrameCount};

use super::{DriveSystems, Machine, Shown, SyncTest};
use crate::net::{self, LinkSocket, Moment, PREDICTION_WINDOW};
use crate::replay::MachineId;
use crate::sim::{Input, TICKS_PER_SECOND, Tick};

pub(super) type Config = GgrsConfig<Input, MachineId>;

/// The frames between checksums.
const CHECKSUM_INTERVAL: u32 = 30;
/// ggrs's own disconnection crashes the survivors of a mesh, so it must never come to that.
const NEVER: Duration = Duration::from_secs(24 * 60 * 60);

/// The predicted match: the only thing that is rolled back.
#[derive(Resource, Clone, Copy, Deref, DerefMut)]
pub struct Live(pub Moment);

/// The system in `GgrsSchedule` that plays a tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepSystems;

/// How smoothly this match's sessions have run.
#[derive(Resource, Clone, Debug, Default)]
pub struct Health {
    /// The ticks that have fallen due.
    pub due: u32,
    /// Those that could not be played, because prediction had gone as far as it may.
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
    app.add_plugins(GgrsPlugin::<Config>::default())
        .insert_resource(RollbackFrameRate(TICKS_PER_SECOND as usize))
        .init_resource::<Health>()
        .rollback_resource_with_copy::<Live>()
        .checksum_resource::<Live>(|live| live.checksum())
        .add_systems(GgrsSchedule, step.in_set(StepSystems))
        .add_systems(
            PreUpdate,
            (confirm, heed_ggrs).chain().in_set(DriveSystems::Confirm),
        );
    // These run many times a frame, with next to nothing to share among threads.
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
    mut shown: If<ResMut<Shown>>,
) -> Result {
    let wanted = machine.current().and_then(net::Match::session);
    if wanted.map(net::Session::id) == running.map(|running| running.session.id()) {
        return Ok(());
    }
    let Some(session) = wanted else {
        commands.remove_resource::<Session<Config>>();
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
    shown.jump_to(session.start());
    Ok(())
}

fn start(
    session: &net::Session,
    me: MachineId,
    sync_test: Option<&SyncTest>,
) -> Result<Session<Config>, GgrsError> {
    let plan = session.plan();
    let mut builder = SessionBuilder::<Config>::new()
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
    (0..LinkSocket::HANDSHAKE_POLLS).for_each(|_| ggrs.poll_remote_clients());
    Ok(Session::P2P(ggrs))
}

fn step(
    mut live: ResMut<Live>,
    mut shown: ResMut<Shown>,
    running: Res<Running>,
    inputs: Res<PlayerInputs<Config>>,
    frame: Res<RollbackFrameCount>,
    sync_test: Option<ResMut<SyncTest>>,
) {
    // bevy_ggrs has already counted this frame.
    let row = (running.session).row(frame.0 as usize - 1, inputs.iter().map(|input| input.0));
    let stepped = match sync_test {
        Some(mut test) => test.advance(&mut live, &shown.setup, row),
        None => live.advance(&shown.setup, row),
    };
    if let Some(stepped) = stepped {
        shown.push(stepped);
    }
}

/// Hands the protocol each tick that has been played with everyone's real inputs.
fn confirm(
    mut machine: ResMut<Machine>,
    running: If<Res<Running>>,
    shown: If<Res<Shown>>,
    confirmed: Res<ConfirmedFrameCount>,
) {
    let Some(game) = machine.current_mut() else {
        return;
    };
    // This count is set as ggrs's requests are handled, so every rollback that it implies is done.
    // The session's own can be ahead of that, on a frame in which no tick fell due.
    let start = running.session.plan().start.tick;
    let last = start.0.saturating_add_signed(confirmed.0 + 1);
    let ticks = (game.history().end().tick.max(start).0 + 1..=last).map(Tick);
    for stepped in ticks.map_while(|tick| shown.stepped(tick)) {
        game.confirm(running.session.id(), stepped);
    }
}

fn heed_ggrs(mut session: If<ResMut<Session<Config>>>, mut machine: ResMut<Machine>) {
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
