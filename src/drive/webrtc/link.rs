//! Staying connected to one other machine, by making a new connection whenever the last one dies.
//!
//! The old one is kept until the new one is up, because a short outage ends by itself.

use std::time::Duration;

use super::connection::{ConnectionState, PeerConnection};
use crate::net::signalling::{Attempt, Meeting, Request, Signal};
use crate::net::{Channel, ConnectFailure, Incoming, PeerId, Rate, RateLimiter};

/// A connection that has been silent this long is made again. A live one carries ten beacons a second.
const DEAD_AFTER: Duration = Duration::from_secs(2);
const CLOSE_AFTER: Duration = Duration::from_secs(60);
/// How long a new connection has to come up.
const ATTEMPT_TIME: Duration = Duration::from_secs(10);
/// For two machines that have never connected, that time doubles up to this often.
const MOST_DOUBLINGS: u32 = 5;
/// The machine with the higher id waits this much longer, so that both do not ask at once.
const STAGGER: Duration = Duration::from_millis(1500);
/// How often a peer can make us open a connection, which is costly.
const OPENING_RATE: Rate = Rate {
    interval: Duration::from_secs(2),
    burst: 3,
};
/// A description and every candidate.
const MAX_EARLY_SIGNALS: usize = 40;

pub struct PeerLink {
    peer: PeerId,
    stagger: Duration,
    /// The connection that came up last.
    current: Option<PeerConnection>,
    /// The one that is being made, and when it was opened.
    next: Option<(PeerConnection, Duration)>,
    /// The newest introduction, with its signals, until a connection is opened for it.
    unopened: Option<(Meeting, Vec<Signal>)>,
    openings: RateLimiter,
    heard_at: Duration,
    retry_at: Duration,
    /// How many connections have been opened, or `None` once one has come up.
    fruitless_tries: Option<u32>,
    reported_failure: Option<ConnectFailure>,
    /// Whether the peer has left the meeting place, so that there is no way to call it.
    has_left: bool,
}

impl PeerLink {
    pub fn new(me: PeerId, peer: PeerId, now: Duration) -> Self {
        Self {
            peer,
            stagger: if me > peer { STAGGER } else { Duration::ZERO },
            current: None,
            next: None,
            unopened: None,
            openings: RateLimiter::default(),
            heard_at: now,
            retry_at: now + ATTEMPT_TIME,
            fruitless_tries: Some(0),
            reported_failure: None,
            has_left: false,
        }
    }

    pub fn heard_at(&self) -> Duration {
        self.heard_at
    }

    pub fn works(&self, now: Duration) -> bool {
        self.current.is_some() && now < self.heard_at + DEAD_AFTER
    }

    pub fn is_over(&self) -> bool {
        self.has_left && self.current.is_none()
    }

    pub fn meet(&mut self, meeting: Meeting, now: Duration) {
        self.has_left = false;
        if meeting.is_retry || !self.works(now) {
            (self.next, self.unopened) = (None, Some((meeting, Vec::new())));
        }
    }

    pub fn note_left(&mut self) {
        (self.has_left, self.next, self.unopened) = (true, None, None);
    }

    pub fn receive_signal(&mut self, attempt: Attempt, signal: Signal) {
        if let Some((meeting, signals)) = &mut self.unopened
            && meeting.attempt == attempt
        {
            signals.extend((signals.len() < MAX_EARLY_SIGNALS).then_some(signal));
        } else if let Some(connection) = self.connections().find(|it| it.attempt() == attempt) {
            connection.receive_signal(&signal);
        }
    }

    fn connections(&mut self) -> impl Iterator<Item = &mut PeerConnection> {
        let next = self.next.iter_mut().map(|(connection, _)| connection);
        self.current.iter_mut().chain(next)
    }

    /// Adds what has happened to `incoming`, and returns what to ask of the meeting place.
    pub fn update(&mut self, now: Duration, incoming: &mut Vec<Incoming>) -> Vec<Request> {
        self.open_next(now);
        self.read_current(now, incoming);
        self.watch_next(now, incoming);

        let (to, mut requests) = (self.peer, Vec::new());
        for connection in self.connections() {
            let (attempt, signals) = (connection.attempt(), connection.take_signals().into_iter());
            requests.extend(signals.map(|signal| Request::Signal {
                to,
                attempt,
                signal,
            }));
        }
        let is_due = now >= self.retry_at.max(self.heard_at + DEAD_AFTER) + self.stagger;
        if is_due && !self.has_left {
            self.retry_at = now + ATTEMPT_TIME;
            requests.push(Request::Meet(to));
        }
        requests
    }

    fn open_next(&mut self, now: Duration) {
        let opening = (self.unopened).take_if(|_| self.openings.spend(OPENING_RATE, now));
        let Some((meeting, signals)) = opening else {
            return;
        };
        let mut connection = PeerConnection::open(meeting);
        signals.iter().for_each(|it| connection.receive_signal(it));
        let doublings = self.fruitless_tries.unwrap_or(0).min(MOST_DOUBLINGS);
        self.retry_at = now + ATTEMPT_TIME * (1 << doublings);
        self.fruitless_tries = self.fruitless_tries.map(|tries| tries.saturating_add(1));
        self.next = Some((connection, now));
    }

    fn read_current(&mut self, now: Duration, incoming: &mut Vec<Incoming>) {
        let Some(connection) = &mut self.current else {
            return;
        };
        for (channel, bytes) in connection.take_messages() {
            incoming.push(Incoming::Message(self.peer, channel, bytes));
            self.heard_at = now;
        }
        if connection.state() == ConnectionState::Down || now > self.heard_at + CLOSE_AFTER {
            self.current = None;
        }
    }

    fn watch_next(&mut self, now: Duration, incoming: &mut Vec<Incoming>) {
        let Some((connection, opened_at)) = &mut self.next else {
            return;
        };
        let state = connection.state();
        if state == ConnectionState::Up {
            self.current = self.next.take().map(|(connection, _)| connection);
            (self.heard_at, self.retry_at, self.fruitless_tries) = (now, now, None);
            return incoming.push(Incoming::Connected(self.peer));
        }
        let has_failed = state == ConnectionState::Down || now >= *opened_at + ATTEMPT_TIME;
        if has_failed && self.fruitless_tries.is_some() {
            let failure = connection.connect_failure();
            if self.reported_failure.replace(failure) != Some(failure) {
                incoming.push(Incoming::CannotConnect(failure));
            }
        }
        if state == ConnectionState::Down {
            self.next = None;
        }
    }

    pub fn send(&mut self, channel: Channel, bytes: Vec<u8>) {
        if let Some(connection) = &mut self.current {
            connection.send(channel, bytes);
        }
    }
}
