//! `dragback watch`

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::Globals;
use crate::cli::args::{link_in, name_of, open_replay, open_run, require};
use crate::cli::launch::{Launch, MachineArgs};
use crate::replay::{MAX_FILE_BYTES, ReadError, Replay, TextError};
use crate::store;
use crate::trial::RunError;
use crate::ui::{MAX_RIVALS, compare_with, open_link, show_title, watch_outside};

#[derive(clap::Args)]
pub struct Args {
    /// A replay file, a link, or a script, which is read again whenever it is saved
    file: PathBuf,
    /// Show another run of the same course beside it; may be repeated
    #[arg(long, value_name = "FILE")]
    ghost: Vec<PathBuf>,
}

/// The replay in a file, or the one that its script gives.
fn read(bytes: &[u8]) -> anyhow::Result<Replay> {
    match Replay::from_bytes(bytes) {
        Err(ReadError::Foreign) => match Replay::from_text(bytes) {
            Err(TextError::Empty) => Err(ReadError::Foreign.into()),
            script => Ok(script.context("not a Dragback replay, or a script")?.replay),
        },
        replay => Ok(replay?),
    }
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    // Check the files first, so that a bad one ends the command with an error before any window
    // opens.
    require(
        args.ghost.len() <= MAX_RIVALS,
        format_args!("at most {MAX_RIVALS} of --ghost"),
    )?;
    let (name, link) = (|| name_of(&args.file), link_in(&args.file));
    let (replay, bytes) = match link {
        Some(_) => (open_replay(&args.file)?, Vec::new()),
        None => {
            let bytes = store::read(&args.file, MAX_FILE_BYTES + 1).with_context(name)?;
            (read(&bytes).with_context(name)?, bytes)
        }
    };
    replay.verify().with_context(name)?;
    let rival = |path: &PathBuf| {
        let track = replay
            .setup()
            .trial()
            .ok_or(RunError::Match)
            .with_context(name)?;
        let ghost = open_run(path)?;
        ghost
            .result()
            .check_track(track)
            .with_context(|| name_of(path))?;
        let stem = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into();
        let runner = ghost.replay().runner().map(|it| it.to_string());
        let label = link_in(path).map_or(stem, |_| runner.unwrap_or("Rival".into()));
        Ok((ghost, label))
    };
    let rivals = args
        .ghost
        .iter()
        .map(rival)
        .collect::<anyhow::Result<Vec<_>>>()?;

    let mut launch = Launch::new(&MachineArgs::default(), globals)?;
    let world = launch.app.world_mut();
    show_title(world);
    match link {
        Some(link) => open_link(world, link),
        None => watch_outside(world, &args.file, &bytes),
    }
    if !rivals.is_empty() {
        compare_with(world, rivals);
    }
    launch.run()
}
