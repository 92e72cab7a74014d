//! `dragback host`

use std::net::{Ipv4Addr, SocketAddr};

use clap::value_parser;

use super::Globals;
use super::args::MatchArgs;
use super::launch::{Launch, MachineArgs};
use super::output::tell;
use crate::net::{InputDelay, Invite, RoomCode, ServerUrl, Terms};
use crate::server::DEFAULT_PORT;

#[derive(clap::Args)]
pub struct Args {
    /// Where the embedded server listens
    #[arg(long, value_name = "ADDR", default_value_t = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())]
    bind: SocketAddr,
    /// Open the room on this server, in place of an embedded one
    #[arg(long, value_name = "URL", conflicts_with = "bind")]
    server: Option<ServerUrl>,
    /// Kick off as soon as N playing machines are in, this one included
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=10))]
    machines: Option<u8>,
    /// The input delay for everyone, from 1 to 8 [default: by the ping]
    #[arg(long, value_name = "TICKS")]
    input_delay: Option<InputDelay>,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let terms = Terms {
        machines: args.machines,
        delay: args.input_delay,
        ..args.game.terms()
    };
    args.machine.fit_into(&terms)?;
    let launch = Launch::new(&args.machine, globals)?;
    let invite = Invite {
        server: args
            .server
            .clone()
            .map_or_else(|| embed_server(args.bind), Ok)?,
        room: RoomCode::random(),
    };
    launch.run_in_room(invite, args.machine.cards(), Some(terms))
}

/// Starts a server that lasts as long as this process.
fn embed_server(bind: SocketAddr) -> anyhow::Result<ServerUrl> {
    let server = super::serve::bind(bind)?;
    let address = server.reachable_address();
    std::thread::spawn(|| server.run());
    let reach = if address.ip().is_loopback() {
        "machine"
    } else {
        "network"
    };
    tell(format_args!(
        "The invite works on this {reach} only. Internet play needs --server."
    ));
    Ok(address.into())
}
