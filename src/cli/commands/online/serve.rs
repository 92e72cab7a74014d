//! `dragback serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::value_parser;

use crate::cli::args::require;
use crate::cli::output::tell;
use crate::net::ServerUrl;
use crate::net::signalling::IceUrl;
use crate::server::{Config, DEFAULT_PORT, IceServers, Limits, Relay, Server, WebPage};
use crate::store;

const MAX_SECRET_BYTES: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; port 0 takes any that is free
    #[arg(long, value_name = "ADDR", default_value_t = (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into())]
    bind: SocketAddr,
    /// Serve the game for browsers from the folder that tools/web makes
    #[arg(long, value_name = "DIR")]
    web: Option<PathBuf>,
    /// Believe the X-Forwarded-For header of a proxy at this address; may be repeated
    #[arg(long, value_name = "IP")]
    proxy: Vec<IpAddr>,
    #[command(flatten)]
    nat: NatArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Through NAT")]
struct NatArgs {
    /// A STUN server, as stun:HOST[:PORT]; may be repeated
    #[arg(long, value_name = "URL")]
    stun: Vec<IceUrl>,
    /// A coturn server, as turn:HOST[:PORT]; it serves for STUN too. Rooms are shared among several
    #[arg(long, value_name = "URL", requires = "turn_secret_file")]
    turn: Vec<IceUrl>,
    /// A file that holds coturn's static-auth-secret
    #[arg(long, value_name = "FILE", requires = "turn")]
    turn_secret_file: Option<PathBuf>,
    /// An address that coturn relays from; may be repeated [default: those of --turn]
    #[arg(long, value_name = "IP", requires = "turn")]
    relay_address: Vec<IpAddr>,
    /// Let strangers connect directly, which spares the relay and shows them each other's addresses
    #[arg(long, requires = "turn")]
    direct_strangers: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct LimitArgs {
    /// Machines at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().connections)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_connections: u32,
    /// Machines at once from one address
    #[arg(long, value_name = "N", default_value_t = Limits::default().per_address)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_per_address: u32,
    /// Rooms at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().rooms)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_rooms: u32,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let config = Config {
        limits: Limits {
            connections: args.limits.max_connections,
            per_address: args.limits.max_per_address,
            rooms: args.limits.max_rooms,
        },
        proxies: args.proxy.iter().map(IpAddr::to_canonical).collect(),
        ice_servers: args.nat.ice_servers()?,
        page: args.web.as_deref().map(read_page).transpose()?,
    };
    let server = bind(args.bind, config)?;
    let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    if files < u64::from(args.limits.max_connections) {
        tell(format_args!(
            "The system allows {files} open files, and so fewer machines than --max-connections."
        ));
    }
    let url = ServerUrl::from(server.reachable_address());
    let ready = || crate::cli::output::print(format!("{url}\n"));
    server.run(ready).context("the server could not start")
}

pub fn bind(address: SocketAddr, config: Config) -> anyhow::Result<Server> {
    Server::bind(address, config)
        .with_context(|| format!("cannot listen on {address} (--bind picks another)"))
}

pub fn read_page(folder: &Path) -> anyhow::Result<WebPage> {
    WebPage::read(folder).with_context(|| format!("cannot serve {}", folder.display()))
}

impl NatArgs {
    fn ice_servers(&self) -> anyhow::Result<IceServers> {
        require(
            !self.stun.iter().any(IceUrl::is_turn) && self.turn.iter().all(IceUrl::is_turn),
            "--stun takes stun: addresses, and --turn takes turn: and turns: ones",
        )?;
        for url in &self.turn {
            let mut on_host = self.turn.iter().filter(|other| other.host() == url.host());
            require(
                on_host.any(|url| url.as_stun().is_some()),
                format_args!(
                    "{} needs a --turn over UDP too, for only browsers can use {url}",
                    url.host()
                ),
            )?;
        }
        let relay = self.turn_secret_file.as_deref().map(|path| {
            let cannot = || format!("cannot read the secret in {}", path.display());
            anyhow::Ok(Relay {
                secret: read_secret(path).with_context(cannot)?,
                urls: self.turn.clone(),
                addresses: self.relay_addresses()?,
                hides_strangers: !self.direct_strangers,
            })
        });
        Ok(IceServers {
            stun: self.stun.clone(),
            relay: relay.transpose()?,
        })
    }

    fn relay_addresses(&self) -> anyhow::Result<Vec<IpAddr>> {
        let mut addresses = self.relay_address.clone();
        for url in self.turn.iter().filter(|_| self.relay_address.is_empty()) {
            let cannot = || format!("cannot look up {url} (--relay-address gives its address)");
            let found = url.authority().to_socket_addrs().with_context(cannot)?;
            addresses.extend(found.map(|address| address.ip()));
        }
        Ok(addresses)
    }
}

fn read_secret(path: &Path) -> anyhow::Result<String> {
    let bytes = store::read(path, 16 * MAX_SECRET_BYTES as u64)?;
    let text = str::from_utf8(&bytes)
        .ok()
        .context("it is not UTF-8 text")?;
    let secret = text.trim_start_matches('\u{feff}').trim();
    ensure!(
        (1..=MAX_SECRET_BYTES).contains(&secret.len()) && !secret.contains(char::is_control),
        "it should hold one line, of up to {MAX_SECRET_BYTES} characters"
    );
    Ok(secret.into())
}
