//! Serving websockets, and carrying messages between them and the hub.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until, timeout};

use super::Config;
use super::board::Boards;
use super::clock::Clock;
use super::gate::Gate;
use super::hub::{Client, Hub};
use crate::net::signalling::{Hello, Now, Refusal, Reply, Request, SILENCE};
use crate::net::{PeerId, Rate, RateLimiter};

/// The size limit of a message from a machine. The largest real one is about 300 bytes.
pub const MAX_MESSAGE_BYTES: usize = 2048;
/// Entering a full room from a machine with many addresses takes about 500 messages.
const MESSAGE_RATE: Rate = Rate {
    interval: Duration::from_millis(20),
    burst: 1000,
};
/// After its first burst, an address may connect this often. That is also how quickly it can try
/// room codes.
const CONNECTION_INTERVAL: Duration = Duration::from_millis(500);
const HELLO_WAIT: Duration = Duration::from_secs(10);
/// A machine that has missed a heartbeat is sent a ping.
const PING_AFTER: Duration = Duration::from_secs(20);
/// A machine that reads nothing for this long is disconnected.
const WRITE_WAIT: Duration = Duration::from_secs(10);
/// The most replies that may wait for one machine. Later ones are dropped.
const MAX_UNSENT: usize = 2048;
/// How long a machine that is refused has to read why.
const REFUSAL_WAIT: Duration = Duration::from_secs(1);

/// The queue of replies to each connection.
type Senders = HashMap<PeerId, mpsc::Sender<Utf8Bytes>>;

/// What every connection shares.
pub struct ServerState {
    pub gate: Arc<Gate>,
    pub(super) boards: Boards,
    /// Becomes true when the server is shutting down.
    pub closing: watch::Sender<bool>,
    hub_and_senders: Mutex<(Hub, Senders)>,
    clock: Clock,
}

impl ServerState {
    pub fn new(config: &mut Config) -> Self {
        let limits = config.limits;
        let hub = Hub::new(limits.rooms, config.ice_servers.clone());
        Self {
            gate: Gate::new(limits.connections, limits.per_address, CONNECTION_INTERVAL),
            boards: Boards::new(config.ledger.take()),
            closing: watch::Sender::new(false),
            hub_and_senders: Mutex::new((hub, HashMap::new())),
            clock: Clock::start(),
        }
    }

    /// The steady time.
    pub fn now(&self) -> Duration {
        self.clock.now().steady
    }

    /// Lets `work` use the hub, and then sends the replies that it left in the outbox.
    pub fn with_hub<T>(&self, work: impl FnOnce(&mut Hub, Now) -> T) -> T {
        let (hub, senders) = &mut *self.lock();
        let result = work(hub, self.clock.now());
        for (to, reply) in hub.outbox.drain(..) {
            if let Some(sender) = senders.get(&to) {
                _ = sender.try_send(encode(&reply));
            }
        }
        result
    }

