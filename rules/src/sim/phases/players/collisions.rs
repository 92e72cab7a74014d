//! Bodies push each other apart, and stay on the pitch.
//!
//! Every push is worked out from where people stood before any of them, and then all are applied.
//! Resolving pair by pair would make the outcome depend on the order of the seats.

use crate::sim::math::proximity;
use crate::sim::{
    Action, Actor, Events, Fx, KeeperPose, MAX_SEATS, Pitch, Seat, Setup, State, Team, Tuning,
    Vec2, Wall, fx,
};

/// The most that a player is pushed in one tick, in metres, so that nobody seems to jump.
pub(in crate::sim) const FIRMEST_PUSH: Fx = fx!(0.25);

/// What each seat is to be moved by. On most ticks, nobody is.
#[derive(Default)]
struct Pushes(Option<[Vec2; MAX_SEATS]>);

impl Pushes {
    fn add(&mut self, seat: Seat, push: Vec2) {
        self.0.get_or_insert_default()[seat.index()] += push;
    }
}

pub(in crate::sim) fn separate(state: &mut State, setup: &Setup, _: &mut Events) {
    let mut pushes = Pushes::default();
    let width = setup.tuning.body_radius_m * 2;
    proximity::close_pairs(state, width, |pair| part(state, setup, pair, &mut pushes));
    for team in Team::ALL {
        if state.keeper(team).pose() == KeeperPose::Hold {
            make_room(state, setup, team, &mut pushes);
        }
    }
    for (owner, wall) in state.walls() {
        for seat in standing(state, setup, setup.team(owner).other()) {
            pushes.add(seat, off_wall(state, &setup.tuning, seat, wall));
        }
    }
    for (player, &push) in state.players.iter_mut().zip(pushes.0.iter().flatten()) {
        if push != Vec2::ZERO {
            player.position += push.capped(FIRMEST_PUSH);
        }
    }

    let pitch = setup.pitch();
    let [along, across] = [pitch.half_length, pitch.half_width].map(|it| it - Pitch::PLAYER_MARGIN);
    for (_, player) in setup.seats().zip(&mut state.players) {
        stop_at(&mut player.position.x, &mut player.velocity.x, along);
        stop_at(&mut player.position.y, &mut player.velocity.y, across);
    }
}

fn is_standing(state: &State, setup: &Setup, seat: Seat) -> bool {
    setup.has(seat) && !state.player(seat).is_doing(Action::Down)
}

fn standing(state: &State, setup: &Setup, team: Team) -> impl Iterator<Item = Seat> {
    (setup.seats_of(team)).filter(|&seat| is_standing(state, setup, seat))
}

/// Pushes two bodies apart, if they overlap.
#[cold]
fn part(state: &State, setup: &Setup, pair: [Actor; 2], pushes: &mut Pushes) {
    if !(pair.iter().filter_map(|body| body.seat())).all(|seat| is_standing(state, setup, seat)) {
        return;
    }
    let width = setup.tuning.body_radius_m * 2;
    match pair {
        // Each moves by half the overlap. Two on exactly the same spot separate once either moves.
        [Actor::Seat(seat), Actor::Seat(other)] => {
            let offset = state.player(seat).position - state.player(other).position;
            let push = overlap(offset, width, Vec2::ZERO) / 2;
            pushes.add(seat, push);
            pushes.add(other, -push);
        }
        [Actor::Seat(seat), Actor::Keeper(team)] | [Actor::Keeper(team), Actor::Seat(seat)] => {
            // Otherwise it is for `make_room`.
            if setup.team(seat) == team || state.keeper(team).pose() != KeeperPose::Hold {
                pushes.add(seat, off_keeper(state, seat, team, width));
            }
        }
        [Actor::Keeper(_), Actor::Keeper(_)] => {}
    }
}

/// A keeper who holds the ball keeps opponents at a distance.
#[cold]
fn make_room(state: &State, setup: &Setup, team: Team, pushes: &mut Pushes) {
    for seat in standing(state, setup, team.other()) {
        pushes.add(
            seat,
            off_keeper(state, seat, team, setup.tuning.keeper_room_m),
        );
    }
}

/// A keeper does not give way.
fn off_keeper(state: &State, seat: Seat, team: Team, room: Fx) -> Vec2 {
    let offset = state.player(seat).position - state.keeper(team).position;
    overlap(offset, room, team.forward())
}

/// Clamps one coordinate of a position, and stops its movement at the limit.
fn stop_at(position: &mut Fx, speed: &mut Fx, limit: Fx) {
    if position.exceeds(limit) {
        std::hint::cold_path();
        (*position, *speed) = (position.within(limit), Fx::ZERO);
    }
}

/// A carrier is held further off a defender's wall, or the ball would poke through it.
#[inline(never)]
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
pub(in crate::sim) fn overlap(offset: Vec2, room: Fx, way_out: Vec2) -> Vec2 {
    if offset.shorter_than(room) {
        let (way, length) = offset.unit_and_length();
        (if offset == Vec2::ZERO { way_out } else { way }) * (room - length)
    } else {
        Vec2::ZERO
    }
}
