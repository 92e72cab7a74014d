//! Flags that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::value_parser;

use super::output::tell;
use crate::net::RoomSettings;
use crate::replay::{MAX_TUNING_BYTES, Recorder, Replay, read_tuning};
use crate::sim::{Level, Mode, Options, Tuning};
use crate::store;

/// The match to play.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "The match")]
pub struct MatchArgs {
    /// Players a side
    #[arg(long, value_name = "N", default_value_t = Options::default().size)]
    #[arg(value_parser = value_parser!(u8).range(1..=5))]
    size: u8,
    /// The length of normal time
    #[arg(long, value_name = "N", default_value_t = Options::default().seconds)]
    #[arg(value_parser = value_parser!(u16).range(1..=3600))]
    seconds: u16,
    /// The longest golden goal, in seconds; 0 lets a draw stand [default: an hour]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(0..=3600))]
    overtime: Option<u16>,
    /// End the match when a team has this many goals
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    goal_limit: Option<u8>,
    /// brawl, or classic for no punches, skills or pickups
    #[arg(long, default_value_t)]
    mode: Mode,
    /// easy, normal, hard or expert
    #[arg(long, value_name = "LEVEL", default_value_t)]
    bots: Level,
    /// Picks the kick-off, the pickups and the bots' whims
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Change the rules' numbers, as `dragback tuning` prints them. Not for quick or public matches
    #[arg(long, value_name = "FILE")]
    pub tuning: Option<PathBuf>,
}

impl MatchArgs {
    /// A room for this match, with a seed of its own unless one was given.
    pub fn settings(&self) -> anyhow::Result<RoomSettings> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        Ok(RoomSettings {
            tuning: open_tuning(self.tuning.as_deref())?,
            ..RoomSettings::new(self.options(), seed)
        })
    }

    /// The same, for a command whose runs repeat: the seed is 0 unless one was given.
    pub fn repeatable_settings(&self) -> anyhow::Result<RoomSettings> {
        let seed = self.seed.unwrap_or(0);
        self.settings()
            .map(|settings| RoomSettings { seed, ..settings })
    }

    pub fn options(&self) -> Options {
        Options {
            size: self.size,
            seconds: self.seconds,
            overtime_seconds: self.overtime,
            goal_limit: self.goal_limit,
            mode: self.mode,
            bots: self.bots,
        }
    }
}

/// Refuses a mix of flags that makes no sense, as bad usage.
#[cfg(any(feature = "game", feature = "server"))]
pub fn require(holds: bool, otherwise: impl std::fmt::Display) -> anyhow::Result<()> {
    let error = || {
        clap::Error::raw(
            clap::error::ErrorKind::ArgumentConflict,
            format!("{otherwise}\n"),
        )
        .into()
    };
    holds.then_some(()).ok_or_else(error)
}

/// Reads the replay that an argument names.
pub fn open_replay(path: &Path) -> anyhow::Result<Replay> {
    Replay::open(path).with_context(|| path.display().to_string())
}

/// Reads the tuning file that an argument names. With none, the tuning is the standard one.
pub fn open_tuning(path: Option<&Path>) -> anyhow::Result<Tuning> {
    let Some(path) = path else {
        return Ok(Tuning::default());
    };
    let name = || path.display().to_string();
    let bytes = store::read(path, MAX_TUNING_BYTES + 1).with_context(name)?;
    read_tuning(&bytes).with_context(name)
}

/// Writes a finished replay where `--record` says, and returns where it went.
pub fn save_replay(path: &Path, replay: &Replay) -> anyhow::Result<PathBuf> {
    let cannot = || format!("cannot record to {}", path.display());
    let (mut recorder, clash) = Recorder::at(path).with_context(cannot)?;
    clash.inspect(|clash| tell(clash));
    recorder.append(replay).with_context(cannot)?;
    Ok(recorder.path().into())
}
