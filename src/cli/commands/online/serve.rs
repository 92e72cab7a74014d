//! `dragback serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use clap::builder::ArgPredicate;
use clap::value_parser;

use crate::cli::Globals;
use crate::cli::args::require;
use crate::cli::output::tell;
use crate::net::ServerUrl;
use crate::net::signalling::IceUrl;
use crate::server::{
    Certificate, Config, DEFAULT_PORT, IceServers, LETS_ENCRYPT, Ledger, Limits, OwnRelay, Relay,
    Server, StartError, WebPage,
};
use crate::store;

const MAX_SECRET_BYTES: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen, for TCP and UDP; port 0 takes any that is free. With --domain the default
    /// is 0.0.0.0:443
    #[arg(long, value_name = "ADDR", default_value_t = (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into())]
    #[arg(default_value_if("domain", ArgPredicate::IsPresent, "0.0.0.0:443"))]
    bind: SocketAddr,
    /// Serve the game for browsers from the folder that tools/web makes [default: the download's own]
    #[arg(long, value_name = "DIR")]
    web: Option<PathBuf>,
    /// Believe the X-Forwarded-For header of a proxy at this address; may be repeated
    #[arg(long, value_name = "IP")]
    proxy: Vec<IpAddr>,
    /// Keep leaderboards in this SQLite file, which is made if it is missing
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    #[command(flatten)]
    domain: DomainArgs,
    #[command(flatten)]
    nat: NatArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "On the internet")]
struct DomainArgs {
    /// Serve https under this name, with a certificate that is got and renewed for you. That
    /// accepts the authority's terms
    #[arg(long, value_name = "NAME", value_parser = read_domain, conflicts_with = "proxy")]
    domain: Option<String>,
    /// The ACME directory of the certificate authority
    #[arg(long, value_name = "URL", requires = "domain", default_value = LETS_ENCRYPT)]
    acme: url::Url,
    /// Where the authority may write to you
    #[arg(long, value_name = "ADDRESS", requires = "domain")]
    email: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Through NAT")]
struct NatArgs {
    /// Another STUN server, as stun:HOST[:PORT]; may be repeated
    #[arg(long, value_name = "URL")]
    stun: Vec<IceUrl>,
    /// A coturn server in place of the built-in relay, as turn:HOST[:PORT]. Rooms are shared among
    /// several
    #[arg(long, value_name = "URL", requires = "turn_secret_file")]
    turn: Vec<IceUrl>,
    /// A file that holds coturn's static-auth-secret
    #[arg(long, value_name = "FILE", requires = "turn")]
    turn_secret_file: Option<PathBuf>,
    /// The relay's public address; may be repeated for coturn [default: that of --turn or --domain]
    #[arg(long, value_name = "IP")]
    relay_address: Vec<IpAddr>,
    /// Where the built-in relay listens for UDP [default: as --bind]
    #[arg(long, value_name = "ADDR", conflicts_with = "turn")]
    relay_bind: Option<SocketAddr>,
    /// Let strangers connect directly, which spares the relay and shows them each other's addresses
    #[arg(long)]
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
    /// Ends of links at the built-in relay; a relayed room of ten has 90
    #[arg(long, value_name = "N", default_value_t = Limits::default().allocations)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000_000))]
    max_allocations: u32,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let domain = args.domain.domain.as_deref();
    let config = Config {
        limits: Limits {
            connections: args.limits.max_connections,
            per_address: args.limits.max_per_address,
            rooms: args.limits.max_rooms,
            allocations: args.limits.max_allocations,
        },
        proxies: args.proxy.iter().map(IpAddr::to_canonical).collect(),
        ice_servers: args.nat.ice_servers()?,
        own_relay: args.nat.own_relay(domain)?,
        certificate: args.domain.certificate(globals)?,
        page: read_page(args.web.as_deref())?,
        ledger: args.board.as_deref().map(open_ledger).transpose()?,
    };
    let server = bind(args.bind, config)?;
    let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    if files < u64::from(args.limits.max_connections) {
        tell(format_args!(
            "The system allows {files} open files, and so fewer machines than --max-connections."
        ));
    }
    let relay_bind = args.nat.relay_bind.unwrap_or(args.bind);
    if !args.proxy.is_empty() && args.nat.turn.is_empty() && relay_bind.ip().is_loopback() {
        tell("Players cannot reach the relay through a proxy: add --relay-bind 0.0.0.0:3478.");
    }
    let address = server.reachable_address();
    let url = match domain {
        Some(domain) => format!("https://{domain}:{}", address.port()).parse()?,
        None => ServerUrl::from(address),
    };
    let ready = || crate::cli::output::print(format!("{url}\n"));
    server.run(ready).context("the server could not start")
}

fn open_ledger(path: &Path) -> anyhow::Result<Ledger> {
    let cannot = || format!("cannot keep leaderboards in {}", path.display());
    Ledger::open(path, true).with_context(cannot)
}

pub fn bind(address: SocketAddr, config: Config) -> anyhow::Result<Server> {
    Server::bind(address, config).map_err(|error| {
        let (flag, cause) = match &error {
            StartError::Listen(_, cause) | StartError::Relay(_, cause) => ("--bind", cause),
            StartError::Folder(_, cause) => ("--data-dir", cause),
        };
        anyhow!("{error} ({flag} picks another): {cause}")
    })
}

/// The name in whatever the operator typed, such as `https://Play.Example.org/`.
fn read_domain(text: &str) -> Result<String, &'static str> {
    match text.parse().map(|url: ServerUrl| url.host()) {
        Ok(url::Host::Domain(name)) if name.contains('.') => Ok(name.trim_end_matches('.').into()),
        _ => Err("it should be a name in DNS, such as play.example.org"),
    }
}

