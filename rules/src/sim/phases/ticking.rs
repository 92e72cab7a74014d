//! A tick under way, which can show the state after each of its phases.

use crate::sim::named_enum;
use crate::sim::{Events, Setup, State};

named_enum! {
    /// One phase of a tick. A tick runs only those that apply, in about this order.
    TickPhase {
        /// Every timer runs.
        Timers = "timers",
        /// The row is read, and presses are found.
        Controls = "controls",
        /// A kick-off or a run waits for its start.
        KickOff = "kick-off",
        /// Presses become actions, and actions move on.
        Actions = "actions",
        /// Players run, turn and tire.
        Movement = "movement",
        /// The keepers move.
        Keepers = "keepers",
        /// A course's walls and pens stop the runner, and later the ball.
        Obstacles = "obstacles",
        /// Bodies push each other apart.
        Collisions = "collisions",
        /// Punches and abilities land.
        Hits = "hits",
        /// The ball moves.
        Ball = "ball",
        /// A course's defenders move.
        Defenders = "defenders",
        /// A goal is given, or a checkpoint.
        Scoring = "scoring",
        /// Claims on the ball are settled.
        Possession = "possession",
        /// The referee counts how long a side has kept the ball.
        TimeWasting = "time-wasting",
        /// The carrier lets the ball go.
        Kicks = "kicks",
        /// Pickups come and go.
        Pickups = "pickups",
        /// The pause after a goal or a foul ends.
        Restart = "restart",
        /// The final whistle goes, if it is time.
        Clock = "clock",
    }
}

pub(super) struct TickContext<'a, W> {
    pub state: &'a mut State,
    pub setup: &'a Setup,
    pub events: &'a mut Events,
    pub watch: W,
}

/// A function that is called with the state after each phase.
pub(super) trait Observer: FnMut(TickPhase, &mut State) {}
impl<W: FnMut(TickPhase, &mut State)> Observer for W {}

impl<W: Observer> TickContext<'_, W> {
    #[inline(always)]
    pub fn run(&mut self, phase: TickPhase, rule: impl FnOnce(&mut State, &Setup, &mut Events)) {
        rule(self.state, self.setup, self.events);
        (self.watch)(phase, self.state);
    }
}
