//! Accepting connections, running the hub's timers, and shutting down.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::Config;
use super::gate::Gate;
use super::routes::{self, TcpClient};
use super::socket::ServerState;
use super::tls::{Acceptor, Certificate};

/// The wait for a TLS handshake or a request's headers, which is also how long an idle connection is kept.
const HEADER_WAIT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 16 << 10;
/// How long a plain HTTP connection may last: enough to download the page at 10 kB/s.
const DOWNLOAD_WAIT: Duration = Duration::from_secs(15 * 60);
/// After its first burst, an address may open a TCP connection or make a request this often.
const REQUEST_INTERVAL: Duration = Duration::from_millis(10);
const HUB_INTERVAL: Duration = Duration::from_millis(100);
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);
/// How long machines have to hear that the server is shutting down.
const CLOSING_WAIT: Duration = Duration::from_secs(2);

/// Serves until `stop` is done.
pub async fn serve(
    listener: TcpListener,
    state: Arc<ServerState>,
    config: Config,
    stop: impl Future,
) {
    let tls = config.certificate.map(Certificate::keep_fresh);
    // TCP's limits are wider, so that a machine meets the websocket's first and is told why.
    let wider = |limit: u32| limit.saturating_mul(2).saturating_add(16);
    let (all, each) = (config.limits.connections, config.limits.per_address);
    let gate = Gate::new(wider(all), wider(each), REQUEST_INTERVAL);
    let router = routes::router(state.clone(), gate.clone(), config.page);

    tokio::select! {
        () = accept((listener, tls), &gate, &config.proxies, &state, router) => {}
        () = every(HUB_INTERVAL, || state.with_hub(|hub, now| hub.tick(now.steady))) => {}
        () = every(SWEEP_INTERVAL, || [&gate, &state.gate, &state.boards.gate].map(|g| g.sweep(state.now()))) => {}
        _ = stop => {}
    }
    state.closing.send_replace(true);
    let emptied = async {
        while state.gate.count() > 0 {
            sleep(HUB_INTERVAL / 10).await;
        }
    };
    _ = timeout(CLOSING_WAIT, emptied).await;
}

async fn every<T>(period: Duration, work: impl Fn() -> T) {
    let mut timer = interval(period);
    timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        timer.tick().await;
        work();
    }
}

async fn accept(
    (listener, tls): (TcpListener, Option<Acceptor>),
    gate: &Arc<Gate>,
    proxies: &[IpAddr],
    state: &ServerState,
    router: Router,
) {
    loop {
        let Ok((stream, address)) = listener.accept().await else {
            // We are out of file handles or memory. Wait for some connections to close.
            sleep(HUB_INTERVAL).await;
            continue;
        };
        let address = address.ip().to_canonical();
        let is_proxy = proxies.contains(&address);
        match gate.enter((!is_proxy).then(|| address.into()), state.now()) {
            Ok(permit) => {
                let remote = TcpClient {
                    address,
                    is_proxy,
                    _permit: Arc::new(permit),
                };
                tokio::spawn(greet(stream, tls.clone(), remote, router.clone()));
            }
            Err(refusal) => state.with_hub(|hub, _| hub.metrics.count_refusal(refusal)),
        }
    }
}

async fn greet(stream: TcpStream, tls: Option<Acceptor>, remote: TcpClient, router: Router) {
    _ = stream.set_nodelay(true);
    let Some(tls) = tls else {
        return answer(stream, remote, router).await;
    };
    if let Ok(Some(stream)) = timeout(HEADER_WAIT, tls.accept(stream)).await {
        answer(stream, remote, router).await;
    }
}

async fn answer(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    remote: TcpClient,
    router: Router,
) {
    let service = TowerToHyperService::new(tower_layer::Layer::layer(&Extension(remote), router));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_WAIT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    _ = timeout(DOWNLOAD_WAIT, connection).await;
}

/// A future that completes at Ctrl+C, or at the `SIGTERM` that a service manager sends.
#[cfg(unix)]
pub fn shutdown_signal() -> io::Result<impl Future> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// A future that completes at Ctrl+C.
#[cfg(not(unix))]
pub fn shutdown_signal() -> io::Result<impl Future> {
    Ok(tokio::signal::ctrl_c())
}