impl DomainArgs {
    fn certificate(&self, globals: &Globals) -> anyhow::Result<Option<Certificate>> {
        let Some(domain) = self.domain.clone() else {
            return Ok(None);
        };
        Ok(Some(Certificate {
            domain,
            authority: self.acme.to_string(),
            email: self.email.clone(),
            folder: globals.data_dir()?.join("certificates"),
            tell: |line| tell(line),
        }))
    }
}

/// The page in `folder`, or else the one that came with the program.
pub fn read_page(folder: Option<&Path>) -> anyhow::Result<Option<WebPage>> {
    let Some(folder) = folder else {
        return Ok(WebPage::bundled()?);
    };
    let page = WebPage::read(folder).with_context(|| format!("cannot serve {}", folder.display()));
    page.map(Some)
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
                own_port: None,
                addresses: self.relay_addresses()?,
                hides_strangers: !self.direct_strangers,
            })
        });
        Ok(IceServers {
            stun: self.stun.clone(),
            relay: relay.transpose()?,
        })
    }

    fn own_relay(&self, domain: Option<&str>) -> anyhow::Result<OwnRelay> {
        let address = match (self.relay_address.as_slice(), domain) {
            _ if !self.turn.is_empty() => None,
            ([], None) => None,
            ([], Some(domain)) => Some(look_up(domain)?),
            ([IpAddr::V4(address)], _) => Some(*address),
            _ => require(false, "the built-in relay has one --relay-address, in IPv4")
                .map(|()| None)?,
        };
        Ok(OwnRelay {
            bind: self.relay_bind,
            address,
            allows_direct_strangers: self.direct_strangers,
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

/// The address that players reach `domain` at. Behind a cloud host's NAT, no interface has it.
fn look_up(domain: &str) -> anyhow::Result<Ipv4Addr> {
    let cannot = || format!("cannot look up {domain} (--relay-address gives its IPv4 address)");
    let mut found = (domain, 0).to_socket_addrs().with_context(cannot)?;
    let public = found.find_map(|address| match address.ip() {
        IpAddr::V4(address) if !address.is_loopback() => Some(address),
        _ => None,
    });
    public.with_context(cannot)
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
