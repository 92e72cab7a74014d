//! `dragback replay video`

use std::path::PathBuf;
use std::sync::mpsc;

use anyhow::Context;
use bevy::prelude::*;
use clap::value_parser;

use crate::cli::Globals;
use crate::cli::args::{StretchArgs, name_of, open_replay};
use crate::cli::launch::{Launch, MachineArgs, check_writable};
use crate::cli::output::{one_line, print};
use crate::drive::quit;
use crate::ui::{ClipFile, Filming, show_title, watch_replay};
use crate::view::{Angle, Framing};

#[derive(clap::Args)]
pub struct Args {
    /// A replay file, or a link
    file: PathBuf,
    /// The video, which ends in .mp4, .webm or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    stretch: StretchArgs,
    /// Its width [default: 1280, or 16:9 with --height]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(128..=4096))]
    width: Option<u32>,
    /// Its height [default: 16:9 with the width]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(72..=4096))]
    height: Option<u32>,
    /// Hold the camera still on the whole pitch
    #[arg(long)]
    whole_pitch: bool,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let (replay, name) = (open_replay(&args.file)?, || name_of(&args.file));
    replay.verify().with_context(name)?;
    let stretch = args.stretch.of(&replay).with_context(name)?;
    let width = args
        .width
        .unwrap_or(args.height.map_or(1280, |it| it * 16 / 9));
    let size = uvec2(width, args.height.unwrap_or(width * 9 / 16));
    let file = ClipFile::new(args.output.clone(), size)?;
    check_writable(&args.output).with_context(|| args.output.display().to_string())?;

    let mut launch = Launch::new(&MachineArgs::default(), globals)?;
    let world = launch.app.world_mut();
    let mut window = world.query::<&mut Window>().single_mut(world)?;
    window.resolution = bevy::window::WindowResolution::from(size).with_scale_factor_override(1.0);
    window.resizable = false;
    window.present_mode = bevy::window::PresentMode::AutoNoVsync;
    show_title(world);
    watch_replay(world, "", replay);
    if args.whole_pitch {
        world.resource_mut::<Framing>().angle = Angle::Pitch;
    }
    let (sender, outcome) = mpsc::channel();
    Filming::start(world, (file, stretch), move |world, made| {
        _ = sender.send(made);
        quit(world);
    })?;
    launch.run()?;
    let path = outcome
        .try_recv()
        .ok()
        .context("the window closed before the clip was made")??;
    let line = match globals.json {
        true => serde_json::json!({ "file": path.display().to_string() }).to_string(),
        false => one_line(path.display()),
    };
    Ok(print(line + "\n")?)
}
