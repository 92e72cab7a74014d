//! One direct connection: whose it is, and how much may come over it.

use std::time::Duration;

use crate::net::{Offence, Rate, RateLimiter};
use crate::roster::MachineId;

/// The rate limit counts bytes, plus this many for each message so that tiny ones are limited too.
const OVERHEAD_BYTES: usize = 1024;
const BYTE_RATE: Rate = Rate {
    // Four times what the busiest honest peer sends in a match.
    interval: Duration::from_nanos(1_000_000_000 / (512 << 10)),
    // Enough for a long log, or for ten seconds of datagrams that the network held back.
    burst: 4 << 20,
};
/// Forwarded traffic has an allowance of its own, in which each message counts for less. One link
/// may carry a machine's traffic with the whole room.
const FORWARDED_OVERHEAD_BYTES: usize = 256;

#[derive(Default)]
pub(super) struct Link {
    /// Known once its greeting has been checked.
    pub machine: Option<MachineId>,
    /// Whether we have sent our greeting, which must come before any other message.
    pub is_greeted: bool,
    pub is_ignored: bool,
    pub heard_at: Duration,
    /// The previous value of `heard_at`.
    heard_before: Duration,
    own_traffic: RateLimiter,
    forwarded_traffic: RateLimiter,
}

impl Link {
    pub fn new(now: Duration) -> Self {
        Self {
            heard_at: now,
            heard_before: now,
            ..Self::default()
        }
    }

    /// Takes a new connection in place of the last, if there was one. Both ends greet again.
    pub fn renew(&mut self) {
        if self.is_greeted {
            (self.machine, self.is_greeted) = (None, false);
        }
    }

    pub fn hear(&mut self, now: Duration) {
        // If this process was frozen, a backlog arrives at once. That is not the peer's fault, so
        // it is credited with all the time since we last heard from it.
        if now > self.heard_at {
            (self.heard_before, self.heard_at) = (self.heard_at, now);
        }
    }

    /// Counts a message against the peer's rate limit.
    pub fn count_own(&mut self, bytes: usize) -> Result<(), Offence> {
        let (since, cost) = (self.heard_before, cost(bytes + OVERHEAD_BYTES));
        let is_allowed = (self.own_traffic).spend_since(since, cost, BYTE_RATE, self.heard_at);
        is_allowed.then_some(()).ok_or(Offence::Flood)
    }

    /// Whether there is room for an envelope. Too many are dropped but are no offence, because
    /// either the writer or the forwarder could be to blame.
    pub fn count_forwarded(&mut self, bytes: usize) -> bool {
        let (since, cost) = (self.heard_before, cost(bytes + FORWARDED_OVERHEAD_BYTES));
        (self.forwarded_traffic).spend_since(since, cost, BYTE_RATE, self.heard_at)
    }
}

fn cost(bytes: usize) -> u32 {
    bytes.try_into().unwrap_or(u32::MAX)
}
