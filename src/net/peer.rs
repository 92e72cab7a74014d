//! One connection: whose it is, its ping, and how much it may send.

use std::collections::VecDeque;
use std::time::Duration;

use super::TICK;
use super::wire::{Beacon, Offence, Place};
use crate::replay::MachineId;

const BEACON_INTERVAL: Duration = Duration::from_millis(95);
/// The ping is the median of this many round trips, and unknown with fewer than the least.
const PING_SAMPLES: usize = 9;
const LEAST_PING_SAMPLES: usize = 3;

/// Messages are paid for in bytes, and each costs this much more for being a message.
const MESSAGE_COST: usize = 1024;
/// What a peer may send in a second: four times what the busiest honest one does in a match.
const RATE: usize = 512 << 10;
/// What it may save up: a long log, or ten seconds of datagrams that the network held back.
const BURST: usize = 4 << 20;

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
    allowance: usize,
}

impl Peer {
    pub fn new(now: Duration) -> Self {
        Self {
            heard: now,
            allowance: BURST,
            ..Self::default()
        }
    }

    /// Counts a message against the peer's allowance.
    pub fn admit(&mut self, bytes: usize, now: Duration) -> Result<(), Offence> {
        // Time that we spent frozen is credited in full, for its messages all arrive at once.
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.heard, now));
        if !elapsed.is_zero() {
            let earned = (RATE as u128 * elapsed.as_micros() / 1_000_000).try_into();
            self.allowance = (self.allowance.min(BURST)).saturating_add(earned.unwrap_or(BURST));
        }
        let left = self.allowance.checked_sub(bytes + MESSAGE_COST);
        self.allowance = left.ok_or(Offence::Flood)?;
        Ok(())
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
