//! Runs a meeting place on real websockets and real time. It is polled on each frame.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::tasks::{IoTaskPool, Task};
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::{FutureExt, StreamExt};

use super::platform::Socket;
use crate::net::signalling::{
    Action, Hello, MeetingPlace, Now, Reply, Request, ServerClient, SocketEvent, SocketId, Want,
};
use crate::net::{ServerUrl, Shard, TransportError};

/// One frame counts for at most this much time, because a long frame is nobody else's fault.
const LONGEST_FRAME: Duration = Duration::from_millis(500);
/// The most messages that may wait unread. We disconnect from a host that sends more.
const MAX_UNREAD: usize = 1024;

/// A connection to a server or to Nostr relays. Dropping it disconnects.
pub struct SignallingClient {
    place: Box<dyn MeetingPlace>,
    sockets: BTreeMap<SocketId, RunningSocket>,
    reports: VecDeque<Result<Reply, TransportError>>,
    now: Duration,
    updated_at: Instant,
}

struct RunningSocket {
    unsent: UnboundedSender<String>,
    events: Mutex<mpsc::Receiver<SocketEvent>>,
    _task: Task<()>,
}

impl SignallingClient {
    /// Starts to connect to `place`. Bevy's task pools must be running.
    pub fn new(place: impl MeetingPlace + 'static) -> Self {
        Self {
            place: Box::new(place),
            sockets: BTreeMap::new(),
            reports: VecDeque::new(),
            now: Duration::ZERO,
            updated_at: Instant::now(),
        }
    }

    /// Asks `shard` of `server` for something other than a room.
    pub fn ask(server: &ServerUrl, shard: Shard, players: usize, want: Want) -> Self {
        let hello = Hello::new(players, want);
        Self::new(ServerClient::new(server.clone(), shard, hello))
    }

    /// Sends `request` with the next poll, unless the place is lost.
    pub fn send(&mut self, request: Request) {
        self.place.send(request);
    }

    /// The time since it began, less any for which this machine was frozen.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The next reply, if one has come. [`Action::Report`] says what an error means.
    pub fn poll(&mut self) -> Option<Result<Reply, TransportError>> {
        if self.reports.is_empty() {
            self.update();
        }
        self.reports.pop_front()
    }

    fn update(&mut self) {
        let (instant, mut events) = (Instant::now(), Vec::new());
        self.now += (instant - self.updated_at).min(LONGEST_FRAME);
        self.updated_at = instant;
        for (&id, socket) in &mut self.sockets {
            let unread = socket
                .events
                .get_mut()
                .into_iter()
                .flat_map(|it| it.try_iter());
            events.extend(unread.take(MAX_UNREAD).map(|event| (id, event)));
        }
        let now = Now {
            steady: self.now,
            unix: jiff::Timestamp::now().as_duration().unsigned_abs(),
        };
        for action in self.place.update(events, now) {
            match action {
                Action::Open(id, url) => _ = self.sockets.insert(id, RunningSocket::open(url)),
                Action::Send(id, text) => {
                    _ = (self.sockets.get(&id)).map(|socket| socket.unsent.unbounded_send(text));
                }
                Action::Close(id) => _ = self.sockets.remove(&id),
                Action::Report(report) => self.reports.push_back(report),
            }
        }
    }
}

impl RunningSocket {
    fn open(url: String) -> Self {
        let ((unsent, to_send), (received, events)) = (unbounded(), mpsc::sync_channel(MAX_UNREAD));
        Self {
            unsent,
            events: Mutex::new(events),
            _task: IoTaskPool::get().spawn(async move {
                let cause = exchange_messages(url, to_send, &received).await;
                // If there is no room for this, the next heartbeat shows that the socket is dead.
                _ = received.try_send(SocketEvent::Closed(cause));
            }),
        }
    }
}

/// Carries messages both ways, and answers pings whether or not frames are running. Returns why it
/// stopped.
async fn exchange_messages(
    url: String,
    mut unsent: UnboundedReceiver<String>,
    received: &mpsc::SyncSender<SocketEvent>,
) -> String {
    let mut socket = match Socket::open(url).await {
        Ok(socket) => socket,
        Err(cause) => return cause,
    };
    loop {
        futures::select! {
            text = unsent.next() => {
                let Some(text) = text else { break };
                // If this fails, the other end's reason may still be there to read.
                socket.send(text).await;
            }
            text = socket.receive().fuse() => {
                if text.is_none_or(|text| received.try_send(SocketEvent::Text(text)).is_err()) {
                    break;
                }
            }
        }
    }
    "it hung up".into()
}
