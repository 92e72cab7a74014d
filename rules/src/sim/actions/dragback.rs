//! The dragback: roll the ball back under the sole and turn. No tackle lands while it lasts, but a
//! punch does.

use crate::sim::{Action, Fx, Player, Tuning, Vec2, fx};

/// Turns toward the stick, or right round if the stick does not point somewhere new.
pub(in crate::sim) fn begin(player: &mut Player, tuning: &Tuning) {
    let turn = player
        .held
        .stick()
        .filter(|stick| stick.dot(player.facing) < fx!(0.5));
    player.aim = turn.unwrap_or(-player.facing);
    player.velocity = Vec2::ZERO;
    player.dragback_cooldown = tuning.dragback_ticks + tuning.dragback_cooldown_ticks;
    player.begin(Action::Dragback, tuning.dragback_ticks);
}

/// The ball's offset from the player. It is drawn in from the front, then out the new way.
pub(in crate::sim) fn ball_offset(player: &Player, tuning: &Tuning) -> Vec2 {
    player.aim * (tuning.dribble_m * (player.progress() * 2).min(Fx::ONE))
}
