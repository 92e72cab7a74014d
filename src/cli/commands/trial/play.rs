//! Running time trials in a window.

use std::path::PathBuf;

use anyhow::Context;
use bevy::prelude::{Last, MessageReader};

use super::{Args, live_split};
use crate::cli::Globals;
use crate::cli::args::{name_of, open_run, open_tuning};
use crate::cli::commands::replay::verify::ReplayResult;
use crate::cli::launch::{Launch, MachineArgs};
use crate::sim::Track;
use crate::ui::{Finished, TrialTuning, offer_trials, start_trial};

pub fn run(args: &Args, chosen: Option<Track>, globals: &Globals) -> anyhow::Result<()> {
    let read = |path: &PathBuf| {
        let ghost = open_run(path)?;
        let fits = chosen
            .as_ref()
            .map_or(Ok(()), |it| ghost.result().check_track(it));
        fits.map(|()| ghost).with_context(|| name_of(path))
    };
    let rival = args.ghost.as_ref().map(read).transpose()?;
    let tuning = open_tuning(args.tuning.as_deref())?;
    let drive_timer = args
        .livesplit
        .as_deref()
        .map(live_split::connect)
        .transpose()?;
    let mut launch = Launch::new(&MachineArgs::recording(args.record.clone()), globals)?;
    if let Some(system) = drive_timer {
        launch.app.add_systems(Last, system);
    }
    let world = launch.app.world_mut();
    world.insert_resource(TrialTuning(tuning));
    offer_trials(world);
    if let Some(track) = chosen.or(rival.as_ref().map(|it| it.result().trial().clone())) {
        start_trial(world, track, args.name.clone(), rival.map(|it| (it, None)));
    }
    let output = globals.output();
    let print = move |mut finished: MessageReader<Finished>| {
        for Finished(replay) in finished.read() {
            // The player can keep running even if the result cannot be printed.
            _ = (replay.verify()).map(|end| output.result(&ReplayResult::new(replay, &end)));
        }
    };
    launch.app.add_systems(Last, print);
    launch.run()
}
