//! The bruiser's shockwave: a light hit on every opponent nearby.

use super::{Ability, Blows};
use crate::sim::{Action, Seat, Setup, State};

pub(super) const ABILITY: Ability = Ability {
    cooldown: |tuning| tuning.shockwave_cooldown_ticks,
    unleash,
};

fn unleash(state: &mut State, setup: &Setup, seat: Seat, blows: &mut Blows) {
    let tuning = &setup.tuning;
    let centre = state.player(seat).position;
    for opponent in setup.seats_of(setup.team(seat).other()) {
        let player = state.player(opponent);
        if player.can_be_hit() && player.position.is_near(centre, tuning.shockwave_m) {
            blows.add(seat, opponent, tuning.shockwave_damage);
        }
    }
    state
        .player_mut(seat)
        .begin(Action::FollowThrough, tuning.follow_through_ticks);
}
