//! Going to any tick of a replay, from the nearest state kept before it.

use super::{PlayError, Replay};
use crate::sim::{Events, State, TICKS_PER_SECOND, Tick, step};

/// The ticks between kept states. A seek steps fewer ticks than this, and two hours of states take
/// under 4 MB.
pub const KEYFRAME_INTERVAL: u32 = 2 * TICKS_PER_SECOND;

/// A replay that has been checked, and can give its state at any tick.
#[derive(Clone, Debug)]
pub struct Timeline {
    replay: Replay,
    /// The state at each multiple of [`KEYFRAME_INTERVAL`], from 0. Before an excerpt starts, its first.
    keyframes: Vec<State>,
}

impl Timeline {
    /// Plays `replay` through once, showing `each` every tick.
    ///
    /// # Errors
    /// As [`Replay::play`].
    pub fn new(replay: Replay, mut each: impl FnMut(&State, &Events)) -> Result<Self, PlayError> {
        let up_to_start = replay.start().0 / KEYFRAME_INTERVAL + 1;
        let mut keyframes = vec![replay.first_state(); up_to_start as usize];
        replay.play(|state, events| {
            if state.tick.0.is_multiple_of(KEYFRAME_INTERVAL) {
                keyframes.push(*state);
            }
            each(state, events);
        })?;
        Ok(Self { replay, keyframes })
    }

    /// What is being played.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The state at `tick`, or the nearest that the replay has.
    pub fn seek(&self, tick: Tick) -> State {
        let tick = tick.clamp(self.replay.start(), self.replay.end()).0;
        let mut state = self.keyframes[(tick / KEYFRAME_INTERVAL) as usize];
        for row in &self.replay.rows()[state.tick.0 as usize..tick as usize] {
            step(&mut state, self.replay.setup(), row);
        }
        state
    }
}
