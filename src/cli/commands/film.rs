//! `dragback film`

use std::path::PathBuf;

use anyhow::Context as _;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use clap::value_parser;

use crate::cli::Globals;
use crate::cli::args::MatchArgs;
use crate::cli::launch::{Launch, MachineArgs};
use crate::drive::{Machine, Pilot, Presentation, Recording};
use crate::net::{Node, TICK};
use crate::sim::{Level, Tick};
use crate::view::Detail;

/// The ticks played as usual before the first picture, for the camera to settle and effects to start.
const RUN_UP_TICKS: u32 = 70;
/// Before those, each frame plays this many ticks, to get there quickly.
const HURRY_TICKS: u32 = 40;
/// Between pictures, a frame plays at most this many ticks, or trails and dust would be missing.
const STEADY_TICKS: u32 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the pictures, each named after its tick
    folder: PathBuf,
    /// The first tick to picture
    #[arg(long, value_name = "TICK")]
    from: u32,
    /// How many pictures to take
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u32,
    /// The ticks from each to the next
    #[arg(long, value_name = "TICKS", default_value_t = 3, value_parser = value_parser!(u32).range(1..=30))]
    every: u32,
    /// The pictures' width
    #[arg(long, value_name = "PIXELS", default_value_t = 1280, value_parser = value_parser!(u32).range(320..=4096))]
    width: u32,
    /// Their height
    #[arg(long, value_name = "PIXELS", default_value_t = 720, value_parser = value_parser!(u32).range(240..=4096))]
    height: u32,
    #[command(flatten)]
    game: MatchArgs,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let settings = args.game.repeatable_settings()?;
    std::fs::create_dir_all(&args.folder).with_context(|| args.folder.display().to_string())?;
    let mut launch = Launch::new(&MachineArgs::default(), globals)?;
    let world = launch.app.world_mut();
    world.query::<&mut Window>().single_mut(world)?.resolution = (args.width, args.height).into();
    world
        .resource_mut::<Time<Virtual>>()
        .set_max_delta(TICK * HURRY_TICKS);
    world.insert_resource(Recording::new(None, None, args.folder.clone()));
    world.resource_mut::<Detail>().is_kept = true;
    world.insert_resource(Pilot::autopilot(Level::Normal));

    let (folder, every, mut next, mut left) =
        (args.folder.clone(), args.every, Tick(args.from), args.count);
    let (taken, pictures) = std::sync::mpsc::channel();
    let direct =
        move |mut commands: Commands,
              (presentation, mut machine): (Option<Res<Presentation>>, ResMut<Machine>),
              developing: Query<(), With<Screenshot>>| {
            let tick = presentation
                .as_ref()
                .map_or(Tick(0), |presentation| presentation.state().tick);
            if left > 0 && tick >= next && presentation.is_some() {
                let path = folder.join(format!("{:06}.png", tick.0));
                commands
                    .spawn(Screenshot::primary_window())
                    .observe(save_to_disk(path));
                _ = taken.send(());
                (next, left) = (Tick(tick.0 + every), left - 1);
            } else if developing.is_empty()
                && (left == 0 || presentation.is_some_and(|s| s.confirmed.is_over()))
            {
                machine.leave();
            }
            let to_go = next.0.saturating_sub(tick.0);
            let ticks = to_go
                .saturating_sub(RUN_UP_TICKS)
                .min(HURRY_TICKS)
                .max(STEADY_TICKS.min(to_go));
            commands.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * ticks.max(1)));
        };
    launch
        .app
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .add_systems(Update, direct);
    let choices = launch.choices(&MachineArgs::default());
    launch.run_alone(Node::alone(choices, settings))?;
    let too_late = || format!("the match ended before tick {}", args.from);
    pictures.try_recv().ok().with_context(too_late)
}
