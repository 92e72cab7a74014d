//! `dragback join`

use anyhow::{Context, bail};

use super::Globals;
use super::launch::{Launch, MachineArgs};
use crate::drive::Entry;
use crate::net::{Invite, RoomCode, ServerUrl};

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
    let is_code = args.invite.parse::<RoomCode>().is_ok();
    if is_code && args.server.is_none() {
        bail!("a code alone needs --server URL");
    }
    let Invite { server, room } = Invite::read(&args.invite, args.server.clone())?;
    let server = args.server.clone().unwrap_or(server);
    Ok(Invite { server, room })
}
