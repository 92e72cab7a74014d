//! Timing a short piece of work on a machine that has other things to do.

use std::hint::black_box;
use std::time::Instant;

/// The least time that some work has taken, which leaves out what else the machine was doing.
#[derive(Clone, Copy)]
pub struct FastestTime(f64);

impl Default for FastestTime {
    fn default() -> Self {
        Self(f64::MAX)
    }
}

impl FastestTime {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) {
        let start = Instant::now();
        black_box(work());
        self.0 = self.0.min(start.elapsed().as_secs_f64());
    }

    pub fn seconds(self) -> f64 {
        self.0
    }
}
