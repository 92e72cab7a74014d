//! Noting in the log when play with no network stands still: for the menu or a [`Freeze`], or
//! because the program itself was held up, as in a hidden browser tab.

use std::time::Duration;

use bevy::prelude::*;

use super::{AppMode, Freeze, Machine, Presentation, RoomKind, Solo};
use crate::replay::Note;

/// Time that slow frames have lost is a pause once it adds up to this.
const STALL: Duration = Duration::from_millis(250);

/// The time that play has lost since the last note.
#[derive(Default)]
pub(super) struct LostTime {
    time: Duration,
    was_paused: bool,
}

pub(super) fn note(world: &mut World, mut lost: Local<LostTime>) {
    let (real, game) = (
        world.resource::<Time<Real>>(),
        world.resource::<Time<Virtual>>(),
    );
    let presentation = world.get_resource_ref::<Presentation>();
    // Time that was lost before this match or run began does not count against it.
    if presentation.is_none_or(|presentation| presentation.is_added()) {
        return *lost = default();
    }
    lost.time += real.delta().saturating_sub(game.delta());
    let is_paused = game.is_paused() || world.contains_resource::<Freeze>();
    lost.was_paused |= is_paused;
    if is_paused || !lost.was_paused && lost.time < STALL {
        return;
    }
    let milliseconds = std::mem::take(&mut *lost).time.as_millis();
    let note = Note::Paused {
        milliseconds: milliseconds.try_into().unwrap_or(u32::MAX),
    };
    match AppMode::of(world) {
        AppMode::Trial | AppMode::TakeOver => world.resource_mut::<Solo>().note_pause(note),
        AppMode::Match if RoomKind::of(world) != RoomKind::Online => {
            if let Some(game) = world.resource_mut::<Machine>().current_mut() {
                game.note_in_play(note);
            }
        }
        _ => {}
    }
}
