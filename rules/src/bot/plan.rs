//! A bot's next few inputs.
//!
//! A bot does not decide afresh on every tick. It commits to a plan and thinks again when that runs
//! out, which is both its reaction time and the reason why it does not twitch.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sim::{Button, Direction, Input, Ticks, Vec2};

/// Long enough for the rules to see a press, and about as short as a finger manages.
const TAP: Ticks = Ticks(3);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
struct HeldInput {
    input: Input,
    remaining: Ticks,
}

/// Up to three inputs, each held for a while.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub(super) struct InputPlan {
    steps: [HeldInput; 3],
    last: Input,
}

/// The stick pushed along `direction`, or let go if that is zero.
pub(super) fn stick(direction: Vec2) -> Input {
    Input::default().with_direction(Direction::nearest(direction))
}

impl InputPlan {
    pub(super) fn hold(input: Input, length: Ticks) -> Self {
        Self::default().then(input, length)
    }

    /// Taps `button`, and keeps the rest of `input` held for `length` more.
    pub(super) fn tap(input: Input, button: Button, length: Ticks) -> Self {
        Self::hold(input.with(button), TAP).then(input, length)
    }

    /// Adds a step. There is room for three.
    pub(super) fn then(mut self, input: Input, length: Ticks) -> Self {
        if let Some(free) = self
            .steps
            .iter_mut()
            .find(|step| !step.remaining.is_running())
        {
            *free = HeldInput {
                input,
                remaining: length.max(Ticks(1)),
            };
        }
        self
    }

    /// Holds the last step for `length` instead.
    pub(super) fn lasting(mut self, length: Ticks) -> Self {
        if let Some(last) = self
            .steps
            .iter_mut()
            .rfind(|step| step.remaining.is_running())
        {
            last.remaining = length;
        }
        self
    }

    /// This tick's input. If the plan has run out, `think` makes the next from the last input.
    pub(super) fn follow(&mut self, think: impl FnOnce(Input) -> Self) -> Input {
        if !self.steps.iter().any(|step| step.remaining.is_running()) {
            *self = think(self.last);
        }
        if let Some(step) = self
            .steps
            .iter_mut()
            .find(|step| step.remaining.is_running())
        {
            step.remaining.count_down();
            self.last = step.input;
        }
        self.last
    }
}
