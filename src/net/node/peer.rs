//! One connection to a peer: which machine it is, its ping, and its rate limit.

use std::collections::VecDeque;
use std::time::Duration;

use crate::net::wire::{Beacon, MatchStatus};
use crate::net::{Offence, Rate, RateLimiter, TICK};
use crate::roster::MachineId;

const BEACON_INTERVAL: Duration = Duration::from_millis(95);
/// The ping is the median of the last few round trips, and unknown until the minimum have come.
const PING_SAMPLES: usize = 9;
const MIN_PING_SAMPLES: usize = 3;

/// The rate limit counts bytes, plus this many for each message so that tiny ones are limited too.
const OVERHEAD_BYTES: usize = 1024;
const BYTE_RATE: Rate = Rate {
    // Four times what the busiest honest peer sends in a match.
    interval: Duration::from_nanos(1_000_000_000 / (512 << 10)),
    // Enough for a long log, or for ten seconds of datagrams that the network held back.
    burst: 4 << 20,
};

#[derive(Default)]
pub(in crate::net) struct Peer {
    /// Known once its greeting has been checked.
    pub machine: Option<MachineId>,
    /// Whether we have sent our greeting, which must come before any other message.
    pub greeted: bool,
    pub ignored: bool,
    pub heard_at: Duration,
    pub ping: Option<Duration>,
    /// From its newest beacon.
    pub status: Option<MatchStatus>,
    pub left: bool,

    /// The revision of our profile, and the number of our match, that it was last sent.
    pub profile_sent: Option<u32>,
    pub fixture_sent: Option<u32>,
    /// When it was last sent a datagram, and how many inputs we had then.
    pub datagram_sent: (Duration, usize),
    next_beacon: Duration,

    /// Its newest clock reading, and when that arrived.
    clock: Option<(u32, Duration)>,
    round_trips: VecDeque<Duration>,
    /// When the newest of `round_trips` was measured.
    sampled_at: Option<Duration>,
    limiter: RateLimiter,
    /// The previous value of `heard_at`.
    heard_before: Duration,
}

impl Peer {
    pub fn new(now: Duration) -> Self {
        Self {
            heard_at: now,
            heard_before: now,
            ..Self::default()
        }
    }

    /// Counts a message against the peer's rate limit.
    pub fn count_message(&mut self, bytes: usize, now: Duration) -> Result<(), Offence> {
        // If this process was frozen, a backlog arrives at once. That is not the peer's fault, so
        // it is credited with all the time since we last heard from it.
        if now > self.heard_at {
            (self.heard_before, self.heard_at) = (self.heard_at, now);
        }
        let cost = (bytes + OVERHEAD_BYTES).try_into().unwrap_or(u32::MAX);
        let is_allowed = (self.limiter).spend_since(self.heard_before, cost, BYTE_RATE, now);
        is_allowed.then_some(()).ok_or(Offence::Flood)
    }

    /// Reads a beacon. Returns false, and ignores it, if a newer one has already arrived.
    pub fn receive_beacon(&mut self, beacon: &Beacon, now: Duration) -> bool {
        if self.clock.is_some_and(|(seen, _)| beacon.clock_ms <= seen) {
            return false;
        }
        // Beacons that are read on one frame have been waiting, as when this machine was frozen.
        // The wait is not the connection's, so only the newest of them counts toward the ping.
        let is_backlog = self.sampled_at == Some(now);
        self.clock = Some((beacon.clock_ms, now));
        (self.status, self.left) = (beacon.status, beacon.goodbye);
        if let Some(sent_ms) = beacon.echo_ms {
            self.sampled_at = Some(now);
            if is_backlog {
                self.round_trips.pop_back();
            } else if self.round_trips.len() == PING_SAMPLES {
                self.round_trips.pop_front();
            }
            let sent = Duration::from_millis(sent_ms.into());
            self.round_trips.push_back(now.saturating_sub(sent));
            let mut sorted = Vec::from(self.round_trips.clone());
            sorted.sort_unstable();
            self.ping = (sorted.len() >= MIN_PING_SAMPLES).then(|| sorted[sorted.len() / 2]);
        }
        true
    }

    pub fn is_beacon_due(&self, now: Duration) -> bool {
        now >= self.next_beacon
    }

    /// Limits datagrams to about one a tick: one is due after a new input, or after a tick's time.
    pub fn is_datagram_due(&self, now: Duration, inputs: usize) -> bool {
        let (sent_at, inputs_then) = self.datagram_sent;
        inputs > inputs_then || now.saturating_sub(sent_at) >= TICK - Duration::from_millis(1)
    }

    pub fn beacon(&mut self, now: Duration, status: Option<MatchStatus>, goodbye: bool) -> Beacon {
        self.next_beacon = now + BEACON_INTERVAL;
        let ms = |time: Duration| time.as_millis() as u32;
        let echo = |(clock, at): (u32, _)| clock.saturating_add(ms(now.saturating_sub(at)));
        Beacon {
            clock_ms: ms(now),
            echo_ms: self.clock.map(echo),
            status,
            goodbye,
        }
    }
}
