//! Websockets: each one's life, and the post between them and the hub.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep_until, timeout};

use super::Config;
use super::gate::Gate;
use super::hub::{Caller, Hub};
use crate::net::signalling::{Refusal, Reply, SILENCE};
use crate::net::{Allowance, PeerId, Rate};

/// The largest message from a machine. A description, which is the largest kind, is about 300.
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
/// A machine that takes no reply for this long is cut off, and replies past this many are lost.
const WRITE_WAIT: Duration = Duration::from_secs(10);
const MAX_UNSENT: usize = 2048;
/// How long a machine that is refused has to read why.
const PARTING_WAIT: Duration = Duration::from_secs(1);

/// What every connection shares.
pub struct Exchange {
    pub gate: Arc<Gate>,
    /// Becomes true when the server is shutting down.
    pub closing: watch::Sender<bool>,
    desk: Mutex<(Hub, HashMap<PeerId, mpsc::Sender<Utf8Bytes>>)>,
    /// The time since the Unix epoch at one instant. Limits count on from there whatever is done
    /// to the system's clock.
    started: (Duration, Instant),
}

impl Exchange {
    pub fn new(config: &Config) -> Self {
        let limits = config.limits;
        let hub = Hub::new(limits.rooms, config.traversal.clone());
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            gate: Gate::new(limits.connections, limits.per_address, CONNECTION_INTERVAL),
            closing: watch::Sender::new(false),
            desk: Mutex::new((hub, HashMap::new())),
            started: (since_epoch, Instant::now()),
        }
    }

    pub fn now(&self) -> Duration {
        self.started.0 + self.started.1.elapsed()
    }

    /// Lets `work` use the hub, and posts the replies that it leaves.
    pub fn with_hub<T>(&self, work: impl FnOnce(&mut Hub, Duration) -> T) -> T {
        let (hub, outboxes) = &mut *self.desk.lock().expect("the hub does not panic");
        let result = work(hub, self.now());
        for (to, reply) in hub.mail.drain(..) {
            if let Some(outbox) = outboxes.get(&to) {
                _ = outbox.try_send(encode(&reply));
            }
        }
        result
    }

    fn set_outbox(&self, peer: PeerId, outbox: Option<mpsc::Sender<Utf8Bytes>>) {
        let outboxes = &mut self.desk.lock().expect("the hub does not panic").1;
        match outbox {
            Some(outbox) => outboxes.insert(peer, outbox),
            None => outboxes.remove(&peer),
        };
    }

    /// Serves one websocket until it closes.
    pub async fn serve(&self, mut socket: WebSocket, caller: Caller) {
        let pass = self.gate.enter(Some(caller.origin), self.now());
        let outcome = match &pass {
            Ok(_) => {
                let (outbox, unsent) = mpsc::channel(MAX_UNSENT);
                self.set_outbox(caller.peer, Some(outbox));
                let outcome = self.converse(&mut socket, caller, unsent).await;
                self.set_outbox(caller.peer, None);
                self.with_hub(|hub, now| hub.leave(caller.peer, now));
                outcome
            }
            Err(refusal) => Err(*refusal),
        };
        if let Err(refusal) = outcome {
            self.with_hub(|hub, _| hub.metrics.count_refusal(refusal));
            _ = timeout(PARTING_WAIT, refuse(&mut socket, refusal)).await;
        }
    }

    async fn converse(
        &self,
        socket: &mut WebSocket,
        caller: Caller,
        mut unsent: mpsc::Receiver<Utf8Bytes>,
    ) -> Result<(), Refusal> {
        let (mut allowance, mut closing) = (Allowance::default(), self.closing.subscribe());
        let mut deadline = Instant::now() + HELLO_WAIT;
        loop {
            let message = tokio::select! {
                message = socket.recv() => message,
                Some(reply) = unsent.recv() => {
                    match timeout(WRITE_WAIT, socket.send(Message::Text(reply))).await {
                        Ok(Ok(())) => continue,
                        _ => return Ok(()),
                    }
                }
                () = sleep_until(deadline.into()) => return Err(Refusal::Silent),
                () = async { _ = closing.wait_for(|&is_closing| is_closing).await } => {
                    return Err(Refusal::ShuttingDown);
                }
            };
            if !allowance.spend(MESSAGE_RATE, self.now()) {
                return Err(Refusal::TooFast);
            }
            let request = match message {
                Some(Ok(Message::Text(text))) => serde_json::from_str(&text).ok(),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                None | Some(Ok(Message::Close(_))) => return Ok(()),
                Some(Ok(Message::Binary(_))) => None,
                // Too large, not a websocket frame, or cut off, in which case nobody is listening.
                Some(Err(_)) => {
                    _ = timeout(PARTING_WAIT, refuse(socket, Refusal::Malformed)).await;
                    return Ok(());
                }
            };
            let request = request.ok_or(Refusal::Malformed)?;
            self.with_hub(|hub, now| hub.hear(caller, request, now))?;
            deadline = Instant::now() + SILENCE;
        }
    }
}

fn encode(reply: &Reply) -> Utf8Bytes {
    let text = serde_json::to_string(reply);
    text.expect("every reply is JSON").into()
}

async fn refuse(socket: &mut WebSocket, refusal: Refusal) -> Result<(), axum::Error> {
    let reply = encode(&Reply::Refused(refusal));
    socket.send(Message::Text(reply)).await?;
    socket.send(Message::Close(None)).await?;
    // Closing with anything unread resets the connection, and the reason could be lost with it.
    for _ in 0..MESSAGE_RATE.burst {
        if socket.recv().await.transpose()?.is_none() {
            break;
        }
    }
    Ok(())
}
