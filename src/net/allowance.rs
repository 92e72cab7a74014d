//! Holding a sender to a rate.

use std::time::Duration;

/// One thing in each `interval` on average, and `burst` in a row.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the type's line says it")]
pub struct Rate {
    pub interval: Duration,
    pub burst: u32,
}

/// When a sender will have paid for what it has sent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance(Duration);

impl Allowance {
    /// Whether one more keeps to `rate`. If so, it is counted.
    pub fn spend(&mut self, rate: Rate, now: Duration) -> bool {
        self.spend_since(now, 1, rate, now)
    }

    /// The same for `count` at once, which may have been waiting for us ever `since` we last looked.
    /// That time is credited in full, even past the burst.
    pub fn spend_since(&mut self, since: Duration, count: u32, rate: Rate, now: Duration) -> bool {
        let paid_at = self.0.max(since) + count * rate.interval;
        let is_allowed = paid_at <= now + rate.burst * rate.interval;
        if is_allowed {
            self.0 = paid_at;
        }
        is_allowed
    }

    /// Whether it is as good as new, and so need not be remembered.
    pub fn is_paid(self, now: Duration) -> bool {
        self.0 <= now
    }
}
