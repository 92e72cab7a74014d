//! Connects a running game to the terminal: prints the invite, news and results, and handles Ctrl+C
//! and the exit status.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use anyhow::{Context as _, anyhow, bail};
use bevy::prelude::*;

use super::match_result::MatchResult;
use super::output::{Output, print, tell};
use crate::drive::{
    self, AfterLeaving, Announcement, AppMode, Endings, JoinedRoom, Machine, Noticed, RoomKind,
    Saves, Trace, is_real_match,
};
use crate::net::{Ending, Notice};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Resource)]
pub struct Supervisor {
    /// How each match's result is printed, if it is.
    pub output: Option<Output>,
    headless: bool,
}

impl Supervisor {
    pub fn new(output: Output, headless: bool) -> Self {
        Self {
            output: Some(output),
            headless,
        }
    }
}

/// Runs `app` until its machine has left, and says how that went.
pub fn run(mut app: App, supervisor: Supervisor) -> anyhow::Result<()> {
    // Without a handler Ctrl+C still ends the process, only with no goodbye.
    _ = bevy::app::ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
    // A window's event loop keeps the app, so the verdict has to be sent out of it.
    let (sender, verdicts) = mpsc::channel();
    let exit = move |world: &mut World, mut had_left: Local<bool>| {
        // Wait for one frame after leaving, in which a match that was cut short is recorded.
        if *had_left {
            _ = sender.send(verdict(world));
            world.write_message(AppExit::Success);
        }
        *had_left = match RoomKind::of(world) {
            _ if *world.resource::<AfterLeaving>() != AfterLeaving::Exit => false,
            RoomKind::None => AppMode::of(world) == AppMode::Off,
            _ => world.resource::<Machine>().has_left(),
        };
    };
    app.insert_resource(supervisor)
        .add_systems(
            Last,
            (
                print_news,
                print_result.run_if(is_real_match),
                leave_when_done,
                exit,
            )
                .chain(),
        )
        .run();
    (verdicts.try_recv()).unwrap_or_else(|_| Err(anyhow!("the window was lost")))
}

fn print_news(
    room: Option<Res<JoinedRoom>>,
    mut noticed: MessageReader<Noticed>,
    mut announcements: MessageReader<Announcement>,
) {
    let is_admitted = noticed
        .read()
        .any(|notice| matches!(**notice, Notice::Admitted));
    if let Some(room) = room.filter(|room| room.is_ours && is_admitted) {
        _ = print(format!("{}\n", room.invite));
    }
    announcements.read().for_each(|line| tell(&line.0));
}

fn print_result(machine: Res<Machine>, supervisor: Res<Supervisor>, mut endings: Endings) {
    let (Some(game), Some(output)) = (endings.read(), supervisor.output) else {
        return;
    };
    if game.ending() != Some(&Ending::NoSeat) {
        // Keep playing even if the result cannot be printed, because other players depend on this
        // machine.
        _ = output.result(&MatchResult::of(game, machine.machine()));
    }
}

fn leave_when_done(world: &mut World) {
    if INTERRUPTED.load(Ordering::Relaxed) {
        drive::quit(world);
    } else if world.resource::<Supervisor>().headless {
        world.resource_mut::<Machine>().play_unattended();
    }
}

fn verdict(world: &mut World) -> anyhow::Result<()> {
    let traced = world
        .get_resource_mut::<Trace>()
        .map(|mut trace| trace.finish());
    let saved = world.resource_mut::<Saves>().retry();
    let machine = world.get_resource::<Machine>();
    if let Some(failure) = machine.and_then(|it| it.failure()) {
        bail!(failure.clone());
    }
    match machine.and_then(|it| it.current()?.ending()) {
        None | Some(Ending::Whistle(_) | Ending::CutOff | Ending::Left) => {}
        Some(ending) => bail!(ending.clone()),
    }
    saved.map_err(|cause| anyhow!(cause))?;
    traced
        .transpose()
        .context("the trace could not be written in full")?;
    Ok(())
}
