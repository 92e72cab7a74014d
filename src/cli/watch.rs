//! `dragback watch`

use std::path::PathBuf;

use anyhow::Context;

use super::Globals;
use super::args::open_replay;
use super::launch::{Launch, MachineArgs};
use crate::ui::{show_title, watch_replay};

#[derive(clap::Args)]
pub struct Args {
    /// A replay file
    file: PathBuf,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    // Checked first, so that a bad file gets its line and its status, and no window.
    let replay = open_replay(&args.file)?;
    (replay.verify()).with_context(|| args.file.display().to_string())?;
    let mut launch = Launch::new(&MachineArgs::default(), globals)?;
    let (world, name) = (launch.app.world_mut(), args.file.file_name());
    show_title(world);
    watch_replay(world, &name.unwrap_or_default().to_string_lossy(), replay);
    launch.run()
}
