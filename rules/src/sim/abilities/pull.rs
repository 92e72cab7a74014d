//! The playmaker's pull: for a moment, a loose ball nearby is drawn in.

use super::{Ability, AbilityUse};
use crate::sim::{Action, Setup, State, Vec2, fx};

pub(super) const ABILITY: Ability = Ability {
    cooldown: |tuning| tuning.pull_cooldown_ticks,
    trigger_all,
};

fn trigger_all(AbilityUse { player, setup, .. }: AbilityUse) {
    player.begin(Action::Pull, setup.tuning.pull_ticks);
}

/// What all the pulls together add to the loose ball's velocity on this tick.
pub(in crate::sim) fn acceleration(state: &State, setup: &Setup) -> Vec2 {
    let (ball, tuning) = (&state.ball, &setup.tuning);
    setup
        .seats()
        .map(|seat| state.player(seat))
        .filter(|player| player.is_doing(Action::Pull))
        .filter(|player| player.position.is_near(ball.position, tuning.pull_m))
        .map(|player| {
            // Steer the ball toward a gentle pass, because a plain attraction would make it orbit.
            let wanted = (player.position - ball.position).unit() * (tuning.pass_mps * fx!(0.7));
            (wanted - ball.velocity).capped(tuning.pull_mps2.per_tick())
        })
        .sum()
}
