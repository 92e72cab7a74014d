//! Bodies push each other apart, and stay on the pitch.
//!
//! Every push is worked out from where people stood before any of them, and then all are applied.
//! Resolving pair by pair would make the outcome depend on the order of the seats.

use crate::sim::{Action, Fx, KeeperPose, MAX_SEATS, Pitch, Seat, Setup, State, Team, Vec2, fx};

/// The most that a player is pushed in one tick, in metres, so that nobody seems to jump.
const FIRMEST_PUSH: Fx = fx!(0.25);

pub(super) fn separate(state: &mut State, setup: &Setup) {
    let width = setup.tuning.body_radius_m * 2;
    let standing = setup
        .seats()
        .filter(|&seat| state.player(seat).action() != Action::Down);
    let mut pushes = [Vec2::ZERO; MAX_SEATS];
    for seat in standing.clone() {
        let position = state.player(seat).position;
        pushes[seat.index()] += off_fixtures(state, setup, seat);
        for other in standing.clone().take_while(|&other| other < seat) {
            let offset = position - state.player(other).position;
            if offset.shorter_than(width) {
                // Each gives way by half. Two on the very same spot part as soon as either moves.
                let push = overlap(offset, width, Vec2::ZERO) / 2;
                pushes[seat.index()] += push;
                pushes[other.index()] += -push;
            }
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

/// The push on `seat` from what does not give way: the keepers, and opponents' walls.
fn off_fixtures(state: &State, setup: &Setup, seat: Seat) -> Vec2 {
    let (tuning, team) = (&setup.tuning, setup.team(seat));
    let position = state.player(seat).position;
    let keepers = Team::ALL.into_iter().map(|side| {
        let keeper = state.keeper(side);
        let needs_room = side != team && keeper.pose() == KeeperPose::Hold;
        let room = if needs_room {
            tuning.keeper_room_m
        } else {
            tuning.body_radius_m * 2
        };
        overlap(position - keeper.position, room, side.forward())
    });
    // A carrier is held further off a wall, or the ball would poke through it.
    let margin = if state.is_carrier(seat) {
        tuning.dribble_m + tuning.ball_radius_m
    } else {
        tuning.body_radius_m
    };
    let walls = state
        .walls()
        .filter(|&(owner, _)| setup.team(owner) != team)
        .map(|(_, wall)| {
            overlap(
                position - wall.nearest(position, tuning),
                margin,
                wall.normal,
            )
        });
    keepers.chain(walls).sum()
}

/// What must be added to `offset` to make it `room` long. `way_out` serves if it has no direction.
#[inline]
fn overlap(offset: Vec2, room: Fx, way_out: Vec2) -> Vec2 {
    if offset.shorter_than(room) {
        offset.unit_or(way_out) * (room - offset.length())
    } else {
        Vec2::ZERO
    }
}
