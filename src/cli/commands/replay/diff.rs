//! `dragback replay diff`

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::args::open_replay;
use crate::cli::output::{Output, Reported};
use crate::replay::{Divergence, RecordedStates};

#[derive(clap::Args)]
pub struct Args {
    /// A replay or a desync report
    a: PathBuf,
    /// Another
    b: PathBuf,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let (a, b) = (open_replay(&args.a)?, open_replay(&args.b)?);
    let [a, b] = [(&a, &args.a), (&b, &args.b)].map(|(replay, path)| {
        RecordedStates::new(replay).with_context(|| path.display().to_string())
    });
    let divergence = Divergence::between([&a?, &b?]);
    output.result(&divergence)?;
    match divergence {
        Divergence::Nothing { .. } => Ok(()),
        _ => Err(Reported.into()),
    }
}
