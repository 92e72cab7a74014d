//! The server. It introduces machines to each other, relays the traffic of those that cannot or
//! should not connect directly, and hands out the web page. It can read no match, and stores only its
//! certificate and any leaderboards. `docs/server.md` is its manual.
//!
//! [`hub`] makes every decision, with no sockets and no clock, so that tests can drive it.
//! [`socket`] carries messages to and from it.

mod board;
mod clock;
mod gate;
// Public for the fuzz targets.
#[doc(hidden)]
pub mod hub;
mod lan;
mod listen;
#[doc(hidden)]
pub mod login;
mod page;
#[doc(hidden)]
pub mod relay;
mod routes;
mod socket;
#[cfg(test)]
mod tests;
mod tls;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::num::NonZeroU16;
use std::sync::Arc;

use tokio::sync::oneshot;

pub use board::{Ledger, LedgerError, MAX_WAITING};
pub use hub::ice::{IceServers, Relay};
pub use page::WebPage;
use relay::{RelayThread, Switch};
pub use tls::{Certificate, LETS_ENCRYPT};

/// The port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 3536;

/// The server's settings.
#[derive(Default)]
pub struct Config {
    /// Limits on connections and rooms.
    pub limits: Limits,
    /// Proxies that are trusted to report a client's address.
    pub proxies: Vec<IpAddr>,
    /// Other STUN and TURN servers that it tells machines to use.
    pub ice_servers: IceServers,
    /// The built-in relay, which runs unless `ice_servers` has another.
    pub own_relay: OwnRelay,
    /// With this it serves https.
    pub certificate: Option<Certificate>,
    /// The game for browsers.
    pub page: Option<WebPage>,
    /// With this it keeps leaderboards.
    pub ledger: Option<Ledger>,
}

/// The built-in relay's settings.
#[derive(Default)]
pub struct OwnRelay {
    /// Where it listens for UDP, if not at the server's own address and port.
    pub bind: Option<SocketAddr>,
    /// The address that players reach it at, if that is not one of this machine's.
    pub address: Option<Ipv4Addr>,
    /// Whether strangers may connect directly, and so see each other's addresses.
    pub allows_direct_strangers: bool,
}

/// Limits on a server's load.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most machines connected at once.
    pub connections: u32,
    /// The most from one address. A campus or a mobile network puts many players behind one.
    pub per_address: u32,
    /// The most rooms open at once.
    pub rooms: u32,
    /// The most ends of links at the built-in relay.
    pub allocations: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 20_000,
            per_address: 256,
            rooms: 10_000,
            allocations: 10_000,
        }
    }
}

impl Config {
    /// Binds the built-in relay's socket, and adds the relay to the servers that machines are told of.
    fn bind_own_relay(&mut self, server: SocketAddr) -> Result<(UdpSocket, Ipv4Addr), StartError> {
        let own = &self.own_relay;
        let wanted = own.bind.unwrap_or(server);
        // Where the machine has several addresses, answers must leave by the one that was asked.
        let exact = own.address.filter(|_| wanted.ip().is_unspecified());
        let exact = exact.map(|address| SocketAddr::from((address, wanted.port())));
        let socket = UdpSocket::bind(&[exact.unwrap_or(wanted), wanted][..]);
        let bound = socket.and_then(|socket| Ok((socket.local_addr()?, socket)));
        let (bound, socket) = bound.map_err(|error| StartError::Relay(wanted, error))?;
        let address = own.address.or(match bound.ip() {
            IpAddr::V4(address) if !address.is_unspecified() => Some(address),
            _ => lan::address(),
        });
        let address = address.unwrap_or(Ipv4Addr::LOCALHOST);
        self.ice_servers.relay = Some(Relay {
            urls: Vec::new(),
            own_port: NonZeroU16::new(bound.port()),
            addresses: vec![address.into()],
            secret: crate::net::RoomSecret::random().to_string(),
            hides_strangers: !own.allows_direct_strangers,
        });
        Ok((socket, address))
    }
}

/// A server that has bound its port, and is not yet serving.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    /// The built-in relay's socket, and the address that players reach it at.
    relay: Option<(UdpSocket, Ipv4Addr)>,
    config: Config,
}

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum StartError {
    #[error("cannot listen on {0}")]
    Listen(SocketAddr, #[source] io::Error),
    #[error("the relay cannot listen on UDP {0}")]
    Relay(SocketAddr, #[source] io::Error),
    #[error("cannot keep a certificate in {}", .0.display())]
    Folder(std::path::PathBuf, #[source] io::Error),
}

/// A server inside another program. Dropping this shuts it down.
pub struct Embedded {
    /// Where another machine on this network can reach it.
    pub address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl Server {
    /// Listens on `address`. Port 0 takes any that is free.
    ///
    /// # Errors
    /// If a port is in use, the address is not this machine's, or a certificate could not be kept.
    pub fn bind(address: SocketAddr, mut config: Config) -> Result<Self, StartError> {
        if let Some(certificate) = &config.certificate {
            let folder = |error| StartError::Folder(certificate.folder.clone(), error);
            certificate.prepare_folder().map_err(folder)?;
        }
        let listen = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?, listener))
        };
        let (bound, listener) = listen().map_err(|error| StartError::Listen(address, error))?;
        let relay = match config.ice_servers.relay {
            Some(_) => None,
            None => Some(config.bind_own_relay(address)?),
        };
        Ok(Self {
            listener,
            address: bound,
            relay,
            config,
        })
    }

    /// Where another machine on this network can reach it.
    pub fn reachable_address(&self) -> SocketAddr {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(lan::address().unwrap_or(Ipv4Addr::LOCALHOST).into());
        }
        address
    }

    /// Serves on another thread, until the result is dropped.
    pub fn spawn(self) -> Embedded {
        let (stop, stopped) = oneshot::channel::<()>();
        let address = self.reachable_address();
        std::thread::spawn(|| self.run_until(|| Ok(async { _ = stopped.await })));
        Embedded {
            address,
            _stop: stop,
        }
    }

    /// Serves on this thread until Ctrl+C or `SIGTERM`, and then tells its clients that it is
    /// closing. `ready` is called once those signals would be handled.
    ///
    /// # Errors
    /// If `ready` fails, or the runtime or the signal handlers cannot be set up.
    pub fn run(self, ready: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.run_until(|| {
            let stop = listen::shutdown_signal()?;
            ready().map(|()| stop)
        })
    }

    fn run_until<F: Future>(mut self, stop: impl FnOnce() -> io::Result<F>) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let state = Arc::new(socket::ServerState::new(&mut self.config));
            let _relay = match (self.relay, &self.config.ice_servers.relay) {
                (Some((socket, address)), Some(Relay { secret, .. })) => {
                    let metrics = state.with_hub(|hub, _| hub.metrics.relay.clone());
                    let switch = Switch::new(address, secret.clone(), self.config.limits, metrics);
                    Some(RelayThread::spawn(socket, switch)?)
                }
                _ => None,
            };
            listen::serve(listener, state, self.config, stop()?).await;
            Ok(())
        })
    }
}
