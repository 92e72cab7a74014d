//! Showing the log itself, when no session is running: to a spectator, or after the end.

use bevy::prelude::*;

use super::{Machine, Shown};
use crate::sim::TICKS_PER_SECOND;

/// How far behind the log the picture aims to stay. Rows come in bursts, and this evens them out.
const BUFFER_TICKS: f32 = 10.0;
/// Further behind than this, the picture jumps.
const JUMP_TICKS: u32 = 3 * TICKS_PER_SECOND;

pub(super) fn play(
    machine: Res<Machine>,
    mut shown: If<ResMut<Shown>>,
    time: Res<Time>,
    mut owed: Local<f32>,
) {
    let Some(game) = machine.current().filter(|game| game.session().is_none()) else {
        return;
    };
    let history = game.history();
    let behind = history.end().tick.0.saturating_sub(shown.state().tick.0);
    // Between sessions the last prediction stays up, until the log has gone past it.
    if behind == 0 && !history.state().is_over() {
        return;
    }
    let is_on_log = history.passes(shown.newest().mark()) == Some(true);
    if !is_on_log || behind > JUMP_TICKS || !game.is_following() && behind > 0 {
        return shown.jump_to(*history.head());
    }

    let pace = (1.0 + (behind as f32 - BUFFER_TICKS) / 50.0).min(3.0);
    *owed = (*owed + time.delta_secs() * TICKS_PER_SECOND as f32 * pace).min(behind as f32);
    let mut moment = *shown.newest();
    let rows = history.replay().rows()[moment.state.tick.0 as usize..].iter();
    for stepped in
        (rows.take(*owed as usize)).filter_map(|&row| moment.replay(history.setup(), row))
    {
        shown.push(stepped);
    }
    *owed = owed.fract();
}
