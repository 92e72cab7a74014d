//! Cones, walls and pens get in the way.

use super::{Leg, StartPositions};
use crate::sim::phases::players::collisions::{FIRMEST_PUSH, overlap};
use crate::sim::{Event, Events, Fx, Prop, Setup, State, Surface, Trial, Vec2};

pub(super) fn stop_runner(state: &mut State, setup: &Setup, leg: &Leg) {
    let (tuning, task) = (&setup.tuning, leg.checkpoint.task);
    let has_ball = state.is_carrier(Trial::RUNNER);
    let runner = state.player_mut(Trial::RUNNER);
    let position = runner.position;

    let gates = (leg.course.checkpoints.iter()).filter(|it| it.task.is_gate());
    let room = tuning.body_radius_m + Prop::CONE_RADIUS;
    let mut push: Vec2 = gates
        .flat_map(|gate| [gate.mark.0, gate.mark.1])
        .chain(leg.course.cones.iter().copied())
        .map(|cone| overlap(position - cone, room, Vec2::ZERO))
        // A little to one side, so that a cone met head on does not hold the runner.
        .map(|push| push + push.left() / 8)
        .sum();
    for wall in leg.walls() {
        // A carrier is held further off, or the ball would poke through.
        let room = match (has_ball, runner.is_sprinting()) {
            (true, true) => tuning.sprint_dribble_m,
            (true, false) => tuning.dribble_m,
            (false, _) => tuning.body_radius_m,
        };
        let (offset, way_out) = (
            position - wall.nearest(position),
            wall.normal_toward(position),
        );
        push += overlap(offset, room + Prop::WALL_RADIUS, way_out);
    }
    runner.position += push.capped(FIRMEST_PUSH);

    let offset = runner.position - leg.spot();
    if let Some(radius) = task.pen()
        && has_ball
        && !offset.shorter_than(radius)
    {
        runner.position =
            (runner.position).toward(leg.spot() + offset.capped(radius), FIRMEST_PUSH);
        runner.velocity = runner.velocity.bounced(-offset.unit(), Fx::ZERO);
    }
}

pub(super) fn stop_ball(
    state: &mut State,
    setup: &Setup,
    leg: &Leg,
    before: StartPositions,
    events: &mut Events,
) {
    if state.carrier().is_none()
        && let Some(wall) = (leg.walls()).find(|it| it.is_crossed(before.ball, state.ball.position))
    {
        let ball = &mut state.ball;
        let normal = wall.normal_toward(before.ball);
        ball.position = before.ball;
        ball.launch(
            ball.velocity.bounced(normal, setup.tuning.body_bounce),
            ball.rise,
        );
        events.push(Event::Bounce {
            surface: Surface::Barrier,
        });
    }
}
