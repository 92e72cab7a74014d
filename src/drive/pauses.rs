//! Noting in the log when play with no network stands still: for the menu or a [`Freeze`], or
//! because the program itself was held up, as in a hidden browser tab.

use std::time::Duration;

use bevy::prelude::*;

use super::{Freeze, Lag, Machine, Shown, Solo, Wire};
use crate::replay::Note;

/// Time that slow frames have lost is a pause once it adds up to this.
const STALL: Duration = Duration::from_millis(250);

/// The time that play has lost since the last note.
#[derive(Default)]
pub(super) struct Lost {
    time: Duration,
    was_paused: bool,
}

pub(super) fn note(
    (real, game): (Res<Time<Real>>, Res<Time<Virtual>>),
    (mut machine, solo, wire): (ResMut<Machine>, Option<ResMut<Solo>>, Option<Res<Wire>>),
    (freeze, lag): (Option<Res<Freeze>>, Option<Res<Lag>>),
    shown: Option<Res<Shown>>,
    mut lost: Local<Lost>,
) {
    // What was lost before this match or run is none of its business.
    if shown.is_none_or(|shown| shown.is_added()) {
        return *lost = default();
    }
    lost.time += real.delta().saturating_sub(game.delta());
    let is_paused = game.is_paused() || freeze.is_some();
    lost.was_paused |= is_paused;
    if is_paused || !lost.was_paused && lost.time < STALL {
        return;
    }
    let milliseconds = std::mem::take(&mut *lost).time.as_millis();
    let note = Note::Paused {
        milliseconds: milliseconds.try_into().unwrap_or(u32::MAX),
    };
    match (solo, machine.current_mut()) {
        (Some(mut solo), _) => solo.note_pause(note),
        (None, Some(game)) if wire.is_none() || lag.is_some() => game.note_in_play(note),
        _ => {}
    }
}
