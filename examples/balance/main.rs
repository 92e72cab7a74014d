//! Measures the game's balance over seeded bot matches. `tools/balance` runs this.

mod search;
mod series;
mod table;
mod tune;

use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use dragback::bot::{AfterTouch, Strategy, Trick};
use dragback::sim::{Character, Level, Mode, Options, Ticks};

use search::Objective;
use series::{Fixture, Format, NORMAL, Series, percent};
use table::{Table, Target};

const EASY: Strategy = Strategy::Level(Level::Easy);
const HARD: Strategy = Strategy::Level(Level::Hard);

/// Prints the balance table, and fails if a measure misses its target.
#[derive(Parser)]
#[command(name = "tools/balance", subcommand_precedence_over_arg = true)]
struct Args {
    /// The parts of the table to measure [default: all]
    parts: Vec<Part>,
    /// Matches a row; the rows about fairness play five times as many
    #[arg(long, global = true, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    /// The first seed of each row
    #[arg(long, global = true, default_value_t = 0)]
    seed: u32,
    /// Only this team size, where a row is for every size
    #[arg(long, global = true, value_parser = clap::value_parser!(u8).range(1..=5))]
    size: Option<u8>,
    /// Only this mode, likewise
    #[arg(long, global = true)]
    mode: Option<Mode>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Search for cheap tricks, at every size and in both modes
    Search {
        /// What to search for [default: all]
        objectives: Vec<Objective>,
        /// Multiplies the length of the search
        #[arg(long, default_value_t = 1.0)]
        effort: f64,
    },
    /// Tune a level's numbers by self-play over --matches short matches, and print them
    Tune {
        /// easy, normal, hard or expert
        level: Level,
        /// Play each nudged team against this level's bots, and not against each other
        #[arg(long, value_name = "LEVEL")]
        against: Option<Level>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Goals a match at each size, in both modes
    Goals,
    /// Passes, saves, kinds of goal, knockouts, golden goal and the two sides
    Play,
    /// Passing against dribbling, the levels, and button mashing
    Skill,
    /// Each character against a mixed team
    Characters,
    /// Cheap tricks against hard bots
    Tricks,
    /// A scripted newcomer on a keyboard
    Newcomer,
    /// Expert bots against hard ones
    Expert,
}

impl Args {
    fn formats(&self) -> Vec<Format> {
        let is_wanted = |format: &Format| {
            self.size.is_none_or(|size| size == format.size)
                && self.mode.is_none_or(|mode| mode == format.mode)
        };
        Format::ALL.into_iter().filter(is_wanted).collect()
    }

    fn play(&self, fixture: Fixture, times: u64) -> Series {
        let first = u64::from(self.seed);
        fixture.play(first..first + u64::from(self.matches) * times)
    }

