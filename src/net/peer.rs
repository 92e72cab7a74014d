//! One connection: whose it is, its ping, and how much it may send.

use std::collections::VecDeque;
use std::time::Duration;

use super::wire::{Beacon, Offence, Place};
use super::{Allowance, Rate, TICK};
use crate::replay::MachineId;

const BEACON_INTERVAL: Duration = Duration::from_millis(95);
/// The ping is the median of this many round trips, and unknown with fewer than the least.
const PING_SAMPLES: usize = 9;
const LEAST_PING_SAMPLES: usize = 3;

/// Messages are paid for in bytes, and each costs this much more for being a message.
const MESSAGE_COST: usize = 1024;
const BYTES: Rate = Rate {
    // Four times what the busiest honest peer sends in a match.
    interval: Duration::from_nanos(1_000_000_000 / (512 << 10)),
    // A long log, or ten seconds of datagrams that the network held back.
    burst: 4 << 20,
};

#[derive(Default)]
pub(super) struct Peer {
    /// Known once its greeting has been checked.
    pub machine: Option<MachineId>,
    /// Whether we have greeted it, and so can send to it.
    pub greeted: bool,
    pub ignored: bool,
    pub heard: Duration,
    pub ping: Option<Duration>,
    /// From its newest beacon.
    pub place: Option<Place>,
    pub left: bool,

    /// Which revision of our profile it has been sent, and which match.
    pub profile_sent: Option<u32>,
    pub fixture_sent: Option<u32>,
    /// When it was last sent a datagram, and how many inputs we had then.
    pub datagram_sent: (Duration, usize),
    next_beacon: Duration,

    /// Its newest clock reading, and when that arrived.
    clock: Option<(u32, Duration)>,
    round_trips: VecDeque<Duration>,
    allowance: Allowance,
    /// When it was heard before `heard`.
    heard_before: Duration,
}

impl Peer {
    pub fn new(now: Duration) -> Self {
        Self {
            heard: now,
            heard_before: now,
            ..Self::default()
        }
    }

    /// Counts a message against the peer's allowance.
    pub fn admit(&mut self, bytes: usize, now: Duration) -> Result<(), Offence> {
        // Time that we spent frozen is credited in full, for its messages all arrive at once.
        if now > self.heard {
            self.heard_before = std::mem::replace(&mut self.heard, now);
        }
        let cost = (bytes + MESSAGE_COST).try_into().unwrap_or(u32::MAX);
        let is_allowed = (self.allowance).spend_since(self.heard_before, cost, BYTES, now);
        is_allowed.then_some(()).ok_or(Offence::Flood)
    }

    /// Reads a beacon. Returns false for one that a newer has overtaken.
    pub fn hear(&mut self, beacon: &Beacon, now: Duration) -> bool {
        if self.clock.is_some_and(|(seen, _)| beacon.clock_ms <= seen) {
            return false;
        }
        self.clock = Some((beacon.clock_ms, now));
        (self.place, self.left) = (beacon.place, beacon.goodbye);
        if let Some(sent_ms) = beacon.echo_ms {
            if self.round_trips.len() == PING_SAMPLES {
                self.round_trips.pop_front();
            }
            let sent = Duration::from_millis(sent_ms.into());
            self.round_trips.push_back(now.saturating_sub(sent));
            let mut sorted = Vec::from(self.round_trips.clone());
            sorted.sort_unstable();
            self.ping = (sorted.len() >= LEAST_PING_SAMPLES).then(|| sorted[sorted.len() / 2]);
        }
        true
    }

    pub fn is_beacon_due(&self, now: Duration) -> bool {
        now >= self.next_beacon
    }

    /// Whether a datagram now keeps to one a tick: there is a new input, or a tick has gone by.
    pub fn is_datagram_due(&self, now: Duration, inputs: usize) -> bool {
        let (sent_at, inputs_then) = self.datagram_sent;
        inputs > inputs_then || now.saturating_sub(sent_at) >= TICK - Duration::from_millis(1)
    }

    pub fn beacon(&mut self, now: Duration, place: Option<Place>, goodbye: bool) -> Beacon {
        self.next_beacon = now + BEACON_INTERVAL;
        let ms = |time: Duration| time.as_millis() as u32;
        let held = |(clock, at): (u32, _)| clock.saturating_add(ms(now.saturating_sub(at)));
        Beacon {
            clock_ms: ms(now),
            echo_ms: self.clock.map(held),
            place,
            goodbye,
        }
    }
}
