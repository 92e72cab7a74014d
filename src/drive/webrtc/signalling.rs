//! The websocket to a signalling server, polled on each frame.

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
const HELLO_TIMEOUT: Duration = Duration::from_secs(6);
/// One frame uses at most this much of the timeout, because a long frame is not the server's fault.
const LONGEST_FRAME: Duration = Duration::from_millis(500);
/// The most replies that may wait unread. We disconnect from a server that sends more.
const MAX_UNREAD: usize = 4096;

/// A connection to a signalling server. Dropping it disconnects.
pub struct SignallingClient {
    server: ServerUrl,
    requests: UnboundedSender<Request>,
    /// The last item is an error that says why the connection closed.
    replies: Mutex<mpsc::Receiver<Result<Reply, String>>>,
    polled_at: Instant,
    /// How much longer the server may be silent, or `None` once the connection has closed.
    timeout: Option<Duration>,
    heartbeat_at: Instant,
    _task: Task<()>,
}

impl SignallingClient {
    /// Connects to `shard` of `server` and says hello. Bevy's task pools must be running.
    pub fn open(server: &ServerUrl, shard: Shard, players: usize, want: Want) -> Self {
        let (requests, unsent) = unbounded();
        let (received, replies) = mpsc::sync_channel(MAX_UNREAD);
        let url = server.socket(shard);
        let line = Self {
            server: server.clone(),
            requests,
            replies: Mutex::new(replies),
            polled_at: Instant::now(),
            timeout: Some(HELLO_TIMEOUT),
            heartbeat_at: Instant::now() + HEARTBEAT,
            _task: IoTaskPool::get().spawn(async move {
                let ending = exchange_messages(url, unsent, &received).await;
                _ = received.try_send(Err(ending));
            }),
        };
        line.send(Request::Hello(Hello {
            version: version().into(),
            players: players as u8,
            want,
        }));
        line
    }

    /// Sends `request`, unless the connection has closed.
    pub fn send(&self, request: Request) {
        _ = self.requests.unbounded_send(request);
    }

    /// The next reply, if one has come. After an error it always returns `None`.
    pub fn poll(&mut self) -> Option<Result<Reply, TransportError>> {
        let (timeout, now) = (self.timeout?, Instant::now());
        let waited = now - self.polled_at;
        self.polled_at = now;
        if now >= self.heartbeat_at {
            self.heartbeat_at = now + HEARTBEAT;
            self.send(Request::Alive);
        }
        self.timeout = timeout.checked_sub(waited.min(LONGEST_FRAME));
        let unreachable = |cause| TransportError::Unreachable {
            server: self.server.to_string(),
            cause,
        };
        let received = match self.replies.get_mut().ok()?.try_recv() {
            Ok(Ok(Reply::Refused(refusal))) => Err(TransportError::Refused(refusal)),
            Ok(reply) => reply.map_err(unreachable),
            Err(_) if self.timeout.is_some() => return None,
            Err(_) => Err(unreachable("it does not answer".into())),
        };
        self.timeout = received.is_ok().then_some(SILENCE);
        Some(received)
    }
}

/// Carries messages both ways. Returns why it stopped.
async fn exchange_messages(
    url: String,
    mut unsent: UnboundedReceiver<Request>,
    received: &mpsc::SyncSender<Result<Reply, String>>,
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
                if received.try_send(Ok(reply)).is_err() {
                    break;
                }
            }
        }
    }
    "it hung up".into()
}
