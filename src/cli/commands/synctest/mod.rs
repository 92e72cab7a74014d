//! `dragback synctest`

mod report;
mod subject;

use std::path::PathBuf;
use std::sync::mpsc;

use bevy::prelude::*;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

use crate::cli::args::{MatchArgs, open_replay};
use crate::cli::launch::{Launch, MachineArgs};
use crate::cli::output::tell;
use crate::cli::{Globals, series};
use crate::drive::{Bug, Pilot, SyncTest, headless_app, is_real_match, quit, start_alone};
use crate::net::{PlayerChoice, RoomSettings};
use crate::sim::Level;
use report::{Finding, Reporter};
use subject::{Buttons, Subject};

#[derive(clap::Args)]
pub struct Args {
    /// How many ticks to roll back and play again on every tick
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = value_parser!(u8).range(2..=32))]
    check_distance: u8,
    /// Test N matches with no window, with seeds counting up from --seed, or from 0
    #[arg(long, visible_alias = "seeds", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = ["replay", "players", "name", "record", "trace"])]
    matches: Option<u32>,
    /// Who presses the buttons [default: you, or with no window an autopilot, among bots]
    #[arg(long, value_name = "WHO", ignore_case = true, conflicts_with_all = ["replay", "players"])]
    buttons: Option<Buttons>,
    /// Play this replay's match and inputs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["MatchArgs", "players"])]
    replay: Option<PathBuf>,
    /// Let the replay's bots decide again, in place of pressing what they pressed
    #[arg(long, requires = "replay")]
    live_bots: bool,
    /// Plant a bug, to see what it looks like
    #[arg(long, value_name = "BUG", value_parser = bugs(), ignore_case = true)]
    inject: Option<Bug>,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

fn bugs() -> impl TypedValueParser<Value = Bug> {
    PossibleValuesParser::new(Bug::ALL.map(Bug::name)).try_map(|name| name.parse())
}

impl Args {
    fn test(&self) -> SyncTest {
        SyncTest::new(self.check_distance, self.inject)
    }
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let reporter = Reporter::new(args, globals)?;
    match args.matches {
        Some(matches) => run_series(args, matches, reporter),
        None => run_one(args, globals, reporter),
    }
}

fn run_one(args: &Args, globals: &Globals, reporter: Reporter) -> anyhow::Result<()> {
    let subject = match &args.replay {
        Some(path) => {
            let replay = open_replay(path)?;
            // A replay that fails to verify is tested anyway, because it may show the bug that is
            // being hunted.
            if let Err(error) = replay.verify() {
                tell(format_args!(
                    "{}: {error}; testing its inputs",
                    path.display()
                ));
            }
            Subject::Replay(replay, args.live_bots)
        }
        None => {
            let settings = args.game.settings()?;
            args.machine.fit_into(&settings)?;
            Subject::Match(settings, args.buttons)
        }
    };
    let mut launch = Launch::new(&args.machine, globals)?.without_summaries();
    let choices = launch.choices(&args.machine);
    let node = subject.install(&mut launch.app, choices)?;

    let (sender, verdicts) = mpsc::channel();
    let report = move |world: &mut World, mut had_ended: Local<bool>| {
        let finding = Finding::of(world);
        let is_news = !std::mem::replace(&mut *had_ended, finding.is_some());
        if let Some(Err(failure)) = finding.filter(|_| is_news).map(|it| reporter.tell(it)) {
            _ = sender.send(failure);
            quit(world);
        }
    };
    launch
        .app
        .insert_resource(args.test())
        .add_systems(PostUpdate, report.run_if(is_real_match));
    launch.run_alone(node)?;
    verdicts.try_recv().map_or(Ok(()), Err)
}

fn run_series(args: &Args, matches: u32, reporter: Reporter) -> anyhow::Result<()> {
    let first = args.game.repeatable_settings()?;
    let test = |number: u32| {
        let settings = RoomSettings {
            seed: first.seed.wrapping_add(number.into()),
            ..first.clone()
        };
        let mut app = headless_app();
        app.insert_resource(args.test())
            .insert_resource(Pilot::autopilot(Level::Normal));
        let node = Subject::Match(settings, args.buttons)
            .install(&mut app, vec![PlayerChoice::default()])?;
        start_alone(app.world_mut(), node);
        loop {
            app.update();
            if let Some(finding) = Finding::of(app.world()) {
                return anyhow::Ok(finding);
            }
        }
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
