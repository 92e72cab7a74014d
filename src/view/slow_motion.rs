//! Showing a confirmed goal again, from the log, while the match waits for its kick-off.

use bevy::prelude::*;

use crate::drive::{Backdrop, Machine, Shown, Sideshow};
use crate::sim::{Event, Phase, State, Tick, Ticks, step};

/// The share of true speed.
pub const SPEED: f32 = 0.5;
/// The part of the pause for a goal that goes to celebrating it.
const CELEBRATION: Ticks = Ticks(90);
/// How much is shown after the ball has crossed the line, and the most that is shown before.
const AFTER_TICKS: u32 = 14;
const MOST_TICKS: u32 = 150;

#[derive(Resource, Default)]
pub struct SlowMotion {
    /// Follows the log at a distance, so that no goal needs it played from the start.
    trailing: Option<(u32, State)>,
    /// The ticks leading up to the last goal.
    clip: Vec<State>,
    /// The index in `clip` that is on show.
    position: Option<usize>,
}

impl SlowMotion {
    pub fn showing(&self) -> Option<&State> {
        self.clip.get(self.position?)
    }

    pub fn at(&self, tick: Tick) -> Option<&State> {
        self.clip
            .get(tick.0.checked_sub(self.clip.first()?.tick.0)? as usize)
    }
}

pub fn run(
    mut slow: ResMut<SlowMotion>,
    (machine, shown, backdrop): (Res<Machine>, Option<Res<Shown>>, Option<Res<Backdrop>>),
    sideshow: Option<Res<Sideshow>>,
) {
    let slow = &mut *slow;
    let (Some(game), Some(shown), None, None) = (machine.current(), &shown, backdrop, sideshow)
    else {
        return *slow = default();
    };
    let (setup, rows) = (game.history().setup(), game.history().replay().rows());
    if shown.is_added()
        || slow
            .trailing
            .is_some_and(|(generation, _)| generation != game.generation())
    {
        *slow = default();
    }
    let (_, trailing) =
        (slow.trailing).get_or_insert_with(|| (game.generation(), State::new(setup)));
    let advance = |state: &mut State, to: u32| {
        let rows = rows
            .get(state.tick.0 as usize..to as usize)
            .unwrap_or_default();
        rows.iter().for_each(|row| _ = step(state, setup, row));
    };
    advance(
        trailing,
        shown.confirmed.tick.0.saturating_sub(2 * MOST_TICKS),
    );

    if shown.phase() != Phase::Goal || shown.events.iter().any(|e| matches!(e, Event::Goal { .. }))
    {
        slow.clip.clear();
    }
    let since_goal = shown.state().phase_elapsed();
    let is_due = shown.phase() == Phase::Goal
        && shown.state().phase() == Phase::Goal
        && since_goal >= CELEBRATION;
    if is_due && slow.clip.is_empty() {
        let slot = setup
            .tuning
            .goal_pause_ticks
            .0
            .saturating_sub(CELEBRATION.0);
        let length = ((f32::from(slot) * SPEED) as u32).min(MOST_TICKS);
        let end = shown.state().tick.0 - u32::from(since_goal.0) + AFTER_TICKS;
        let mut state = *trailing;
        for tick in end.saturating_sub(length)..=end {
            advance(&mut state, tick);
            slow.clip.push(state);
        }
    }
    // The match's own clock runs it, so it ends with the pause whatever the frame rate.
    slow.position = is_due.then(|| (f32::from(since_goal.0 - CELEBRATION.0) * SPEED) as usize);
}
