//! `dragback play`

use super::Globals;
use super::args::MatchArgs;
use super::launch::{Launch, MachineArgs};
use crate::net::Node;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let terms = args.game.terms()?;
    args.machine.fit_into(&terms)?;
    let launch = Launch::new(&args.machine, globals)?;
    let cards = launch.cards(&args.machine);
    launch.run_alone(Node::alone(cards, terms))
}
