//! Showing a match from its confirmed log while this machine runs no ggrs session: as a spectator,
//! on the way into a seat, or after the end.

use bevy::prelude::*;

use super::{Cursor, Machine, Presentation};
use crate::sim::{TICKS_PER_SECOND, Tick};

/// How far behind the log the picture aims to stay. Rows come in bursts, and this evens them out.
const BUFFER_TICKS: f32 = 10.0;
/// Further behind than this, the picture jumps.
const JUMP_TICKS: u32 = 3 * TICKS_PER_SECOND;

pub(super) fn play(
    machine: Res<Machine>,
    mut presentation: If<ResMut<Presentation>>,
    time: Res<Time>,
    mut ticks_due: Local<f32>,
) {
    let Some(game) = machine.current().filter(|game| game.session().is_none()) else {
        return;
    };
    let history = game.history();
    let behind = history
        .end()
        .tick
        .0
        .saturating_sub(presentation.state().tick.0);
    // Between sessions the last prediction stays up, until the log has gone past it.
    if behind == 0 && !history.state().is_over() {
        return;
    }
    let is_on_log = history.contains(presentation.newest().position()) == Some(true);
    if !is_on_log || behind > JUMP_TICKS || !game.own_seats().is_empty() && behind > 0 {
        return presentation.jump_to(*history.head());
    }

    // Play a little faster when far behind the log, and a little slower when close to its end.
    let pace = (1.0 + (behind as f32 - BUFFER_TICKS) / 50.0).min(3.0);
    *ticks_due =
        (*ticks_due + time.delta_secs() * TICKS_PER_SECOND as f32 * pace).min(behind as f32);
    let tick = Tick(presentation.state().tick.0 + *ticks_due as u32);
    Cursor(*presentation.newest()).play_to(history.replay(), tick, |it| presentation.push(it));
    *ticks_due = ticks_due.fract();
}
