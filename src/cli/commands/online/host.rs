//! `dragback host`

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::value_parser;

use super::via::ViaArgs;
use crate::cli::Globals;
use crate::cli::args::MatchArgs;
use crate::cli::launch::{Launch, MachineArgs};
use crate::cli::output::tell;
use crate::drive::RoomEntry;
use crate::net::{InputDelay, Invite, NostrInvite, PageUrl, RoomSecret, RoomSettings, ServerUrl};
use crate::roster::Name;
use crate::server::{Config, DEFAULT_PORT, Embedded};

#[derive(clap::Args)]
pub struct Args {
    /// Where the embedded server listens
    #[arg(long, value_name = "ADDR", default_value_t = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())]
    #[arg(conflicts_with = "via")]
    bind: SocketAddr,
    /// Let browsers join too, from the folder that tools/web makes [default: the download's own]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["server", "via"])]
    web: Option<PathBuf>,
    /// Open the room on this server, in place of an embedded one
    #[arg(long, value_name = "URL", conflicts_with_all = ["bind", "via"])]
    server: Option<ServerUrl>,
    #[command(flatten)]
    via: ViaArgs,
    /// With --via, the page that the invite opens in a browser [default: the one in the settings]
    #[arg(long, value_name = "URL", requires = "via")]
    page: Option<PageUrl>,
    /// Put the room on the server's public list, under this name
    #[arg(long, value_name = "NAME", conflicts_with_all = ["tuning", "via"], value_parser = Name::choose)]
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
    let settings = RoomSettings {
        machines: args.machines,
        delay: args.input_delay,
        ..args.game.settings()?
    };
    args.machine.fit_into(&settings)?;
    let launch = Launch::new(&args.machine, globals)?;
    let (choices, internet) = (launch.choices(&args.machine), launch.settings().0.internet);
    if let Some(hosts) = args.via.hosts(&internet)? {
        if hosts.stun().is_empty() && internet.own_turn().urls.is_empty() {
            tell("With no STUN server, friends behind a router cannot connect: --stun names one.");
        }
        let invite = Invite::Nostr(NostrInvite {
            page: args.page.clone().or_else(|| internet.page()),
            hosts,
            secret: RoomSecret::random(),
        });
        return launch.run_in_room(invite, choices, RoomEntry::Open(settings.into(), None));
    }
    let (server, _embedded) = match args.server.clone() {
        Some(server) => (server, None),
        None => embed_server(args).map(|server| (server.address.into(), Some(server)))?,
    };
    let (invite, entry) = RoomEntry::new_room(server, settings, args.public.clone());
    launch.run_in_room(invite, choices, entry)
}

fn embed_server(args: &Args) -> anyhow::Result<Embedded> {
    let config = Config {
        page: super::serve::read_page(args.web.as_deref())?,
        ..Config::default()
    };
    let server = super::serve::bind(args.bind, config)?.spawn();
    let reach = if server.address.ip().is_loopback() {
        "machine"
    } else {
        "network"
    };
    tell(format_args!(
        "The invite works on this {reach} only. For the internet, add --via public or --server URL."
    ));
    Ok(server)
}
