//! `dragback trial`

use std::fmt;
#[cfg(feature = "game")]
use std::path::PathBuf;

use serde::Serialize;

use crate::cli::Globals;
use crate::cli::output::tell;
use crate::sim::{Rules, Ticks, Trial};
use crate::trial::{Clock, Medal, Records, RunResult};

#[derive(clap::Args)]
pub struct Args {
    /// The trial to run [default: the one that --ghost ran, or a menu of them]
    #[arg(value_name = "NAME")]
    trial: Option<Trial>,
    /// Name the trials, with your bests and the medals' times
    #[arg(long, conflicts_with = "splits")]
    list: bool,
    /// Write your best run and best segments of NAME as LiveSplit splits
    #[arg(long, requires = "trial")]
    splits: bool,
    /// Race this replay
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
    name: Trial,
    title: &'static str,
    best_ticks: Option<u16>,
    sum_of_best_ticks: Option<u16>,
    medal: Option<Medal>,
    /// Bronze, silver and gold.
    medal_ticks: [u16; 3],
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
        write!(f, "{:9} {:16}", self.name, self.title)?;
        for (medal, ticks) in Medal::ALL.into_iter().zip(self.medal_ticks).rev() {
            write!(f, " {medal} {:>7} ", Clock(Ticks(ticks)))?;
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
    let records = |trial| -> anyhow::Result<_> {
        let records = Records::open(&globals.data_dir()?, trial);
        (records.skipped().iter()).for_each(|it| tell(format_args!("not a record: {it}")));
        Ok(records)
    };
    if let Some(trial) = args.trial.filter(|_| args.splits) {
        let runner = args.name.as_ref().map(ToString::to_string);
        let splits = records(trial)?.bests().to_lss(runner.as_deref());
        return Ok(crate::cli::output::print(splits)?);
    } else if !args.list {
        return play(args, globals);
    }
    for trial in Trial::ALL
        .into_iter()
        .filter(|&it| args.trial.is_none_or(|name| name == it))
    {
        let records = records(trial)?;
        let (bests, outdated) = (records.bests(), records.outdated_bests());
        globals.output().result(&Listed {
            name: trial,
            title: trial.title(),
            best_ticks: bests.time().map(|time| time.0),
            sum_of_best_ticks: bests.sum_of_best().map(|time| time.0),
            medal: records.medal(),
            medal_ticks: Medal::ALL.map(|medal| medal.time(trial).0),
            outdated_bests: outdated.into_iter().filter_map(OutdatedBest::of).collect(),
        })?;
    }
    Ok(())
}

#[cfg(not(feature = "game"))]
fn play(_: &Args, _: &Globals) -> anyhow::Result<()> {
    anyhow::bail!("this build has no window, so it can only list trials and write their splits")
}

#[cfg(feature = "game")]
fn play(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    use anyhow::Context;
    use bevy::prelude::{Last, MessageReader};

    use crate::cli::commands::replay::verify::ReplayResult;
    use crate::cli::launch::{Launch, MachineArgs};
    use crate::trial::{Ghost, RunError};
    use crate::ui::{Finished, TrialTuning, offer_trials, start_trial};

    let read = |path: &PathBuf| {
        let ghost = Ghost::new(crate::cli::args::open_replay(path)?);
        let ghost = ghost.and_then(|ghost| match (ghost.result().trial(), args.trial) {
            (found, Some(wanted)) if found != wanted => Err(RunError::OtherTrial { found, wanted }),
            _ => Ok(ghost),
        });
        ghost.with_context(|| path.display().to_string())
    };
    let rival = args.ghost.as_ref().map(read).transpose()?;
    let tuning = crate::cli::args::open_tuning(args.tuning.as_deref())?;
    let mut launch = Launch::new(&MachineArgs::recording(args.record.clone()), globals)?;
    let world = launch.app.world_mut();
    world.insert_resource(TrialTuning(tuning));
    offer_trials(world);
    if let Some(trial) = args.trial.or(rival.as_ref().map(|it| it.result().trial())) {
        start_trial(world, trial, args.name.clone(), rival);
    }
    let output = globals.output();
    let print = move |mut finished: MessageReader<Finished>| {
        for Finished(replay) in finished.read() {
            // The player can keep running even if the result cannot be printed.
            _ = (replay.verify()).map(|end| output.result(&ReplayResult::new(replay, &end)));
        }
    };
    launch.app.add_systems(Last, print);
    launch.run()
}
