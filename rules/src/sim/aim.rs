//! Where a kick goes for a given stick.
//!
//! A keyboard has only eight directions, so the stick picks a target, such as a team-mate or a
//! corner, and the kick is aimed at that. Bots call these functions too, to predict their kicks.

use super::{Action, Fx, Player, Seat, Setup, State, Team, Tuning, Vec2, contest, fx};

/// The team-mate whom a pass along the unit vector `aim` would go to.
pub fn receiver(state: &State, setup: &Setup, passer: Seat, aim: Vec2) -> Option<Seat> {
    /// Being 25° off the stick counts like being about twice as far away.
    const ANGLE_WEIGHT: i32 = 12;
    let from = state.player(passer).position;
    let mates = setup
        .seats_of(setup.team(passer))
        .filter(|&mate| mate != passer);
    let in_cone = mates
        .filter(|&mate| !state.player(mate).is_knocked_out())
        .filter_map(|mate| {
            let offset = state.player(mate).position - from;
            let alignment = offset.unit().dot(aim);
            let cost =
                (offset.length() + fx!(8)) * (Fx::ONE + (Fx::ONE - alignment) * ANGLE_WEIGHT);
            (alignment >= setup.tuning.pass_cone_cos).then_some((mate, cost))
        });
    contest::best_seat(state, setup, in_cone)
}

/// Where to send a ball that takes `seconds`, for `receiver` to run onto it.
pub(crate) fn lead(setup: &Setup, receiver: &Player, seconds: Fx) -> Vec2 {
    let run = receiver.velocity * (seconds.min(fx!(2)) * setup.tuning.pass_lead);
    setup.pitch().inside(receiver.position + run, Fx::ONE)
}

/// Where a ground pass from `from` meets `receiver`.
pub(crate) fn pass_spot(setup: &Setup, from: Vec2, receiver: &Player) -> Vec2 {
    let seconds = |to: Vec2| pass_seconds(&setup.tuning, from.distance(to));
    let first_guess = lead(setup, receiver, seconds(receiver.position));
    lead(setup, receiver, seconds(first_guess))
}

/// How long a ground pass takes to roll `distance`, or to stop short of it.
pub(crate) fn pass_seconds(tuning: &Tuning, distance: Fx) -> Fx {
    let (speed, drag) = (tuning.pass_mps, tuning.rolling_drag_mps2);
    (speed - (speed * speed - drag * distance * 2).sqrt()) / drag
}

/// How long a lob is in the air.
pub(crate) fn lob_seconds(tuning: &Tuning) -> Fx {
    tuning.lob_rise_mps * 2 / tuning.gravity_mps2
}

/// The point on the goal line that a shot from `from` along `aim` is steered to: the middle for
/// straight ahead, a corner for a diagonal. A shot from afar, or backward, gets no help.
pub(crate) fn shot_spot(setup: &Setup, team: Team, from: Vec2, aim: Vec2) -> Option<Vec2> {
    let (pitch, tuning) = (setup.pitch(), &setup.tuning);
    let goal = pitch.goal_of(team.other());
    let corner = pitch.goal_half_width - tuning.shot_margin_m;
    let across = (aim.y * fx!(1.4143)).within(Fx::ONE) * corner;
    (team.view(aim).x >= Fx::ZERO && from.is_near(goal, tuning.shot_assist_m))
        .then_some(Vec2::new(goal.x, across))
}

/// The speed of `seat`'s shot with `charge` from 0 to 1.
pub(crate) fn shot_speed(state: &State, setup: &Setup, seat: Seat, charge: Fx) -> Fx {
    let tuning = &setup.tuning;
    let boost = if state.player(seat).has_power_shot() {
        tuning.power_shot
    } else {
        Fx::ONE
    };
    tuning.shot_mps.lerp(tuning.full_shot_mps, charge) * setup.build(seat).shot * boost
}

/// Whether the loose ball is about to reach `seat`, so that a press means "play it first time".
pub(crate) fn is_arriving(state: &State, setup: &Setup, seat: Seat) -> bool {
    let (ball, player, tuning) = (&state.ball, state.player(seat), &setup.tuning);
    if state.carrier().is_some() || player.action() == Action::Down {
        return false;
    }
    // Someone who presses while a team-mate's pass is on its way never means a slide or a punch.
    let is_for_us = ball
        .played_by()
        .is_some_and(|actor| setup.team_of(actor) == setup.team(seat));
    let notice = tuning.first_time_ticks.seconds() * if is_for_us { 2 } else { 1 };
    let travel = (ball.velocity - player.velocity) * notice;
    let closest = player
        .position
        .nearest_on(ball.position, travel.unit(), travel.length());
    // Allow 1.5 times the player's reach, because a player who waits for the ball steps toward it.
    closest.is_near(player.position, tuning.reach_m * fx!(1.5))
}

/// How far the nearest of `team` stands from the line between two points, up to `limit`.
pub(crate) fn clearance(
    state: &State,
    setup: &Setup,
    team: Team,
    lane: [Vec2; 2],
    limit: Fx,
) -> Fx {
    let [from, to] = lane;
    let (direction, length) = ((to - from).unit(), from.distance(to));
    let standing = setup.seats_of(team).map(|seat| state.player(seat));
    standing
        .filter(|player| !player.is_knocked_out())
        .fold(limit, |nearest, player| {
            let gap = player.position - player.position.nearest_on(from, direction, length);
            if gap.shorter_than(nearest) {
                gap.length()
            } else {
                nearest
            }
        })
}
