//! A stand-in for a person, for machines that play with nobody at the keyboard.

use super::{Difficulty, InputPlan, View, think};
use crate::sim::{Input, Level, Row, Seat, Setup, State, Tick, Ticks};

/// People change what they hold about four times a second, and rollback's cost depends on it. Half
/// of a bot's decisions change nothing, so deciding this often gives that rate.
const REACTION: Ticks = Ticks(8);

/// Plays one seat from outside the rollback. Its inputs are sent and predicted like a person's.
#[derive(Clone, Debug)]
pub struct Autopilot {
    seat: Seat,
    level: Level,
    plan: InputPlan,
    decided: Option<(Tick, Input)>,
}

impl Autopilot {
    /// An autopilot that judges like a bot of `level`, and changes its input as often as a person
    /// does.
    pub fn new(seat: Seat, level: Level) -> Self {
        Self {
            seat,
            level,
            plan: InputPlan::default(),
            decided: None,
        }
    }

    /// What to hold next. `state` may be a prediction, and may jump. While the match is stalled on
    /// one tick, the answer stays the same.
    pub fn decide(&mut self, state: &State, setup: &Setup) -> Input {
        if let Some((tick, input)) = self.decided
            && tick == state.tick
        {
            return input;
        }
        let input = self.plan.follow(|last| {
            let mut difficulty = Difficulty::of(self.level, setup);
            if self.level != Level::Easy {
                difficulty.reaction = REACTION;
            }
            think(&View::new(
                state,
                setup,
                &Row::BOTS,
                self.seat,
                difficulty,
                last,
            ))
        });
        self.decided = Some((state.tick, input));
        input
    }
}
