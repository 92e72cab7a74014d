//! `dragback sim`

use std::path::PathBuf;

use super::args::{MatchArgs, save_replay};
use super::output::Output;
use crate::bot::Bots;
use crate::replay::{Replay, Summary};
use crate::sim::{Row, Setup, State, step};

#[derive(clap::Args)]
pub struct Args {
    /// Where the replay goes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    game: MatchArgs,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let setup = Setup::new(args.game.options(), args.game.seed.unwrap_or(0))?;
    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    let mut replay = Replay::new(setup.clone());
    while !state.is_over() {
        let mut row = Row::BOTS;
        bots.fill(&state, &setup, &mut row);
        step(&mut state, &setup, &row);
        replay.push(row, &state);
    }
    if let Some(path) = &args.record {
        save_replay(path, &replay)?;
    }
    Ok(output.result(&Summary::of(&state))?)
}
