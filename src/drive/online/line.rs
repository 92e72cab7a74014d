//! One connection to a server, polled on each frame.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::tasks::{IoTaskPool, Task};
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::{FutureExt, StreamExt};

use super::platform::Socket;
use crate::net::signalling::{HEARTBEAT, Hello, Reply, Request, SILENCE, Want};
use crate::net::{ServerUrl, Shard, TransportError, version};

/// How long a server has to answer hello.
const FIRST_WAIT: Duration = Duration::from_secs(6);
/// A longer frame than this is this machine's own doing, and is not held against the server.
const LONGEST_FRAME: Duration = Duration::from_millis(500);
/// Replies that may wait for a frame. A server that sends more is hung up on.
const MAX_UNREAD: usize = 4096;

/// A conversation with a server. Dropping it hangs up.
pub struct Line {
    server: ServerUrl,
    requests: UnboundedSender<Request>,
    /// It ends with why the conversation did.
    replies: Mutex<mpsc::Receiver<Result<Reply, String>>>,
    polled_at: Instant,
    /// How much longer the server may be silent, or `None` once the line is down.
    patience: Option<Duration>,
    heartbeat_at: Instant,
    _task: Task<()>,
}

impl Line {
    /// Calls `shard` of `server`, for this many `players`. Bevy's task pools must be running.
    pub fn open(server: &ServerUrl, shard: Shard, players: usize, want: Want) -> Self {
        let (requests, unsent) = unbounded();
        let (heard, replies) = mpsc::sync_channel(MAX_UNREAD);
        let url = server.socket(shard);
        let line = Self {
            server: server.clone(),
            requests,
            replies: Mutex::new(replies),
            polled_at: Instant::now(),
            patience: Some(FIRST_WAIT),
            heartbeat_at: Instant::now() + HEARTBEAT,
            _task: IoTaskPool::get().spawn(async move {
                let ending = converse(url, unsent, &heard).await;
                _ = heard.try_send(Err(ending));
            }),
        };
        line.send(Request::Hello(Hello {
            version: version().into(),
            players: players as u8,
            want,
        }));
        line
    }

    /// Sends `request`, unless the line is down.
    pub fn send(&self, request: Request) {
        _ = self.requests.unbounded_send(request);
    }

    /// The next reply, if one has come. An error comes once, and is the last.
    pub fn poll(&mut self) -> Option<Result<Reply, TransportError>> {
        let (patience, now) = (self.patience?, Instant::now());
        let waited = now - std::mem::replace(&mut self.polled_at, now);
        if now >= self.heartbeat_at {
            self.heartbeat_at = now + HEARTBEAT;
            self.send(Request::Alive);
        }
        self.patience = patience.checked_sub(waited.min(LONGEST_FRAME));
        let unreachable = |cause| TransportError::Unreachable {
            server: self.server.to_string(),
            cause,
        };
        let heard = match self.replies.get_mut().ok()?.try_recv() {
            Ok(Ok(Reply::Refused(refusal))) => Err(TransportError::Refused(refusal)),
            Ok(reply) => reply.map_err(unreachable),
            Err(_) if self.patience.is_some() => return None,
            Err(_) => Err(unreachable("it does not answer".into())),
        };
        self.patience = heard.is_ok().then_some(SILENCE);
        Some(heard)
    }
}

/// Carries messages both ways. Returns why it stopped.
async fn converse(
    url: String,
    mut unsent: UnboundedReceiver<Request>,
    heard: &mpsc::SyncSender<Result<Reply, String>>,
) -> String {
    let mut socket = match Socket::open(url).await {
        Ok(socket) => socket,
        Err(cause) => return cause,
    };
    loop {
        futures::select! {
            request = unsent.next() => {
                let Some(Ok(text)) = request.as_ref().map(serde_json::to_string) else { break };
                // If this fails, the server's reason may still be there to read.
                socket.send(text).await;
            }
            text = socket.receive().fuse() => {
                let Some(text) = text else { break };
                let Ok(reply) = serde_json::from_str(&text) else {
                    return "its answer is not one that this version knows".into();
                };
                if heard.try_send(Ok(reply)).is_err() {
                    break;
                }
            }
        }
    }
    "it hung up".into()
}
