//! `dragback sim`

use std::fmt;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::value_parser;

use crate::bot::{Bots, Strategy, play_out};
use crate::cli::args::{MatchArgs, save_replay};
use crate::cli::commands::replay::stats::{StatsReport, StatsTable};
use crate::cli::output::{Output, is_reader_gone, print};
use crate::cli::outside_bot::{BotCommand, OutsideBot, SILENCE};
use crate::cli::series;
use crate::net::RoomSettings;
use crate::replay::{Note, Replay, Stats, Summary};
use crate::sim::{Events, Row, Seat, Setup, State, step};

#[derive(clap::Args)]
pub struct Args {
    /// How many matches to play, with seeds counting up from --seed, or from 0
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    matches: u32,
    /// How Home plays [default: as --bots says]
    #[arg(long, value_name = "BOT", value_parser = strategies(), ignore_case = true)]
    home: Option<Strategy>,
    /// How Away plays, from the same choices
    #[arg(long, value_name = "BOT", value_parser = strategies(), ignore_case = true)]
    #[arg(hide_possible_values = true)]
    away: Option<Strategy>,
    /// Have this program play seat 0. It is started for each match
    #[arg(long, value_name = "PROGRAM ARGS")]
    bot_command: Option<BotCommand>,
    /// Where the replay of a single match goes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    game: MatchArgs,
}

fn strategies() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::NAMED.map(|(name, _)| name)).try_map(|name| name.parse())
}

impl Args {
    /// As [`play_out`], with any outside bot in the first seat.
    fn play(
        &self,
        setup: &Setup,
        strategies: [Strategy; 2],
        mut watch: impl FnMut(&Row, &State, &Events),
    ) -> anyhow::Result<State> {
        let Some(command) = &self.bot_command else {
            return Ok(play_out(setup, strategies, watch));
        };
        let (mut outside, seat) = (OutsideBot::start(command)?, Seat::ALL[0]);
        let (mut state, mut bots) = (State::new(setup), Bots::default());
        while !state.is_over() {
            let mut row = Row::BOTS;
            row[seat] = outside.decide(seat, &state, setup, SILENCE)?;
            bots.fill_with(strategies, &state, setup, &mut row);
            let events = step(&mut state, setup, &row);
            outside.events.extend(events.iter());
            watch(&row, &state, &events);
        }
        // The last line tells it the result, and needs no answer.
        _ = outside.decide(seat, &state, setup, std::time::Duration::ZERO);
        Ok(state)
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let settings = args.game.repeatable_settings()?;
    let setup = settings.setup(0)?;
    let strategies =
        [args.home, args.away].map(|named| named.unwrap_or(Strategy::Level(setup.options.bots)));
    if args.matches > 1 {
        if args.record.is_some() {
            let message = "--record keeps one match, so it cannot be used with --matches above 1\n";
            clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
        }
        return play_series(&settings, strategies, args, output);
    }

    let (mut replay, mut stats) = (Replay::new(setup.clone()), Stats::default());
    if args.bot_command.is_some() {
        replay.note(Note::ToolAssisted);
    }
    let end = args.play(&setup, strategies, |row, state, events| {
        replay.push(*row, state);
        stats.record(&setup, state, events);
    })?;
    if let Some(path) = &args.record {
        save_replay(path, &replay)?;
    }
    Ok(output.result(&StatsReport::new(&setup, Summary::of(&end), &stats))?)
}

/// Prints a line of JSON for each match, or else the averages over all of them.
fn play_series(
    settings: &RoomSettings,
    strategies: [Strategy; 2],
    args: &Args,
    output: Output,
) -> anyhow::Result<()> {
    let matches = args.matches;
    let play = |number: u32| -> anyhow::Result<(Setup, State, Stats)> {
        let setup = settings.setup(number)?;
        let mut stats = Stats::default();
        let end = args.play(&setup, strategies, |_, state, events| {
            stats.record(&setup, state, events)
        })?;
        Ok((setup, end, stats))
    };
    let (mut total, mut wins) = (Stats::default(), [0; 2]);
    let is_last = |played: &anyhow::Result<_>| played.is_err() || is_reader_gone();
    series::play(matches, play, is_last, |played| {
        let (setup, end, stats) = played?;
        total += &stats;
        if let Some(winner) = end.winner() {
            wins[winner.index()] += 1;
        }
        if output.json {
            output.result(&StatsReport::new(&setup, Summary::of(&end), &stats))?;
        }
        Ok(())
    })?;
    if !output.json {
        let first = settings.setup(0)?;
        let table = StatsTable::new(&first, &total, matches);
        let standing = Standing {
            strategies,
            wins,
            matches,
        };
        print(format!("{standing}\n\n{table}\n"))?;
    }
    Ok(())
}

/// Who won how many.
struct Standing {
    strategies: [Strategy; 2],
    wins: [u32; 2],
    matches: u32,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([home, away], [home_wins, away_wins]) = (self.strategies, self.wins);
        let (matches, draws) = (self.matches, self.matches - home_wins - away_wins);
        write!(
            f,
            "{matches} matches: Home ({home}) won {home_wins}, Away ({away}) won {away_wins}, {draws} drawn"
        )
    }
}
