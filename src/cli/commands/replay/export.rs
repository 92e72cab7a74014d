//! `dragback replay export`

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::args::{name_of, open_replay};
use crate::cli::output::{is_reader_gone, print};
use crate::replay::{Frame, Replay};
use crate::trial::RunResult;

#[derive(clap::Args)]
pub struct Args {
    /// A replay file
    file: PathBuf,
    /// The form to write
    #[arg(long, ignore_case = true, value_name = "FORM")]
    to: Form,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// A line of JSON for each tick
    Jsonl,
    /// A script of the inputs, which can be edited and imported
    Text,
    /// A time trial's splits, for LiveSplit
    Lss,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let replay = open_replay(&args.file)?;
    let name = || name_of(&args.file);
    let text = match args.to {
        Form::Jsonl => {
            // Verify first, so that a bad replay produces no partial output.
            replay.verify().with_context(name)?;
            return write_frames(&replay);
        }
        Form::Text => replay.to_text().with_context(name)?,
        Form::Lss => {
            let runner = replay.runner().map(|name| name.to_string());
            (RunResult::of(&replay).with_context(name)?).to_lss(runner.as_deref())
        }
    };
    Ok(print(text)?)
}

fn write_frames(replay: &Replay) -> anyhow::Result<()> {
    const BATCH_BYTES: usize = 64 << 10;
    let (mut batch, mut written) = (Vec::new(), Ok(()));
    replay.play(|state, events| {
        if written.is_ok() && !is_reader_gone() {
            written = Frame::new(state, replay.setup(), events.iter().as_slice()).write(&mut batch);
        }
        if written.is_ok() && batch.len() >= BATCH_BYTES {
            written = print(batch.drain(..));
        }
    })?;
    Ok(written.and_then(|()| print(batch))?)
}
