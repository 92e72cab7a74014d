//! `dragback replay verify`

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use super::args::open_replay;
use super::output::{Output, Reported, one_line, report};
use crate::replay::{Audit, Replay, Summary};
use crate::sim::State;

#[derive(clap::Args)]
pub struct Args {
    /// Replay files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// What a replay's inputs give, and how it was made.
#[derive(Serialize)]
pub struct Verified {
    file: String,
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    audit: Audit,
}

impl Verified {
    /// `end` is the state that playing `replay` gave.
    pub fn new(path: &Path, replay: &Replay, end: &State) -> Self {
        Self {
            file: path.display().to_string(),
            summary: Summary::of(end),
            audit: Audit::of(replay),
        }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = one_line(&self.file);
        write!(f, "{file}: {}\n{}", self.summary, self.audit)
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let mut outcome = Ok(());
    for path in &args.files {
        match verify(path) {
            Ok(verified) => output.result(&verified)?,
            Err(error) => {
                report(&error);
                outcome = Err(Reported.into());
            }
        }
    }
    outcome
}

fn verify(path: &Path) -> anyhow::Result<Verified> {
    let replay = open_replay(path)?;
    let end = (replay.verify()).with_context(|| path.display().to_string())?;
    Ok(Verified::new(path, &replay, &end))
}
