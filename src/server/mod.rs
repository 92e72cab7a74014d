//! The signalling server. It introduces the machines of a room to each other, never sees a match,
//! and stores nothing.

mod relay;
mod rooms;
mod signal;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::get;
use matchbox_signaling::{SignalingServer, SignalingServerBuilder};

use relay::Relay;
use rooms::Rooms;

/// The port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 3536;

/// A server that has its port.
pub struct Server {
    server: SignalingServer,
    address: SocketAddr,
}

/// A server inside a player's process. Dropping this closes its port.
pub struct Embedded {
    /// Where another machine on this network can reach it.
    pub address: SocketAddr,
    _stop: tokio::sync::oneshot::Sender<()>,
}

impl Server {
    /// Listens on `address`. Port 0 takes any that is free.
    ///
    /// # Errors
    /// If the port is in use, or the address is not this machine's.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let rooms = Rooms::default();
        let gate = rooms.clone();
        #[allow(
            clippy::result_large_err,
            reason = "matchbox chose the callback's type"
        )]
        let builder = SignalingServerBuilder::new(address, Relay, rooms).on_connection_request(
            move |request| {
                let version = request
                    .query_params
                    .get("version")
                    .map_or("", String::as_str);
                let create = request.query_params.contains_key("create");
                let room = request.path.unwrap_or_default();
                gate.admit(&room, version, create)
                    .map(|()| true)
                    .map_err(|refusal| {
                        let status =
                            StatusCode::from_u16(refusal as u16).unwrap_or(StatusCode::FORBIDDEN);
                        (status, refusal.to_string()).into_response()
                    })
            },
        );
        let mut server = builder.build_with(|router| {
            let how_to_join = "To play, run: dragback join, followed by this link.\n";
            router
                .route("/health", get(async || "ok\n"))
                .route("/join/{room}", get(async move || how_to_join))
        });
        match server.bind() {
            Ok(address) => Ok(Self { server, address }),
            Err(matchbox_signaling::Error::Bind(error)) => Err(error),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where another machine on this network can reach it.
    pub fn reachable_address(&self) -> SocketAddr {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(lan_address().unwrap_or(Ipv4Addr::LOCALHOST.into()));
        }
        address
    }

    /// Serves on another thread, until the result is dropped.
    pub fn spawn(self) -> Embedded {
        let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
        let address = self.reachable_address();
        std::thread::spawn(|| self.run_until(async { _ = stopped.await }));
        Embedded {
            address,
            _stop: stop,
        }
    }

    /// Serves on this thread until the process ends.
    ///
    /// # Errors
    /// If the system takes the port away.
    pub fn run(self) -> io::Result<()> {
        self.run_until(std::future::pending())
    }

    fn run_until(self, stop: impl Future<Output = ()>) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        runtime.block_on(async {
            tokio::select! {
                served = self.server.serve() => served.map_err(io::Error::other),
                () = stop => Ok(()),
            }
        })
    }
}

/// This machine's address on its local network. Container bridges and tunnels come last.
fn lan_address() -> Option<IpAddr> {
    let is_virtual = |name: &str| {
        let kinds = [
            "docker",
            "br-",
            "virbr",
            "veth",
            "tun",
            "utun",
            "wg",
            "vEthernet",
        ];
        kinds.iter().any(|kind| name.starts_with(kind))
    };
    let interfaces = if_addrs::get_if_addrs().ok()?.into_iter();
    let usable = interfaces.filter(|i| i.ip().is_ipv4() && !i.is_loopback() && !i.is_link_local());
    let best = usable.min_by_key(|i| (!i.is_oper_up(), is_virtual(&i.name)))?;
    Some(best.ip())
}
