//! Limiting connections, in total and for each address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::net::signalling::Refusal;
use crate::net::{Rate, RateLimiter};

/// The address that limits apply to. For IPv6 it is the /64, because one subscriber has all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin(IpAddr);

impl From<IpAddr> for Origin {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

pub struct Gate {
    max: u32,
    max_per_origin: u32,
    /// How quickly one origin may make connections.
    rate: Rate,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    all: u32,
    each: HashMap<Origin, (u32, RateLimiter)>,
}

/// Counts as one open connection until it is dropped.
pub struct Permit(Arc<Gate>, Option<Origin>);

impl Gate {
    /// After a burst of twice `max_per_origin`, an origin may connect once in each `interval`.
    pub fn new(max: u32, max_per_origin: u32, interval: Duration) -> Arc<Self> {
        let burst = max_per_origin.saturating_mul(2);
        Arc::new(Self {
            max,
            max_per_origin,
            rate: Rate { interval, burst },
            counts: Mutex::default(),
        })
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().expect("counting does not panic")
    }

    /// Admits a connection from `origin`. A proxy's is `None`, and counts only toward the total.
    pub fn enter(
        self: &Arc<Self>,
        origin: Option<Origin>,
        now: Duration,
    ) -> Result<Permit, Refusal> {
        let mut counts = self.counts();
        if counts.all >= self.max {
            return Err(Refusal::ServerFull);
        }
        if let Some(origin) = origin {
            let (count, limiter) = counts.each.entry(origin).or_default();
            if *count >= self.max_per_origin {
                return Err(Refusal::TooMany);
            }
            if !limiter.spend(self.rate, now) {
                return Err(Refusal::TooFast);
            }
            *count += 1;
        }
        counts.all += 1;
        Ok(Permit(self.clone(), origin))
    }

    /// How many connections are open.
    pub fn count(&self) -> u32 {
        self.counts().all
    }

    /// Forgets each origin that has no open connection and a full token bucket.
    pub fn sweep(&self, now: Duration) {
        let each = &mut self.counts().each;
        each.retain(|_, (count, limiter)| *count > 0 || !limiter.is_full(now));
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.0.counts();
        counts.all -= 1;
        if let Some((count, _)) = self.1.and_then(|origin| counts.each.get_mut(&origin)) {
            *count -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn from(address: &str) -> Option<Origin> {
        Some(address.parse::<IpAddr>().unwrap().into())
    }

    #[test]
    fn an_address_is_held_to_its_share_and_the_server_to_its_whole() {
        let gate = Gate::new(3, 1, SECOND);
        let enter = |address| gate.enter(from(address), Duration::ZERO);
        let first = enter("2001:db8::1").unwrap();
        assert_eq!(enter("2001:db8::2").err(), Some(Refusal::TooMany));
        let _second = enter("192.0.2.1").unwrap();
        assert_eq!(enter("::ffff:192.0.2.1").err(), Some(Refusal::TooMany));
        let _third = enter("2001:db8:0:1::1").unwrap();
        assert_eq!(enter("192.0.2.2").err(), Some(Refusal::ServerFull));
        drop(first);
        assert!(enter("2001:db8::2").is_ok());
    }

    #[test]
    fn trying_one_code_after_another_is_slowed_and_then_forgotten() {
        let gate = Gate::new(100, 2, SECOND);
        let origin = from("192.0.2.1");
        let tries = |now| (0..100).filter(|_| gate.enter(origin, now).is_ok()).count();
        assert_eq!([tries(Duration::ZERO), tries(SECOND)], [4, 1]);
        gate.sweep(2 * SECOND);
        assert_eq!(tries(2 * SECOND), 1);
        gate.sweep(6 * SECOND);
        assert!(gate.counts().each.is_empty());
    }
}
