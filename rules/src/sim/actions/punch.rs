//! The punch. What it does to its target is in `phases::players::hits`.

use crate::sim::{Action, Fx, Player, Seat, Setup, State, Tuning, contest};

pub(in crate::sim) fn begin(player: &mut Player, tuning: &Tuning) {
    player.begin(Action::PunchWindup, tuning.strike_windup_ticks);
}

/// Whom a punch from `seat` lands on: the nearest opponent in reach who is not behind.
pub(in crate::sim) fn target(state: &State, setup: &Setup, seat: Seat) -> Option<Seat> {
    let striker = state.player(seat);
    let in_reach = setup
        .seats_of(setup.team(seat).other())
        .filter_map(|opponent| {
            let player = state.player(opponent);
            let offset = player.position - striker.position;
            (player.can_be_hit()
                && offset.shorter_than(setup.tuning.strike_reach_m)
                && offset.dot(striker.facing) >= Fx::ZERO)
                .then(|| (opponent, offset.length()))
        });
    contest::best_seat(state, setup, in_reach)
}

pub(in crate::sim) fn follow_through(player: &mut Player, tuning: &Tuning, landed: bool) {
    let length = if landed {
        tuning.follow_through_ticks
    } else {
        tuning.miss_ticks
    };
    player.begin(Action::FollowThrough, length);
}
