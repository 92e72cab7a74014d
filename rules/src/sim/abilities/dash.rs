//! The winger's dash: a burst along the stick, which ends early on reaching the ball.

use super::{Ability, AbilityUse};
use crate::sim::{Action, Player, Tuning};

pub(super) const ABILITY: Ability = Ability {
    cooldown: |tuning| tuning.dash_cooldown_ticks,
    trigger_all,
};

fn trigger_all(AbilityUse { player, setup, .. }: AbilityUse) {
    player.facing = player.heading();
    player.velocity = player.facing * setup.tuning.dash_mps;
    player.begin(Action::Dash, setup.tuning.dash_ticks);
}

/// Drops back to a sprint, so that the winger can turn at once.
pub(in crate::sim) fn end(player: &mut Player, tuning: &Tuning) {
    player.velocity = player.velocity.capped(tuning.sprint_mps);
    player.run();
}