    fn contest(&self, table: &mut Table, measure: &str, teams: [Strategy; 2], target: Target) {
        let series = self.play(Fixture::between(teams[0], teams[1]), 1);
        table.row(measure, series.matches, series.win_percent(), "%", target);
    }
}

fn main() -> ExitCode {
    let args = Args::parse();
    let (seed, matches) = (args.seed.into(), args.matches.into());
    if let Some(Command::Tune { level, against }) = args.command {
        // A 1v1 has numbers of its own.
        let mut formats = args.formats();
        formats.retain(|format| format.size > 1 || args.size.is_some());
        tune::run(level, against, &formats, matches, seed);
        return ExitCode::SUCCESS;
    }
    let mut table = Table::begin();
    if let Some(Command::Search { objectives, effort }) = &args.command {
        for &objective in or_all(objectives) {
            search::run(
                objective,
                &args.formats(),
                *effort,
                (seed, matches),
                &mut table,
            );
        }
    } else {
        or_all(&args.parts)
            .iter()
            .for_each(|&part| measure(part, &args, &mut table));
    }
    if table.misses > 0 {
        eprintln!(
            "error: {} of the measures missed their targets",
            table.misses
        );
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn or_all<T: ValueEnum>(chosen: &[T]) -> &[T] {
    if chosen.is_empty() {
        T::value_variants()
    } else {
        chosen
    }
}

fn measure(part: Part, args: &Args, table: &mut Table) {
    match part {
        Part::Goals => goals(args, table),
        Part::Play => play(args, table),
        Part::Skill => skill(args, table),
        Part::Characters => characters(args, table),
        Part::Tricks => tricks(args, table),
        Part::Newcomer => newcomer(args, table),
        Part::Expert => expert(args, table),
    }
}

fn goals(args: &Args, table: &mut Table) {
    for mode in Mode::ALL {
        for size in [1, 3, 5] {
            let mut fixture = Fixture::between(NORMAL, NORMAL);
            (fixture.options.mode, fixture.options.size) = (mode, size);
            let series = args.play(fixture, 1);
            let measure = format!("Goals a match, {size}v{size} {mode}");
            table.row(
                &measure,
                series.matches,
                series.per_match(series.goals()),
                "",
                Target::Between(3.0, 8.0),
            );
        }
    }
}

fn play(args: &Args, table: &mut Table) {
    let series = args.play(Fixture::between(NORMAL, NORMAL), 5);
    let (matches, total) = (series.matches, series.stats.total());
    let mut share = |measure: &str, part, whole, target| {
        table.row(measure, matches, percent(part, whole), "%", target)
    };
    share(
        "Passes that reach a team-mate",
        total.passes_completed,
        total.passes,
        Target::Between(60.0, 85.0),
    );
    share(
        "Shots on target that are saved",
        total.saves,
        total.shots_on_target,
        Target::Between(40.0, 75.0),
    );
    for (style, &count) in series.stats.goal_styles() {
        share(
            &format!("Goals of the kind \"{style}\""),
            count,
            series.goals(),
            Target::Under(50.0),
        );
    }
    share(
        "Home wins",
        series.home_wins,
        matches,
        Target::Between(45.0, 55.0),
    );

    let mut average =
        |measure, count, target| table.row(measure, matches, series.per_match(count), "", target);
    average(
        "Knockouts a match",
        total.knockouts,
        Target::Between(2.0, 10.0),
    );
    average("Passes a match", total.passes, Target::None);
    average("Shots a match", total.shots, Target::None);
    average("Tackles a match", total.tackles, Target::None);
    average("Hits a match", total.hits, Target::None);
    average("Fouls a match", series.fouls, Target::None);

    table.row(
        "Longest that a loose ball lay still",
        matches,
        series.longest_still_seconds,
        " s",
        Target::AtMost(5.0),
    );
    let golden = &series.golden_goal_seconds;
    if let Some(longest) = golden.iter().copied().reduce(f64::max) {
        let (drawn, quick) = (
            golden.len() as u64,
            golden.iter().filter(|&&seconds| seconds <= 120.0).count(),
        );
        table.row(
            "Golden goals within 2 minutes",
            drawn,
            percent(quick as u64, drawn),
            "%",
            Target::AtLeast(99.0),
        );
        table.row("Longest golden goal", drawn, longest, " s", Target::None);
    }
}

fn skill(args: &Args, table: &mut Table) {
    args.contest(
        table,
        "Passing beats dribbling only",
        [NORMAL, Strategy::Dribbler],
        Target::AtLeast(70.0),
    );
    args.contest(
        table,
        "Normal beats easy",
        [NORMAL, EASY],
        Target::AtLeast(80.0),
    );
    args.contest(
        table,
        "Hard beats normal",
        [HARD, NORMAL],
        Target::AtLeast(80.0),
    );
    args.contest(
        table,
        "Normal beats chasing and mashing",
        [NORMAL, Strategy::Masher],
        Target::AtLeast(95.0),
    );
}

fn characters(args: &Args, table: &mut Table) {
    for character in Character::ALL {
        let series = args.play(
            Fixture {
                character: Some(character),
                ..Fixture::between(NORMAL, NORMAL)
            },
            5,
        );
        let measure = format!("Five {character}s beat a mixed team");
        table.row(
            &measure,
            series.matches,
            series.win_percent(),
            "%",
            Target::Between(42.0, 58.0),
        );
    }
}

fn tricks(args: &Args, table: &mut Table) {
    let shot = |metres, ticks, touch| Trick::FixedShot {
        metres,
        charge: Ticks(ticks),
        touch,
    };
    for (name, trick) in [
        ("Shooting from kick-off", Trick::KickOffShot),
        (
            "One fixed shot: a tap from 9 m",
            shot(9, 3, AfterTouch::Straight),
        ),
        ("One fixed shot: a half charge from 12 m", Trick::FIXED_SHOT),
        (
            "One fixed shot: a full charge from 18 m",
            shot(18, 58, AfterTouch::Straight),
        ),
        (
            "One fixed shot: a curler from 15 m",
            shot(15, 15, AfterTouch::Curl),
        ),
        (
            "One fixed shot: a lob from 14 m",
            shot(14, 3, AfterTouch::Lift),
        ),
        ("Hiding in a corner when ahead", Trick::HideInCorner),
        ("Chaining dragbacks", Trick::ChainDragbacks),
        ("Standing on the keeper", Trick::StandOnKeeper),
        ("Punching at the respawn point", Trick::CampRespawn),
    ] {
        let measure = format!("{name} beats hard bots");
        args.contest(
            table,
            &measure,
            [Strategy::Trick(trick), HARD],
            Target::AtMost(50.0),
        );
    }
}

fn newcomer(args: &Args, table: &mut Table) {
    let among = |level, format: Format| {
        let mut fixture = Fixture::between(Strategy::Newcomer, Strategy::Level(level));
        fixture.options = Options {
            bots: level,
            ..format.options()
        };
        args.play(fixture, 1)
    };
    for format in args.formats() {
        let series = among(Level::Easy, format);
        let measure = format!("A newcomer among easy bots wins, {format}");
        table.row(
            &measure,
            series.matches,
            series.win_percent(),
            "%",
            Target::Between(60.0, 80.0),
        );
    }
    for level in [Level::Easy, Level::Normal] {
        let series = among(
            level,
            Format {
                size: 5,
                mode: Mode::Brawl,
            },
        );
        let mut row = |what, value, unit| {
            let measure = format!("A newcomer among {level} bots: {what}");
            table.row(&measure, series.matches, value, unit, Target::None);
        };
        row("goals a match", series.per_match(series.leader_goals), "");
        row(
            "matches with a goal",
            percent(series.leader_scored_in, series.matches),
            "%",
        );
        row("wins", series.win_percent(), "%");
    }
}

fn expert(args: &Args, table: &mut Table) {
    for format in args.formats() {
        let mut fixture = Fixture::between(Strategy::Level(Level::Expert), HARD);
        fixture.options = format.options();
        let (series, measure) = (
            args.play(fixture, 1),
            format!("Expert beats hard, {format}"),
        );
        table.row(
            &measure,
            series.matches,
            series.win_percent(),
            "%",
            Target::AtLeast(90.0),
        );
    }
}
