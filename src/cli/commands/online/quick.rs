//! `dragback quick`

use anyhow::Context;

use crate::cli::Globals;
use crate::cli::args::{MatchArgs, require};
use crate::cli::launch::{Launch, MachineArgs};
use crate::drive::Queue;
use crate::net::{QuickMatch, ServerUrl};

#[derive(clap::Args)]
pub struct Args {
    /// The server to find a match on [default: the one in the settings]
    #[arg(long, value_name = "URL")]
    server: Option<ServerUrl>,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    require(
        args.game.tuning.is_none(),
        "a quick match has the standard tuning: --tuning is for `play`, or `host` and an invite",
    )?;
    require(
        args.machine.bot_command.is_none(),
        "a quick match is for people: --bot-command is for `play`, `sim`, or `host` and `join`",
    )?;
    args.machine.fit_into(&args.game.settings()?)?;
    let mut launch = Launch::new(&args.machine, globals)?;
    let choices = launch.choices(&args.machine);
    let server = match (args.server.clone(), launch.settings()) {
        (Some(server), _) => Some(server),
        (None, (settings, Some(fault))) if settings.server().is_none() => anyhow::bail!(fault),
        (None, (settings, _)) => settings.server(),
    };
    let world = launch.app.world_mut();
    let Some(server) = server else {
        let advice = "there is no public server: name one with --server URL, or play the bots \
                      with `play`, or your own network with `host`";
        (!args.machine.headless).then_some(()).context(advice)?;
        crate::ui::offer_quick_match(world);
        return launch.run();
    };
    let wanted = QuickMatch {
        options: args.game.options(),
        seed: args.game.seed,
    };
    Queue::join(world, server, wanted, choices, None);
    launch.run()
}
