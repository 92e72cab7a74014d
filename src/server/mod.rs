//! The server. It introduces machines to each other and hands out the web page. It never sees a
//! match, and stores nothing. `docs/server.md` is its manual.
//!
//! [`hub`] makes every decision, with no sockets and no clock, so that tests can drive it.
//! [`socket`] carries messages to and from it.

mod gate;
// Public for the fuzz targets.
#[doc(hidden)]
pub mod hub;
mod lan;
mod listen;
mod page;
mod routes;
mod socket;
#[cfg(test)]
mod tests;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use tokio::sync::oneshot;

pub use hub::relay::{IceServers, Relay};
pub use page::WebPage;

/// The port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 3536;

/// The server's settings.
#[derive(Default)]
pub struct Config {
    /// Limits on connections and rooms.
    pub limits: Limits,
    /// Proxies that are trusted to report a client's address.
    pub proxies: Vec<IpAddr>,
    /// The STUN and TURN servers that it tells machines to use.
    pub ice_servers: IceServers,
    /// The game for browsers.
    pub page: Option<WebPage>,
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
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 20_000,
            per_address: 256,
            rooms: 10_000,
        }
    }
}

/// A server that has bound its port, and is not yet serving.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    config: Config,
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
    /// If the port is in use, or the address is not this machine's.
    pub fn bind(address: SocketAddr, config: Config) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self {
            address: listener.local_addr()?,
            listener,
            config,
        })
    }

    /// Where another machine on this network can reach it.
    pub fn reachable_address(&self) -> SocketAddr {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(lan::address().unwrap_or(Ipv4Addr::LOCALHOST.into()));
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
    /// If `ready` fails, or the runtime or the signal handlers cannot be set up.
    pub fn run(self, ready: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.run_until(|| {
            let stop = listen::shutdown_signal()?;
            ready().map(|()| stop)
        })
    }

    fn run_until<F: Future>(self, stop: impl FnOnce() -> io::Result<F>) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            listen::serve(listener, self.config, stop()?).await;
            Ok(())
        })
    }
}
