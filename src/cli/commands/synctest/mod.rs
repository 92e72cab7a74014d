//! `dragback synctest`

#[cfg(feature = "game")]
mod driven;
mod plain;
mod report;
mod subject;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

use crate::cli::args::{MatchArgs, name_of, open_replay};
use crate::cli::output::tell;
use crate::cli::{Globals, series};
use crate::net::RoomSettings;
use crate::synctest::{Bug, Examiner};
use report::{Finding, Reporter};
use subject::{Buttons, Subject};

#[derive(clap::Args)]
pub struct Args {
    /// How many ticks to roll back and play again on every tick
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = value_parser!(u8).range(2..=32))]
    check_distance: u8,
    /// Test N matches with no window, with seeds counting up from --seed, or from 0
    #[arg(long, visible_alias = "seeds", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(conflicts_with = "replay")]
    #[cfg_attr(feature = "game", arg(conflicts_with_all = ["players", "name", "record", "trace", "bot_command"]))]
    matches: Option<u32>,
    /// Who presses the buttons [default: you, or with no window an autopilot, among bots]
    #[arg(
        long,
        value_name = "WHO",
        ignore_case = true,
        conflicts_with = "replay"
    )]
    #[cfg_attr(feature = "game", arg(conflicts_with_all = ["players", "bot_command"]))]
    buttons: Option<Buttons>,
    /// Play this replay's match and inputs
    #[arg(long, value_name = "FILE", conflicts_with = "MatchArgs")]
    #[cfg_attr(feature = "game", arg(conflicts_with_all = ["players", "bot_command"]))]
    replay: Option<PathBuf>,
    /// Let the replay's bots decide again, in place of pressing what they pressed
    #[arg(long, requires = "replay")]
    live_bots: bool,
    /// Plant a bug, to see what it looks like
    #[arg(long, value_name = "BUG", value_parser = bugs(), ignore_case = true)]
    inject: Option<Bug>,
    #[command(flatten)]
    game: MatchArgs,
    /// Use a plain ggrs session, with no window and no Bevy, as a build without `game` always does
    #[cfg(feature = "game")]
    #[arg(long, conflicts_with_all = ["players", "name", "record", "trace", "bot_command"])]
    plain: bool,
    #[cfg(feature = "game")]
    #[command(flatten)]
    machine: crate::cli::launch::MachineArgs,
    /// No window, which this build could not open
    #[cfg(not(feature = "game"))]
    #[arg(long)]
    headless: bool,
}

fn bugs() -> impl TypedValueParser<Value = Bug> {
    PossibleValuesParser::new(Bug::ALL.map(Bug::name)).try_map(|name| name.parse())
}

impl Args {
    fn examiner(&self) -> Examiner {
        Examiner::new(self.check_distance, self.inject)
    }

    fn subject(&self) -> anyhow::Result<Subject> {
        let Some(path) = &self.replay else {
            return Ok(Subject::Match(self.game.settings()?, self.buttons));
        };
        let (replay, name) = (open_replay(path)?, name_of(path));
        anyhow::ensure!(
            !replay.is_excerpt(),
            "{name}: an excerpt does not start from the kick-off"
        );
        // A replay that fails to verify is tested anyway, because it may show the bug that is being
        // hunted.
        if let Err(error) = replay.verify() {
            tell(format_args!("{name}: {error}; testing its inputs"));
        }
        Ok(Subject::Replay(replay, self.live_bots))
    }

    fn test(&self, subject: Subject) -> anyhow::Result<Finding> {
        #[cfg(feature = "game")]
        if !self.plain {
            return driven::test(subject, self.examiner());
        }
        plain::test(subject, self.examiner())
    }
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let reporter = Reporter::new(args, globals)?;
    match args.matches {
        Some(matches) => run_series(args, matches, reporter),
        #[cfg(feature = "game")]
        None if !args.plain => driven::run(
            (args.subject()?, args.examiner()),
            (&args.machine, globals),
            reporter,
        ),
        #[cfg(not(feature = "game"))]
        None if !args.headless => {
            Err(crate::cli::lacking::feature("game", "a sync-test without --headless").into())
        }
        None => reporter.tell(args.test(args.subject()?)?),
    }
}

fn run_series(args: &Args, matches: u32, reporter: Reporter) -> anyhow::Result<()> {
    let first = args.game.repeatable_settings()?;
    let test = |number: u32| {
        let settings = RoomSettings {
            seed: first.seed.wrapping_add(number.into()),
            ..first.clone()
        };
        args.test(Subject::Match(settings, args.buttons))
    };
    let has_failed =
        |tested: &anyhow::Result<Finding>| !tested.as_ref().is_ok_and(Finding::is_clean);
    let mut ticks = 0;
    series::play(matches, test, has_failed, |finding| {
        let finding = finding?;
        ticks += u64::from(finding.ticks().0);
        reporter.tell(finding)
    })?;
    tell(format_args!("No mismatch in {ticks} ticks."));
    Ok(())
}
