//! A place in a log. The viewer, a spectator's picture and the replay of a goal each move one.

use crate::replay::Replay;
use crate::sim::Tick;
use crate::snapshot::{PlayedTick, Snapshot};

/// The match at some tick of a log. It moves forward by playing the log's rows.
#[derive(Clone, Copy)]
pub struct Cursor(pub Snapshot);

impl Cursor {
    /// The cursor before the first tick of `log`.
    pub fn start_of(log: &Replay) -> Self {
        Self(Snapshot::new(log.setup()))
    }

    /// Moves forward to `tick`, or to the end of `log` if that is sooner, and shows `visit` each
    /// tick on the way. A tick that is already behind the cursor leaves it where it is.
    pub fn play_to(&mut self, log: &Replay, tick: Tick, mut visit: impl FnMut(PlayedTick)) {
        let rows = log.rows().iter().take(tick.0 as usize);
        for &row in rows.skip(self.0.state.tick.0 as usize) {
            if let Some(played) = self.0.replay(log.setup(), row) {
                visit(played);
            }
        }
    }
}
