//! `dragback play`

use std::time::Duration;

use super::netlab::{milliseconds, share};
use crate::cli::Globals;
use crate::cli::args::{MatchArgs, require};
use crate::cli::launch::{Launch, MachineArgs};
use crate::drive::Lag;
use crate::net::Node;
use crate::net::lab::Conditions;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    lag: LagArgs,
}

/// With any of these, autopilots play the other seats from across a simulated network.
#[derive(clap::Args)]
#[command(next_help_heading = "Added lag")]
struct LagArgs {
    /// The round trip to a simulated machine, whose autopilots play the other seats
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    rtt: Option<Duration>,
    /// Each message is up to this much early or late
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    jitter: Option<Duration>,
    /// Messages that are lost
    #[arg(long, value_name = "PERCENT", value_parser = share)]
    loss: Option<f64>,
}

impl LagArgs {
    fn conditions(&self) -> Option<Conditions> {
        (self.rtt.or(self.jitter).is_some() || self.loss.is_some()).then(|| Conditions {
            round_trip: self.rtt.unwrap_or_default(),
            jitter: self.jitter.unwrap_or_default(),
            loss: self.loss.unwrap_or_default(),
            ..Conditions::default()
        })
    }
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let settings = args.game.settings()?;
    args.machine.fit_into(&settings)?;
    let lag = args.lag.conditions();
    require(
        lag.is_none() || Lag::far_seats(args.machine.players.into(), &settings) > 0,
        "added lag needs a seat that nobody here is in",
    )?;
    let mut launch = Launch::new(&args.machine, globals)?;
    let choices = launch.choices(&args.machine);
    let Some(conditions) = lag else {
        return launch.run_alone(Node::alone(choices, settings));
    };
    Lag::start(launch.app.world_mut(), choices, settings, conditions);
    launch.run()
}