    fn lock(&self) -> MutexGuard<'_, (Hub, Senders)> {
        self.hub_and_senders.lock().expect("the hub does not panic")
    }

    /// Serves one websocket until it closes.
    pub async fn serve(&self, mut socket: WebSocket, client: Client) {
        // The permit is held until the refusal has been sent.
        let permit = self.gate.enter(Some(client.origin), self.now());
        let outcome = match &permit {
            Ok(_) => self.serve_admitted(&mut socket, client).await,
            Err(refusal) => Err(*refusal),
        };
        if let Err(refusal) = outcome {
            self.with_hub(|hub, _| hub.metrics.count_refusal(refusal));
            _ = timeout(REFUSAL_WAIT, refuse(&mut socket, refusal)).await;
        }
    }

    async fn serve_admitted(
        &self,
        socket: &mut WebSocket,
        mut client: Client,
    ) -> Result<(), Refusal> {
        let (sender, mut unsent) = mpsc::channel(MAX_UNSENT);
        let mut sender = Some(sender);
        let outcome = self.exchange_messages(socket, &mut unsent, |request| {
            if let Some(sender) = sender.take() {
                if let Request::Hello(Hello {
                    ticket: Some(ticket),
                    ..
                }) = &request
                {
                    client.peer = ticket.peer();
                }
                // A machine may dial again before we notice that its last connection is dead.
                // Dropping that one's sender ends it.
                self.lock().1.insert(client.peer, sender);
                self.with_hub(|hub, now| hub.leave(client.peer, now.steady));
            }
            self.with_hub(|hub, now| hub.handle(client, request, now))
        });
        let outcome = outcome.await;
        if sender.is_none() && !unsent.is_closed() {
            self.lock().1.remove(&client.peer);
            self.with_hub(|hub, now| hub.leave(client.peer, now.steady));
        }
        outcome
    }

    async fn exchange_messages(
        &self,
        socket: &mut WebSocket,
        unsent: &mut mpsc::Receiver<Utf8Bytes>,
        mut handle: impl FnMut(Request) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let (mut limiter, mut closing) = (RateLimiter::default(), self.closing.subscribe());
        let mut deadline = Instant::now() + HELLO_WAIT;
        // A game that gets no frames sends no heartbeat, but its websocket still answers a ping.
        let mut ping_at = None;
        loop {
            let outgoing = tokio::select! {
                message = socket.recv() => {
                    if !limiter.spend(MESSAGE_RATE, self.now()) {
                        return Err(Refusal::TooFast);
                    }
                    match message {
                        _ if unsent.is_closed() => return Ok(()),
                        Some(Ok(Message::Text(text))) => {
                            handle(serde_json::from_str(&text).or(Err(Refusal::Malformed))?)?;
                        }
                        Some(Ok(Message::Pong(_))) if ping_at.is_some() => {}
                        Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                        None | Some(Ok(Message::Close(_))) => return Ok(()),
                        Some(Ok(Message::Binary(_))) => return Err(Refusal::Malformed),
                        // The message was too large or malformed, or the connection broke.
                        Some(Err(_)) => {
                            _ = timeout(REFUSAL_WAIT, refuse(socket, Refusal::Malformed)).await;
                            return Ok(());
                        }
                    }
                    deadline = Instant::now() + SILENCE;
                    ping_at = Some(Instant::now() + PING_AFTER);
                    continue;
                }
                reply = unsent.recv() => match reply {
                    Some(reply) => Message::Text(reply),
                    None => return Ok(()),
                },
                () = sleep_until(ping_at.map_or(deadline, |at| deadline.min(at))) => {
                    if Instant::now() >= deadline {
                        return Err(Refusal::Silent);
                    }
                    ping_at = Some(deadline);
                    Message::Ping(Default::default())
                }
                () = async { _ = closing.wait_for(|&is_closing| is_closing).await } => {
                    return Err(Refusal::ShuttingDown);
                }
            };
            if !matches!(timeout(WRITE_WAIT, socket.send(outgoing)).await, Ok(Ok(()))) {
                return Ok(());
            }
        }
    }
}

fn encode(reply: &Reply) -> Utf8Bytes {
    let text = serde_json::to_string(reply);
    text.expect("every reply is JSON").into()
}

async fn refuse(socket: &mut WebSocket, refusal: Refusal) -> Result<(), axum::Error> {
    say_and_close(socket, Message::Text(encode(&Reply::Refused(refusal)))).await
}

pub async fn say_and_close(socket: &mut WebSocket, last: Message) -> Result<(), axum::Error> {
    socket.send(last).await?;
    socket.send(Message::Close(None)).await?;
    // Read what is left, because closing with unread data resets the connection, and the client
    // could lose that message.
    for _ in 0..MESSAGE_RATE.burst {
        if socket.recv().await.transpose()?.is_none() {
            break;
        }
    }
    Ok(())
}
