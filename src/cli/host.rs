//! `dragback host`

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::value_parser;

use super::Globals;
use super::args::MatchArgs;
use super::launch::{Launch, MachineArgs};
use super::output::tell;
use crate::drive::Entry;
use crate::net::{InputDelay, ServerUrl, Terms};
use crate::replay::Name;
use crate::server::{Config, DEFAULT_PORT, Embedded};

#[derive(clap::Args)]
pub struct Args {
    /// Where the embedded server listens
    #[arg(long, value_name = "ADDR", default_value_t = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())]
    bind: SocketAddr,
    /// Let browsers join too, from the folder that tools/web makes
    #[arg(long, value_name = "DIR", conflicts_with = "server")]
    web: Option<PathBuf>,
    /// Open the room on this server, in place of an embedded one
    #[arg(long, value_name = "URL", conflicts_with = "bind")]
    server: Option<ServerUrl>,
    /// Put the room on the server's public list, under this name
    #[arg(long, value_name = "NAME", conflicts_with = "tuning")]
    public: Option<Name>,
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
        ..args.game.terms()?
    };
    args.machine.fit_into(&terms)?;
    let launch = Launch::new(&args.machine, globals)?;
    let (server, _embedded) = match args.server.clone() {
        Some(server) => (server, None),
        None => embed_server(args).map(|server| (server.address.into(), Some(server)))?,
    };
    let (invite, entry) = Entry::new_room(server, terms, args.public.clone());
    let cards = launch.cards(&args.machine);
    launch.run_in_room(invite, cards, entry)
}

fn embed_server(args: &Args) -> anyhow::Result<Embedded> {
    let config = Config {
        page: args
            .web
            .as_deref()
            .map(super::serve::read_page)
            .transpose()?,
        ..Config::default()
    };
    let server = super::serve::bind(args.bind, config)?.spawn();
    let reach = if server.address.ip().is_loopback() {
        "machine"
    } else {
        "network"
    };
    tell(format_args!(
        "The invite works on this {reach} only. Internet play needs --server."
    ));
    Ok(server)
}
