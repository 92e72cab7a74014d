//! `dragback join`

use anyhow::bail;

use crate::cli::Globals;
use crate::cli::launch::{Launch, MachineArgs};
use crate::drive::RoomEntry;
use crate::net::{AddressError, Invite, ServerUrl};

#[derive(clap::Args)]
pub struct Args {
    /// The link that the room's creator sent, or its code with --server
    invite: String,
    /// The server that has the room
    #[arg(long, value_name = "URL")]
    server: Option<ServerUrl>,
    /// Watch, and take no seat
    #[arg(long, conflicts_with_all = ["players", "bot_command"])]
    spectate: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let mut invite = match Invite::read(&args.invite, args.server.clone()) {
        Ok(invite) => invite,
        Err(AddressError::NoServer) => bail!("wrong invite: a code alone needs --server URL"),
        Err(error) => bail!("wrong invite: {error}"),
    };
    if let (Invite::Server { server, .. }, Some(named)) = (&mut invite, &args.server) {
        server.clone_from(named);
    }
    let launch = Launch::new(&args.machine, globals)?;
    let choices = if args.spectate {
        Vec::new()
    } else {
        launch.choices(&args.machine)
    };
    launch.run_in_room(invite, choices, RoomEntry::Join)
}
