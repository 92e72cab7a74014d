//! Flags that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::value_parser;

use super::output::tell;
use crate::net::RoomSettings;
use crate::replay::{Day, Link, MAX_TUNING_BYTES, Recorder, Replay, read_tuning};
use crate::sim::{Level, Mode, Options, Tick, Track, Trial, Tuning};
use crate::store;
use crate::trial::{Ghost, daily};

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

/// The link that an argument is, unless it is a file's name.
pub fn link_in(argument: &Path) -> Option<&str> {
    (argument.to_str()).filter(|text| Link::is_in(text) && !argument.exists())
}

/// What to call the file or the link that an argument gives.
pub fn name_of(argument: &Path) -> String {
    link_in(argument).map_or(argument.display().to_string(), |_| "the link".into())
}

/// Reads the replay that an argument names, or that it is a link to.
pub fn open_replay(argument: &Path) -> anyhow::Result<Replay> {
    match link_in(argument) {
        Some(link) => Ok(Link::read(link)?.play()?),
        None => Replay::open(argument).with_context(|| name_of(argument)),
    }
}

/// Reads and times the run that an argument gives.
pub fn open_run(argument: &Path) -> anyhow::Result<Ghost> {
    Ghost::new(open_replay(argument)?).with_context(|| name_of(argument))
}

/// A part of a replay.
#[derive(clap::Args)]
pub struct StretchArgs {
    /// The first tick [default: the start]
    #[arg(long, value_name = "TICK")]
    from: Option<u32>,
    /// The last tick [default: the end]
    #[arg(long, value_name = "TICK")]
    to: Option<u32>,
}

impl StretchArgs {
    /// Its two ends, within `replay`.
    pub fn of(&self, replay: &Replay) -> anyhow::Result<[Tick; 2]> {
        let (start, end) = (replay.start(), replay.end());
        let from = self.from.map_or(start, Tick).max(start);
        let to = self.to.map_or(end, Tick).min(end);
        anyhow::ensure!(
            from < to,
            "nothing is left to show: the replay runs from tick {start} to {end}"
        );
        Ok([from, to])
    }
}

/// Reads the name of one of the game's trials, or of a course of the day.
pub fn read_track(name: &str) -> anyhow::Result<Track> {
    Ok(match name.trim().to_ascii_lowercase().as_str() {
        "daily" => daily(Day::today()),
        "free" => Track::free_play(),
        name => match name.strip_prefix("daily-") {
            Some(date) => daily(date.parse()?),
            None => (name.parse::<Trial>().map(Track::from))
                .map_err(|error| anyhow::anyhow!("{error}, daily, daily-DATE, free"))?,
        },
    })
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
