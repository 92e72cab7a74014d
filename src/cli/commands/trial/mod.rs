//! `dragback trial`

#[cfg(feature = "game")]
mod live_split;
#[cfg(feature = "game")]
mod play;

use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use crate::cli::Globals;
use crate::cli::args::read_track;
use crate::cli::output::tell;
use crate::sim::{Rules, Ticks, Track, Trial};
use crate::trial::{Clock, Medal, Records, RunResult, open_course};

#[derive(clap::Args)]
pub struct Args {
    /// A trial's name, `daily`, `daily-DATE` or `free` [default: what --ghost ran, or a menu]
    #[arg(value_name = "NAME", value_parser = read_track, group = "track")]
    trial: Option<Track>,
    /// Run the course in this file
    #[arg(long, value_name = "FILE", group = "track")]
    course: Option<PathBuf>,
    /// Drive LiveSplit, whose server is at this address
    #[cfg(feature = "game")]
    #[arg(long, value_name = "ADDR", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "127.0.0.1:16834", conflicts_with_all = ["list", "splits"])]
    livesplit: Option<String>,
    /// Name the trials, with your bests and the medals' times
    #[arg(long, conflicts_with = "splits")]
    list: bool,
    /// Write your best run and best segments of NAME as LiveSplit splits
    #[arg(long, requires = "track")]
    splits: bool,
    /// Race this replay, which is a file or a link
    #[cfg(feature = "game")]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["list", "splits"])]
    ghost: Option<PathBuf>,
    /// Change the rules' numbers, as `dragback tuning` prints them. No run then counts
    #[cfg(feature = "game")]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["list", "splits"])]
    tuning: Option<PathBuf>,
    /// The runner's name [default: the one in the settings]
    #[arg(long, value_name = "TEXT")]
    name: Option<crate::roster::Name>,
    /// Where each finished run goes [default: the replay folder]
    #[cfg(feature = "game")]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["list", "splits"])]
    record: Option<PathBuf>,
}

/// One trial, and how the player stands in it.
#[derive(Serialize)]
struct Listed {
    name: Track,
    title: String,
    best_ticks: Option<u16>,
    sum_of_best_ticks: Option<u16>,
    medal: Option<Medal>,
    /// Bronze, silver and gold.
    medal_ticks: Option<[Ticks; 3]>,
    author_ticks: Option<Ticks>,
    outdated_bests: Vec<OutdatedBest>,
}

/// A personal best under older rules, which no longer stands.
#[derive(Serialize)]
struct OutdatedBest {
    rules_version: Rules,
    best_ticks: u16,
    medal: Option<Medal>,
}

impl OutdatedBest {
    fn of(result: &RunResult) -> Option<Self> {
        Some(Self {
            rules_version: result.rules(),
            best_ticks: result.time()?.0,
            medal: result.medal(),
        })
    }
}

impl fmt::Display for OutdatedBest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rules, best) = (self.rules_version, Clock(Ticks(self.best_ticks)));
        write!(f, "under rules {rules}, {best}")?;
        self.medal.map_or(Ok(()), |medal| write!(f, ", {medal}"))
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:9} {:16}", self.name.name(), self.title)?;
        for (medal, ticks) in Medal::ALL
            .into_iter()
            .zip(self.medal_ticks.map_or(Vec::new(), Vec::from))
            .rev()
        {
            write!(f, " {medal} {:>7} ", Clock(ticks))?;
        }
        match (self.best_ticks.map(Ticks).map(Clock), self.medal) {
            (Some(best), Some(medal)) => write!(f, " your best {best}, {medal}"),
            (Some(best), None) => write!(f, " your best {best}"),
            (None, _) => write!(f, " no time yet"),
        }?;
        (self.outdated_bests.iter()).try_for_each(|best| write!(f, "; {best}"))
    }
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let read = |path: &PathBuf| open_course(path).with_context(|| path.display().to_string());
    let course = args.course.as_ref().map(read).transpose()?;
    let chosen = args.trial.clone().or(course.map(Track::from));
    let records = |track: &Track| -> anyhow::Result<_> {
        let records = Records::open(&globals.data_dir()?, track.clone());
        (records.skipped().iter()).for_each(|it| tell(format_args!("not a record: {it}")));
        Ok(records)
    };
    if let Some(track) = chosen.as_ref().filter(|_| args.splits) {
        let runner = args.name.as_ref().map(ToString::to_string);
        let splits = records(track)?.bests().to_lss(runner.as_deref());
        return Ok(crate::cli::output::print(splits)?);
    } else if !args.list {
        return cfg_select! {
            feature = "game" => play::run(args, chosen, globals),
            _ => Err(crate::cli::lacking::feature("game", "running a trial").into()),
        };
    }
    for trial in chosen.map_or(Trial::ALL.map(Track::from).into(), |it| vec![it]) {
        let records = records(&trial)?;
        let (bests, outdated) = (records.bests(), records.outdated_bests());
        globals.output().result(&Listed {
            name: trial.clone(),
            title: trial.title().into(),
            best_ticks: bests.time().map(|time| time.0),
            sum_of_best_ticks: bests.sum_of_best().map(|time| time.0),
            medal: records.medal(),
            medal_ticks: trial.medals(),
            author_ticks: trial.author(),
            outdated_bests: outdated.into_iter().filter_map(OutdatedBest::of).collect(),
        })?;
    }
    Ok(())
}
