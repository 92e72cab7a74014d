//! Showing a confirmed goal again, from the log, while the match waits for its kick-off.

use bevy::prelude::*;

use crate::drive::{Cursor, Machine, Presentation};
use crate::sim::{Event, Phase, State, Tick, Ticks};

/// The speed of the replay, as a share of true speed.
pub const SPEED: f32 = 0.5;
/// The part of the pause for a goal that goes to celebrating it.
const CELEBRATION: Ticks = Ticks(90);
/// How much is shown after the ball has crossed the line, and the most that is shown before.
const AFTER_TICKS: u32 = 14;
const MOST_TICKS: u32 = 150;

#[derive(Resource, Default)]
pub struct SlowMotion {
    /// A cursor that stays a few seconds behind the match, so that a clip never has to be played
    /// from kick-off. The number is the log's generation, which changes if the log is replaced.
    trailing: Option<(u32, Cursor)>,
    /// The ticks leading up to the last goal.
    clip: Vec<State>,
    /// The index in `clip` of the state on screen.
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

/// Forgets the last match.
pub fn clear(mut slow: ResMut<SlowMotion>) {
    *slow = default();
}

pub fn run(
    mut slow: ResMut<SlowMotion>,
    (machine, presentation): (Res<Machine>, Option<Res<Presentation>>),
) {
    let slow = &mut *slow;
    let (Some(game), Some(presentation)) = (machine.current(), &presentation) else {
        return *slow = default();
    };
    let (log, generation) = (game.history().replay(), game.generation());
    if presentation.is_added() || slow.trailing.is_some_and(|(it, _)| it != generation) {
        *slow = default();
    }
    let (_, trailing) = (slow.trailing).get_or_insert_with(|| (generation, Cursor::start_of(log)));
    let behind = presentation.confirmed.tick.0.saturating_sub(2 * MOST_TICKS);
    trailing.play_to(log, Tick(behind), drop);

    if presentation.phase() != Phase::Goal
        || presentation
            .events
            .iter()
            .any(|e| matches!(e, Event::Goal { .. }))
    {
        slow.clip.clear();
    }
    let since_goal = presentation.state().phase_elapsed();
    let is_due = presentation.phase() == Phase::Goal
        && presentation.state().phase() == Phase::Goal
        && since_goal >= CELEBRATION;
    if is_due && slow.clip.is_empty() {
        let slot = log
            .setup()
            .tuning
            .goal_pause_ticks
            .0
            .saturating_sub(CELEBRATION.0);
        let length = ((f32::from(slot) * SPEED) as u32).min(MOST_TICKS);
        let end = presentation.state().tick.0 - u32::from(since_goal.0) + AFTER_TICKS;
        let mut cursor = *trailing;
        for tick in end.saturating_sub(length)..=end {
            cursor.play_to(log, Tick(tick), drop);
            slow.clip.push(cursor.0.state);
        }
    }
    // The match's ticks drive the clip, so it ends with the pause at any frame rate.
    slow.position = is_due.then(|| (f32::from(since_goal.0 - CELEBRATION.0) * SPEED) as usize);
}
