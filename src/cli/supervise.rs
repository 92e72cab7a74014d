//! A running driver's dealings with the terminal: the invite, news, results, Ctrl+C and the exit.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use anyhow::{Context as _, anyhow, bail};
use bevy::prelude::*;
use serde::Serialize;

use super::output::{Output, print, tell};
use crate::drive::{Announcement, Endings, Machine, Noticed, Room, Saves, Trace, counts};
use crate::net::{Ending, Match, Notice};
use crate::replay::{MachineId, Summary};
use crate::ui::Stays;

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

/// A match's result on this machine.
#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub summary: Summary,
    /// The seats that this machine held at the end.
    seats: Vec<usize>,
    /// The first player's name on each machine that finished with the same log.
    confirmed_by: Vec<String>,
}

impl Outcome {
    pub fn of(game: &Match, me: MachineId) -> Self {
        let machines = match game.ending() {
            Some(Ending::Whistle(machines)) => machines.as_slice(),
            _ => &[],
        };
        let roster = &game.history().standing().roster;
        let names = machines.iter().filter_map(|&it| roster.name_of(it));
        Self {
            summary: Summary::of(game.history().state()),
            seats: roster.seats_of(me).map(|seat| seat.index()).collect(),
            confirmed_by: names.map(ToString::to_string).collect(),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.confirmed_by.as_slice() {
            [] | [_] => write!(f, "{}", self.summary),
            names => write!(f, "{}, confirmed by {}", self.summary, names.join(", ")),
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
        let has_left =
            world.resource::<Machine>().has_left() && !world.contains_resource::<Stays>();
        // One more frame records and prints a match that was cut short.
        if std::mem::replace(&mut *had_left, has_left) {
            _ = sender.send(verdict(world));
            world.write_message(AppExit::Success);
        }
    };
    app.insert_resource(supervisor)
        .add_systems(
            Last,
            (
                print_news,
                print_result.run_if(counts),
                leave_when_done,
                exit,
            )
                .chain(),
        )
        .run();
    (verdicts.try_recv()).unwrap_or_else(|_| Err(anyhow!("the window was lost")))
}

fn print_news(
    room: Option<Res<Room>>,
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
        // A full disk is no reason to walk out on the other players.
        _ = output.result(&Outcome::of(game, machine.machine()));
    }
}

fn leave_when_done(
    mut commands: Commands,
    mut machine: ResMut<Machine>,
    supervisor: Res<Supervisor>,
) {
    if INTERRUPTED.load(Ordering::Relaxed) {
        commands.remove_resource::<Stays>();
        machine.leave();
    } else if supervisor.headless {
        machine.play_once();
    }
}

fn verdict(world: &mut World) -> anyhow::Result<()> {
    let traced = world
        .get_resource_mut::<Trace>()
        .map(|mut trace| trace.finish());
    let saved = world.resource_mut::<Saves>().retry();
    let machine = world.resource::<Machine>();
    if let Some(failure) = machine.failure() {
        bail!(failure.clone());
    }
    match machine.current().and_then(Match::ending) {
        None | Some(Ending::Whistle(_) | Ending::Left) => {}
        Some(ending) => bail!(ending.clone()),
    }
    saved.map_err(|cause| anyhow!(cause))?;
    traced
        .transpose()
        .context("the trace could not be written in full")?;
    Ok(())
}
