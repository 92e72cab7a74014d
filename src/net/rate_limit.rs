//! Rate limiting with a token bucket.

use std::time::Duration;

/// A limit of one event per `interval` on average, and `burst` events at once.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the type's line says it")]
pub struct Rate {
    pub interval: Duration,
    pub burst: u32,
}

/// One sender's token bucket, stored as the time at which it will be full again.
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimiter(Duration);

impl RateLimiter {
    /// Takes one token. Returns false, and takes nothing, if the bucket is empty.
    pub fn spend(&mut self, rate: Rate, now: Duration) -> bool {
        self.spend_since(now, 1, rate, now)
    }

    /// Takes `count` tokens for a message that may have sat unread from `since` until `now`. The
    /// tokens earned in that time all count, even beyond the burst, because the delay was ours.
    pub fn spend_since(&mut self, since: Duration, count: u32, rate: Rate, now: Duration) -> bool {
        let full_at = self.0.max(since) + count * rate.interval;
        let is_allowed = full_at <= now + rate.burst * rate.interval;
        if is_allowed {
            self.0 = full_at;
        }
        is_allowed
    }

    /// Whether the bucket is full, so that forgetting it would change nothing.
    pub fn is_full(self, now: Duration) -> bool {
        self.0 <= now
    }
}
