//! The bruiser's shockwave: a light hit on every opponent nearby.

use super::{Ability, AbilityUse};
use crate::sim::Action;

pub(super) const ABILITY: Ability = Ability {
    cooldown: |tuning| tuning.shockwave_cooldown_ticks,
    trigger_all,
};

fn trigger_all(using: AbilityUse) {
    let (setup, tuning) = (using.setup, &using.setup.tuning);
    for opponent in setup.seats_of(setup.team(using.seat).other()) {
        let target = using.before.player(opponent);
        if target.can_be_hit()
            && target
                .position
                .is_near(using.player.position, tuning.shockwave_m)
        {
            using
                .blows
                .add(using.seat, opponent, tuning.shockwave_damage);
        }
    }
    using
        .player
        .begin(Action::FollowThrough, tuning.follow_through_ticks);
}
