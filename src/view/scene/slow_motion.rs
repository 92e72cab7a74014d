//! Showing confirmed goals again, from the log: each before its kick-off, and all of them afterward.

use bevy::prelude::*;

use crate::drive::{Cursor, Machine, Presentation};
use crate::replay::Replay;
use crate::sim::{Event, Phase, State, TICKS_PER_SECOND, Tick, Ticks};

/// The speed of the replay, as a share of true speed.
pub const SPEED: f32 = 0.5;
/// The part of the pause for a goal that goes to celebrating it.
const CELEBRATION: Ticks = Ticks(90);
/// How much is shown after the ball has crossed the line, and the most that is shown before.
const AFTER_TICKS: u32 = 14;
const MOST_TICKS: u32 = 150;

/// Insert this after a match to have its goals shown one after another.
#[derive(Resource, Default)]
pub struct Reel {
    /// Which goal is on screen, from 0. It goes past the last when all have been shown.
    pub goal: usize,
    seconds: f32,
}

#[derive(Resource, Default)]
pub struct SlowMotion {
    /// A cursor that stays a few seconds behind the match, so that a clip never has to be played
    /// from kick-off. The number is the log's generation, which changes if the log is replaced.
    trailing: Option<(u32, Cursor)>,
    /// The ticks leading up to the last goal.
    clip: Vec<State>,
    /// The index in `clip` of the state on screen.
    position: Option<usize>,
    /// The goal of a [`Reel`] that `clip` holds, and whether it is new on this frame.
    reeled: Option<(usize, bool)>,
}

impl SlowMotion {
    /// Whether the picture has just jumped from one goal to the next.
    pub fn is_cut(&self) -> bool {
        self.reeled.is_some_and(|(_, is_new)| is_new)
    }

    /// Keeps the `length` ticks up to `end`, which `cursor` must not have passed.
    fn film(&mut self, log: &Replay, mut cursor: Cursor, end: u32, length: u32) {
        self.clip.clear();
        for tick in end.saturating_sub(length)..=end {
            cursor.play_to(log, Tick(tick), drop);
            self.clip.push(cursor.0.state);
        }
    }

    fn show_reel(&mut self, reel: &mut Reel, log: &Replay, goal: Tick) {
        let is_new = self.reeled.is_none_or(|(shown, _)| shown != reel.goal);
        self.reeled = Some((reel.goal, is_new));
        if is_new {
            reel.seconds = 0.0;
            self.film(
                log,
                Cursor::start_of(log),
                goal.0 + 2 * AFTER_TICKS,
                MOST_TICKS,
            );
        }
        let position = (reel.seconds * SPEED * TICKS_PER_SECOND as f32) as usize;
        self.position = Some(position.min(self.clip.len() - 1));
        reel.goal += usize::from(position >= self.clip.len());
    }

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
    (reel, time): (Option<ResMut<Reel>>, Res<Time>),
) {
    let slow = &mut *slow;
    let (Some(game), Some(presentation)) = (machine.current(), &presentation) else {
        return *slow = default();
    };
    let (log, generation) = (game.history().replay(), game.generation());
    if presentation.is_added() || slow.trailing.is_some_and(|(it, _)| it != generation) {
        *slow = default();
    }
    if let Some(mut reel) = reel
        && let Some((goal, _)) = game.history().goals().nth(reel.goal)
    {
        reel.seconds += time.delta_secs();
        return slow.show_reel(&mut reel, log, goal);
    }
    slow.reeled = None;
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
        let cursor = *trailing;
        slow.film(log, cursor, end, length);
    }
    // The match's ticks drive the clip, so it ends with the pause at any frame rate.
    slow.position = is_due.then(|| (f32::from(since_goal.0 - CELEBRATION.0) * SPEED) as usize);
}
