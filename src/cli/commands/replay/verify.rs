//! `dragback replay verify`

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use crate::cli::args::{name_of, open_replay};
use crate::cli::output::{Output, Reported, one_line, report};
use crate::replay::{Audit, Replay, Summary};
use crate::roster::Name;
use crate::sim::{State, Ticks, Track};
use crate::trial::{Clock, Fingerprint, Medal};

#[derive(clap::Args)]
pub struct Args {
    /// Replay files, or links
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// A file, and what is in it.
#[derive(Serialize)]
pub struct Verified {
    file: String,
    #[serde(flatten)]
    outcome: ReplayResult,
}

/// What a replay's inputs give, and how it was made.
#[derive(Serialize)]
pub struct ReplayResult {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    times: Option<Times>,
    #[serde(flatten)]
    audit: Audit,
    superhuman: bool,
}

/// A run of a time trial, in ticks on its clock.
#[derive(Serialize)]
struct Times {
    trial: Track,
    title: String,
    runner: Option<Name>,
    date: Option<String>,
    /// Whether its inputs are those of a ghost that comes with the game, or nearly.
    copies_author: bool,
    time_ticks: Option<u16>,
    split_ticks: Vec<u16>,
    /// The run's medal. Only a standard run earns one.
    medal: Option<Medal>,
}

impl Verified {
    /// `end` is the state that playing `replay` gave.
    pub fn new(path: &Path, replay: &Replay, end: &State) -> Self {
        Self {
            file: name_of(path),
            outcome: ReplayResult::new(replay, end),
        }
    }
}

impl ReplayResult {
    /// `end` is the state that playing `replay` gave.
    pub fn new(replay: &Replay, end: &State) -> Self {
        let (run, audit) = (end.run(replay.setup()), Audit::of(replay));
        let times = run.map(|run| Times {
            trial: run.trial().clone(),
            title: run.trial().title().into(),
            runner: replay.runner(),
            date: replay.day().map(|day| day.to_string()),
            copies_author: Fingerprint::of(replay).is_like_an_authors(),
            time_ticks: run.time().map(|time| time.0),
            split_ticks: run.splits().iter().map(|split| split.0).collect(),
            medal: (run.time().filter(|_| audit.standard))
                .and_then(|time| Medal::earned(run.trial(), time)),
        });
        Self {
            summary: Summary::of(end),
            times,
            superhuman: audit.is_superhuman(),
            audit,
        }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", one_line(&self.file), self.outcome)
    }
}

impl fmt::Display for ReplayResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(times) = &self.times else {
            return write!(f, "{}\n{}", self.summary, self.audit);
        };
        let clock = |&ticks: &u16| Clock(Ticks(ticks)).to_string();
        match times.time_ticks {
            Some(ticks) => write!(f, "{} in {} ({ticks} ticks)", times.trial, clock(&ticks))?,
            None => write!(f, "{} (unfinished)", times.trial)?,
        }
        times.medal.map_or(Ok(()), |medal| write!(f, ", {medal}"))?;
        writeln!(f, ", hash {}", self.summary.hash)?;
        if let Some(runner) = &times.runner {
            let date = times.date.as_ref().map(|date| format!(" on {date}"));
            writeln!(f, "  Run by {runner}{}", date.unwrap_or_default())?;
        }
        if times.copies_author {
            writeln!(
                f,
                "  FLAGGED: its inputs are those of the author's ghost, or nearly"
            )?;
        }
        if !times.split_ticks.is_empty() {
            let splits = Vec::from_iter(times.split_ticks.iter().map(clock));
            writeln!(f, "  Splits: {}", splits.join(", "))?;
        }
        self.audit.fmt(f)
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
    let end = (replay.verify()).with_context(|| name_of(path))?;
    (replay.signers()).with_context(|| name_of(path))?;
    Ok(Verified::new(path, &replay, &end))
}
