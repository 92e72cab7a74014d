//! What a sync-test prints for each match, and the replay that it leaves for a mismatch.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, bail};
use serde::Serialize;

use super::Args;
use crate::cli::Globals;
use crate::cli::match_result::MatchResult;
use crate::cli::output::{Output, one_line};
use crate::replay::{Recorder, Replay};
use crate::sim::{Setup, Tick};
use crate::synctest::{Bug, Examiner, Mismatch, shrink};

/// How one match's test ended.
pub struct Finding {
    outcome: MatchResult,
    seed: u64,
    /// The first mismatch, with the inputs that led to it, and fewer that do too.
    mismatch: Option<(Mismatch, Replay, Option<Replay>)>,
}

impl Finding {
    /// For a match that has ended, or has failed the test.
    pub fn new(outcome: MatchResult, examiner: &Examiner, setup: &Setup) -> Self {
        let explain = |mismatch| {
            let replay = examiner.replay(setup);
            let shorter = shrink(examiner, setup).filter(|it| it.end() < replay.end());
            (mismatch, replay, shorter)
        };
        Self {
            outcome,
            seed: setup.seed,
            mismatch: examiner.mismatch().map(explain),
        }
    }

    pub fn is_clean(&self) -> bool {
        self.mismatch.is_none()
    }

    pub fn ticks(&self) -> Tick {
        self.outcome.summary.ticks
    }
}

#[derive(Serialize)]
struct SyncTestReport {
    #[serde(flatten)]
    outcome: MatchResult,
    seed: u64,
    mismatch: Option<Explanation>,
}

#[derive(Serialize)]
struct Explanation {
    #[serde(flatten)]
    mismatch: Mismatch,
    /// None if it could not be written.
    replay: Option<String>,
    /// The arguments that show the mismatch again.
    reproduce: Option<Vec<String>>,
    shrunk: Option<Shrunk>,
}

/// A shorter replay that fails in the same phase and first field.
#[derive(Serialize)]
struct Shrunk {
    ticks: Tick,
    replay: String,
}

impl fmt::Display for SyncTestReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(explanation) = &self.mismatch else {
            return write!(f, "Seed {}: {}, no mismatch", self.seed, self.outcome);
        };
        write!(f, "Seed {}: {}", self.seed, explanation.mismatch)?;
        let Some(arguments) = &explanation.reproduce else {
            return Ok(());
        };
        let line = shlex::try_join(arguments.iter().map(String::as_str)).map_err(|_| fmt::Error)?;
        write!(f, "\nTo see it again: dragback {}", one_line(line))?;
        explanation
            .shrunk
            .as_ref()
            .map_or(Ok(()), |Shrunk { ticks, replay }| {
                write!(
                    f,
                    "\nIt also shows in {ticks} ticks, with --replay {}",
                    one_line(replay)
                )
            })
    }
}

pub struct Reporter {
    output: Output,
    folder: PathBuf,
    check_distance: u8,
    bug: Option<Bug>,
}

impl Reporter {
    pub fn new(args: &Args, globals: &Globals) -> anyhow::Result<Self> {
        Ok(Self {
            output: globals.output(),
            folder: globals.data_dir()?.join("desyncs"),
            check_distance: args.check_distance,
            bug: args.inject,
        })
    }

    /// Prints `finding`. A mismatch is then an error.
    pub fn tell(&self, finding: Finding) -> anyhow::Result<()> {
        let mut report = SyncTestReport {
            outcome: finding.outcome,
            seed: finding.seed,
            mismatch: None,
        };
        let Some((mismatch, replay, shorter)) = finding.mismatch else {
            return Ok(self.output.result(&report)?);
        };
        let failure = format!("sync-test failed at tick {}", mismatch.tick);
        let save = |replay| Recorder::in_folder(&self.folder).and_then(|file| file.finish(replay));
        let saved = save(&replay);
        let shrunk = shorter.as_ref().and_then(|it| {
            let (ticks, replay) = (it.end(), save(it).ok()?.display().to_string());
            Some(Shrunk { ticks, replay })
        });
        let path = saved.as_ref().ok().map(|path| path.display().to_string());
        report.mismatch = Some(Explanation {
            reproduce: path.as_ref().map(|path| self.arguments(path, &mismatch)),
            replay: path,
            shrunk,
            mismatch,
        });
        // The exit status reports the failure even if this cannot be printed.
        _ = self.output.result(&report);
        let folder = self.folder.display();
        saved.with_context(|| {
            format!("{failure}, and its replay could not be written in {folder}")
        })?;
        bail!(failure)
    }

    fn arguments(&self, replay: &str, mismatch: &Mismatch) -> Vec<String> {
        let distance = self.check_distance.to_string();
        let mut words = vec!["synctest", "--headless", "--replay", replay];
        words.extend(["--check-distance", &distance]);
        words.extend(mismatch.is_about_bots().then_some("--live-bots"));
        words.extend(self.bug.iter().flat_map(|bug| ["--inject", bug.name()]));
        words.into_iter().map(String::from).collect()
    }
}
