//! What every way of meeting has in common.

use std::time::Duration;

use super::{Reply, Request};
use crate::net::TransportError;

/// The time, by two clocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Now {
    /// Since any instant. It never jumps, so timers use it.
    pub steady: Duration,
    /// Since the Unix epoch, for dates that another machine will check.
    pub unix: Duration,
}

/// One of a meeting place's websockets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SocketId(pub usize);

/// What a websocket reports.
#[derive(Clone, Debug)]
pub enum SocketEvent {
    /// It received this.
    Text(String),
    /// It closed or never opened, for this reason.
    Closed(String),
}

/// What a meeting place asks of the code that runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Open a websocket to this address.
    Open(SocketId, String),
    /// Send this, once the socket is open.
    Send(SocketId, String),
    /// Close the socket, and report no more of its events.
    Close(SocketId),
    /// Take this in. An error before [`Reply::Entered`] is final. After it, an error means that the
    /// place is lost until the next [`Reply::Entered`].
    Report(Result<Reply, TransportError>),
}

/// Somewhere that machines meet. It has no sockets and no clock.
pub trait MeetingPlace: Send + Sync {
    /// Takes in what the sockets have reported, and acts on that and on the time.
    fn update(&mut self, events: Vec<(SocketId, SocketEvent)>, now: Now) -> Vec<Action>;
    /// Sends `request` with the next update, unless the place is lost.
    fn send(&mut self, request: Request);
}

/// The wait before dialling again, which doubles with each failure. It is partly random, so that a
/// server's machines do not all come back at once.
pub(super) fn backoff(first: Duration, longest: Duration, failures: u32) -> Duration {
    let wait = longest.min(first * (1 << failures.min(16)));
    wait * fastrand::u32(50..=100) / 100
}
