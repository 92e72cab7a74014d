//! What the buttons do: one file for each thing that a player can start.

pub(super) mod dragback;
pub(super) mod first_time;
pub(super) mod pass;
pub(super) mod punch;
pub(super) mod shot;
pub(super) mod slide;

use super::state::player::Kick;
use super::{Action, Player, Tuning, Vec2};

/// Commits a carrier to a kick. The short swing gives the input time to reach other machines before
/// the ball moves.
fn swing(player: &mut Player, tuning: &Tuning, kick: Kick, aim: Vec2) {
    player.kick = kick.into();
    player.aim = aim;
    player.begin(Action::Kick, tuning.kick_windup_ticks);
}
