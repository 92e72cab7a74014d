//! The bruiser's shockwave: a light hit on every opponent nearby.

use super::{Ability, Using};
use crate::sim::Action;

pub(super) const ABILITY: Ability = Ability {
    cooldown: |tuning| tuning.shockwave_cooldown_ticks,
    unleash,
};

fn unleash(using: Using) {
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
