//! `dragback replay verify`

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use super::args::open_replay;
use super::output::{Output, Reported, one_line, report};
use crate::replay::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// Replay files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Verified {
    file: String,
    #[serde(flatten)]
    summary: Summary,
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", one_line(&self.file), self.summary)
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
    let file = path.display().to_string();
    let state = open_replay(path)?.verify().with_context(|| file.clone())?;
    let summary = Summary::of(&state);
    Ok(Verified { file, summary })
}
