//! `dragback join`

use anyhow::{Context, bail};

use super::Globals;
use super::launch::{Launch, MachineArgs};
use crate::drive::Entry;
use crate::net::{Invite, ServerUrl};

#[derive(clap::Args)]
pub struct Args {
    /// The link that the room's creator sent, or its code with --server
    invite: String,
    /// The server that has the room
    #[arg(long, value_name = "URL")]
    server: Option<ServerUrl>,
    /// Watch, and take no seat
    #[arg(long, conflicts_with = "players")]
    spectate: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let invite = read_invite(args).context("wrong invite")?;
    let launch = Launch::new(&args.machine, globals)?;
    let cards = if args.spectate {
        Vec::new()
    } else {
        launch.cards(&args.machine)
    };
    launch.run_in_room(invite, cards, Entry::Join)
}

fn read_invite(args: &Args) -> anyhow::Result<Invite> {
    Ok(match (args.invite.parse(), args.server.clone()) {
        (Ok(room), Some(server)) => Invite { server, room },
        (Ok(_), None) => bail!("a code alone needs --server URL"),
        (Err(error), Some(_)) if !args.invite.contains('/') => bail!(error),
        (Err(_), server) => {
            let link: Invite = args.invite.parse()?;
            Invite {
                server: server.unwrap_or(link.server),
                ..link
            }
        }
    })
}
