//! Bodies push each other apart, and stay on the pitch.
//!
//! Every push is worked out from where people stood before any of them, and then all are applied.
//! Resolving pair by pair would make the outcome depend on the order of the seats.

use crate::sim::{
    Action, Fx, KeeperPose, MAX_SEATS, Pitch, Seat, Setup, State, Team, Tuning, Vec2, Wall, fx,
};

/// The most that a player is pushed in one tick, in metres, so that nobody seems to jump.
pub(super) const FIRMEST_PUSH: Fx = fx!(0.25);

pub(super) fn separate(state: &mut State, setup: &Setup) {
    let width = setup.tuning.body_radius_m * 2;
    let is_standing = |&seat: &Seat| state.player(seat).action() != Action::Down;
    let mut pushes = [Vec2::ZERO; MAX_SEATS];
    for seat in setup.seats().filter(is_standing) {
        let position = state.player(seat).position;
        for team in Team::ALL {
            pushes[seat.index()] += off_keeper(state, setup, seat, team);
        }
        for other in (0..seat.0).map(Seat) {
            let offset = position - state.player(other).position;
            if offset.shorter_than(width) && is_standing(&other) {
                // Each gives way by half. Two on the very same spot part as soon as either moves.
                let push = overlap(offset, width, Vec2::ZERO) / 2;
                pushes[seat.index()] += push;
                pushes[other.index()] += -push;
            }
        }
    }
    for (owner, wall) in state.walls() {
        for seat in setup
            .seats_of(setup.team(owner).other())
            .filter(is_standing)
        {
            pushes[seat.index()] += off_wall(state, &setup.tuning, seat, wall);
        }
    }

    let pitch = setup.pitch();
    for seat in setup.seats() {
        let player = state.player_mut(seat);
        let pushed = player.position + pushes[seat.index()].capped(FIRMEST_PUSH);
        let allowed = pitch.inside(pushed, Pitch::PLAYER_MARGIN);
        if allowed.x != pushed.x {
            player.velocity.x = Fx::ZERO;
        }
        if allowed.y != pushed.y {
            player.velocity.y = Fx::ZERO;
        }
        player.position = allowed;
    }
}

/// A keeper does not give way, and one who holds the ball keeps opponents at a distance.
fn off_keeper(state: &State, setup: &Setup, seat: Seat, team: Team) -> Vec2 {
    let (tuning, keeper) = (&setup.tuning, state.keeper(team));
    let needs_room = keeper.pose() == KeeperPose::Hold && setup.team(seat) != team;
    let room = if needs_room {
        tuning.keeper_room_m
    } else {
        tuning.body_radius_m * 2
    };
    overlap(
        state.player(seat).position - keeper.position,
        room,
        team.forward(),
    )
}

/// A carrier is held further off a defender's wall, or the ball would poke through it.
fn off_wall(state: &State, tuning: &Tuning, seat: Seat, wall: &Wall) -> Vec2 {
    let position = state.player(seat).position;
    let room = if state.is_carrier(seat) {
        tuning.dribble_m + tuning.ball_radius_m
    } else {
        tuning.body_radius_m
    };
    overlap(position - wall.nearest(position, tuning), room, wall.normal)
}

/// What must be added to `offset` to make it `room` long. `way_out` serves if it has no direction.
// Nearly every call stops at the first test, which costs less than a call does.
#[inline(always)]
pub(super) fn overlap(offset: Vec2, room: Fx, way_out: Vec2) -> Vec2 {
    if offset.shorter_than(room) {
        offset.unit_or(way_out) * (room - offset.length())
    } else {
        Vec2::ZERO
    }
}
