//! Driving LiveSplit as a run goes, by the commands of its server.

use std::fmt::Write;

use super::Clock;
use crate::sim::{Run, Ticks};

/// The game time is sent this often, so that LiveSplit's clock runs smoothly.
const UPDATE_TICKS: u16 = 3;

/// What LiveSplit has been told of the run.
#[derive(Default)]
pub struct LiveSplit {
    clock: Ticks,
    splits: usize,
}

impl LiveSplit {
    /// The lines that bring it up to date with `run`. Its game time is paused and set from here, so
    /// that it is the run's own clock to the tick.
    pub fn follow(&mut self, run: &Run) -> String {
        let (mut lines, now) = (String::new(), run.elapsed());
        let mut say = |words: std::fmt::Arguments| _ = write!(lines, "{words}\r\n");
        if now < self.clock {
            say(format_args!("reset"));
            *self = Self::default();
        }
        if now.is_running() && !self.clock.is_running() {
            say(format_args!(
                "reset\r\nstarttimer\r\ninitgametime\r\npausegametime"
            ));
            self.clock = Ticks(1);
        }
        for &split in run.splits().iter().skip(self.splits) {
            say(format_args!("setgametime {}\r\nsplit", Clock(split)));
            (self.clock, self.splits) = (split, self.splits + 1);
        }
        if now.0 >= self.clock.0 + UPDATE_TICKS {
            say(format_args!("setgametime {}", Clock(now)));
            self.clock = now;
        }
        lines
    }
}
