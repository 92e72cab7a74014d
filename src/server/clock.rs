//! The server's time.

use std::time::{Instant, SystemTime};

use crate::net::signalling::Now;

/// Limits count steady time, so that a change to the system's clock cannot affect them. Logins are
/// dated by the system's clock as it is now, because that is what coturn checks them against.
pub struct Clock(Instant);

impl Clock {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn now(&self) -> Now {
        Now {
            steady: self.0.elapsed(),
            unix: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
        }
    }
}
