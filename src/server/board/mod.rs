//! Leaderboards. Runs are played and stored on a thread of their own, so that nothing which is sent
//! here can hold up a room.

mod judge;
mod ledger;
#[cfg(test)]
mod tests;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::gate::{Gate, Origin};
use crate::board::{Refusal, Reply, Request};
use crate::replay::Day;
pub use ledger::{Ledger, LedgerError};

/// The most requests that may wait. They are answered together, with one write to the disk.
pub const MAX_WAITING: usize = 256;
/// The most requests at once from one address. After twice as many, it gets one in each interval.
const PER_ADDRESS: u32 = 16;
const REQUEST_INTERVAL: Duration = Duration::from_millis(200);
/// How long a game has to send its request, and to take the reply.
const PATIENCE: Duration = Duration::from_secs(10);

/// The way to the thread that has the [`Ledger`], if the server has one.
pub(super) struct Boards {
    queue: Option<mpsc::SyncSender<(Request, oneshot::Sender<Reply>)>>,
    pub gate: Arc<Gate>,
}

impl Boards {
    pub fn new(ledger: Option<Ledger>) -> Self {
        let serve = |mut ledger: Ledger| {
            let (queue, waiting) = mpsc::sync_channel::<(_, oneshot::Sender<_>)>(MAX_WAITING);
            std::thread::spawn(move || {
                while let Ok(first) = waiting.recv() {
                    let batch = [first].into_iter().chain(waiting.try_iter());
                    let (requests, askers): (Vec<_>, Vec<_>) = batch.take(MAX_WAITING).unzip();
                    let replies = ledger.answer(&requests, Day::today());
                    (askers.into_iter().zip(replies)).for_each(|(to, reply)| _ = to.send(reply));
                }
            });
            queue
        };
        Self {
            queue: ledger.map(serve),
            gate: Gate::new(4 * MAX_WAITING as u32, PER_ADDRESS, REQUEST_INTERVAL),
        }
    }

    /// Answers the request that `asking` gives, unless its address has asked too much.
    pub async fn answer(
        &self,
        (origin, now): (Origin, Duration),
        asking: impl Future<Output = Option<Request>>,
    ) -> Result<Reply, Refusal> {
        let queue = self.queue.as_ref().ok_or(Refusal::NoBoards)?;
        let _permit = self.gate.enter(Some(origin), now).or(Err(Refusal::Busy))?;
        let (request, (to, reply)) = (asking.await.ok_or(Refusal::Malformed)?, oneshot::channel());
        queue.try_send((request, to)).or(Err(Refusal::Busy))?;
        reply.await.or(Err(Refusal::Storage))
    }

    /// Answers one request on a websocket.
    pub async fn serve(&self, mut socket: WebSocket, from: (Origin, Duration)) {
        let asking = async {
            let message = timeout(PATIENCE, socket.recv()).await.ok()??.ok()?;
            serde_json::from_str(message.to_text().ok()?).ok()
        };
        let reply = self
            .answer(from, asking)
            .await
            .unwrap_or_else(Reply::Refused);
        let text = serde_json::to_string(&reply).expect("every reply is JSON");
        _ = timeout(
            PATIENCE,
            super::socket::say_and_close(&mut socket, Message::text(text)),
        )
        .await;
    }
}
