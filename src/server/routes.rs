//! What each path answers.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};

use super::WebPage;
use super::gate::{Gate, Origin, Permit};
use super::hub::{Client, metrics};
use super::socket::{MAX_MESSAGE_BYTES, ServerState};
use crate::board::{self, BoardName, MAX_REQUEST_BYTES, Refusal, Reply};
use crate::net::{PeerId, RoomCode};

const NO_PAGE: &str = "This Dragback server has no game for browsers. In the game itself, choose \
                       Join a room and paste the invite, or run: dragback join INVITE\n";

/// The path of an invite, and what is left of it when it is cut off.
const INVITE_PATHS: [&str; 6] = ["/join/{*end}", "/join/", "/join", "/joi", "/jo", "/j"];

/// The other end of a TCP connection.
#[derive(Clone)]
pub struct TcpClient {
    pub address: IpAddr,
    pub is_proxy: bool,
    pub _permit: Arc<Permit>,
}

impl TcpClient {
    /// Where the client is. A proxy adds that to the end of the header, and the client may have
    /// written anything before it.
    fn origin(&self, headers: &HeaderMap) -> Origin {
        let forwarded = || {
            let header = headers.get_all("x-forwarded-for").iter().next_back()?;
            let last = header.to_str().ok()?.rsplit(',').next()?.trim();
            let with_port = || last.parse().ok().map(|address: SocketAddr| address.ip());
            last.parse().ok().or_else(with_port)
        };
        let client = self.is_proxy.then(forwarded).flatten();
        client.unwrap_or(self.address).into()
    }
}

type Shared = State<Arc<ServerState>>;

/// Each request counts at `gate`, as each connection did on its way in.
pub fn router(state: Arc<ServerState>, gate: Arc<Gate>, page: Option<WebPage>) -> Router {
    let router = Router::new()
        .route("/socket/{shard}", get(socket))
        .route("/rooms", get(rooms))
        .route("/board", get(board_socket))
        .route("/board/{name}", get(standings))
        .route("/health", get(async || "ok\n"))
        .route("/metrics", get(report));
    let has_page = page.is_some();
    let invite = get(async move |uri, end| invite(&uri, end, has_page));
    let router = (INVITE_PATHS.iter()).fold(router, |all, path| all.route(path, invite.clone()));
    let router = match page.map(Arc::new) {
        Some(page) => {
            let file = async move |name: Option<Path<String>>, headers: HeaderMap| {
                page.answer(
                    name.as_deref().map_or(WebPage::INDEX, String::as_str),
                    &headers,
                )
            };
            (router.route("/", get(file.clone()))).route("/{file}", get(file))
        }
        None => router.route("/", get(NO_PAGE)),
    };
    let limit = from_fn_with_state((state.clone(), gate), limit);
    router.layer(limit).with_state(state)
}

async fn limit(
    State((state, gate)): State<(Arc<ServerState>, Arc<Gate>)>,
    Extension(remote): Extension<TcpClient>,
    request: Request,
    next: Next,
) -> Response {
    match gate.enter(Some(remote.origin(request.headers())), state.now()) {
        Ok(_permit) => next.run(request).await,
        Err(refusal) => {
            state.with_hub(|hub, _| hub.metrics.count_refusal(refusal));
            let close = [(header::CONNECTION, "close")];
            (StatusCode::TOO_MANY_REQUESTS, close, format!("{refusal}\n")).into_response()
        }
    }
}

async fn socket(
    State(state): Shared,
    (Path(shard), Extension(remote), headers): (Path<String>, Extension<TcpClient>, HeaderMap),
    upgrade: WebSocketUpgrade,
) -> Result<Response, StatusCode> {
    let client = Client {
        peer: PeerId(
            getrandom::u64()
                .or(Err(StatusCode::SERVICE_UNAVAILABLE))?
                .into(),
        ),
        origin: remote.origin(&headers),
        shard: shard.parse().or(Err(StatusCode::NOT_FOUND))?,
    };
    // Left alone, each connection would read into 128 KiB and take messages of 64 MiB.
    let upgrade = upgrade
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .write_buffer_size(0)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .max_message_size(MAX_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(async move |socket| {
        state.serve(socket, client).await;
        drop(remote);
    }))
}

async fn board_socket(
    State(state): Shared,
    (Extension(remote), headers): (Extension<TcpClient>, HeaderMap),
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_REQUEST_BYTES)
        .max_message_size(MAX_REQUEST_BYTES);
    upgrade.on_upgrade(async move |socket| {
        let from = (remote.origin(&headers), state.now());
        state.boards.serve(socket, from).await;
    })
}

async fn standings(
    State(state): Shared,
    (Path(name), Extension(remote), headers): (Path<String>, Extension<TcpClient>, HeaderMap),
) -> Response {
    let (board, from) = (BoardName(name), (remote.origin(&headers), state.now()));
    let request = Some(board::Request::Standings { board, name: None });
    match state.boards.answer(from, async { request }).await {
        Ok(Reply::Standings { top, .. }) => {
            ([(header::X_CONTENT_TYPE_OPTIONS, "nosniff")], Json(top)).into_response()
        }
        Err(Refusal::NoBoards) => StatusCode::NOT_FOUND.into_response(),
        _ => StatusCode::SERVICE_UNAVAILABLE.into_response(),
    }
}

async fn rooms(State(state): Shared) -> impl IntoResponse {
    let list = state.with_hub(|hub, _| hub.list(None));
    ([(header::X_CONTENT_TYPE_OPTIONS, "nosniff")], Json(list))
}

async fn report(State(state): Shared) -> impl IntoResponse {
    let page = state.with_hub(|hub, _| hub.report(state.gate.count()));
    ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], page)
}

/// Sends a browser on to the page, which joins the room or says what is wrong with the invite.
fn invite(uri: &Uri, end: Result<Path<String>, PathRejection>, has_page: bool) -> Response {
    let end = end.map(|end| end.0).unwrap_or_default();
    let code = match (RoomCode::from_link_end(&end), has_page) {
        (Ok(_), false) => return NO_PAGE.into_response(),
        (Err(error), false) => {
            let words = format!("Wrong invite: {error}.\n{NO_PAGE}");
            return (StatusCode::NOT_FOUND, words).into_response();
        }
        (Ok(room), true) => room.to_string(),
        // The hyphen tells the page that there was an invite, even if none of its code is left.
        (Err(_), true) => RoomCode::symbols_at_start(&end) + "-",
    };
    // The path is relative, because a proxy may put us under any prefix.
    let root = match uri.path().matches('/').count() {
        ..=1 => "./".into(),
        slashes => "../".repeat(slashes - 1),
    };
    Redirect::to(&format!("{root}#{code}")).into_response()
}
