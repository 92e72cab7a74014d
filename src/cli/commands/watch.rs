//! `dragback watch`

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::Globals;
use crate::cli::launch::{Launch, MachineArgs};
use crate::replay::{MAX_FILE_BYTES, Replay};
use crate::store;
use crate::ui::{show_title, watch};

#[derive(clap::Args)]
pub struct Args {
    /// A replay file
    file: PathBuf,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    // Check the file first, so that a bad one ends the command with an error before any window
    // opens.
    let name = || args.file.display().to_string();
    let bytes = store::read(&args.file, MAX_FILE_BYTES + 1).with_context(name)?;
    let replay = Replay::from_bytes(&bytes).with_context(name)?;
    replay.verify().with_context(name)?;
    let mut launch = Launch::new(&MachineArgs::default(), globals)?;
    let (world, name) = (launch.app.world_mut(), args.file.file_name());
    show_title(world);
    watch(world, &name.unwrap_or_default().to_string_lossy(), &bytes);
    launch.run()
}
