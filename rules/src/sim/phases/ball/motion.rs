//! The ball moves: with its carrier, or by itself.

use crate::sim::abilities::{pull, wall};
use crate::sim::actions::{dragback, shot};
use crate::sim::{
    Action, Actor, Ball, Event, Events, Fx, Phase, Pitch, Player, Setup, State, Surface,
    TICKS_PER_SECOND, Ticks, Tuning, Vec2, fx,
};

/// Near the goals the ball moves at most this far at a time, in metres: less than a post is thick.
const STRIDE: Fx = fx!(0.1);
/// A bounce slower than this, in metres a second, makes no event. On the grass, it ends the
/// bouncing.
const QUIET: Fx = fx!(1.5);
/// How high a keeper holds the ball, in metres.
const HANDS: Fx = fx!(0.6);

pub(in crate::sim) fn travel(state: &mut State, setup: &Setup, events: &mut Events) {
    let (tuning, pitch) = (&setup.tuning, setup.pitch());
    match state.carrier() {
        Some(Actor::Seat(seat)) => dribble(
            &mut state.ball,
            &state.players[seat.index()],
            &pitch,
            tuning,
        ),
        Some(Actor::Keeper(team)) => {
            let hands = state.keeper(team).position + team.forward() * tuning.body_radius_m;
            let ball = &mut state.ball;
            ball.position = pitch.inside(
                ball.position.toward(hands, tuning.gather_mps.per_tick()),
                tuning.ball_radius_m,
            );
            ball.height = ball.height.toward(HANDS, tuning.gather_mps.per_tick());
        }
        None => {
            let barrier = if state.phase() == Phase::Play {
                bend(state, setup)
            } else {
                None
            };
            let grass = fall(&mut state.ball, tuning);
            let frame = roll(&mut state.ball, &pitch, tuning);
            if state.phase() == Phase::Goal {
                keep_in_net(&mut state.ball, &pitch);
            }
            if let Some(surface) = frame.or(barrier).or(grass) {
                events.push(Event::Bounce { surface });
            }
        }
    }
}

/// Keeps the ball in front of its carrier. It is eased there, so that taking it never makes it jump.
fn dribble(ball: &mut Ball, carrier: &Player, pitch: &Pitch, tuning: &Tuning) {
    let offset = match carrier.action() {
        Action::Dragback => dragback::ball_offset(carrier, tuning),
        _ if carrier.is_sprinting() => carrier.facing * tuning.sprint_dribble_m,
        _ => carrier.facing * tuning.dribble_m,
    };
    let (before, gather) = (ball.position, tuning.gather_mps.per_tick());
    ball.position =
        (before + carrier.velocity.per_tick()).toward(carrier.position + offset, gather);
    ball.height = ball.height.toward(Fx::ZERO, gather);
    pitch.contain(ball, before, tuning);
    ball.velocity = carrier.velocity;
}

/// How after-touch, pulls and defenders' walls change the ball's velocity.
fn bend(state: &mut State, setup: &Setup) -> Option<Surface> {
    shot::after_touch(state, &setup.tuning);
    state.ball.velocity =
        (state.ball.velocity + pull::acceleration(state, setup)).capped(Ball::TOP_SPEED);
    let velocity = wall::deflection(state, &setup.tuning)?;
    state.ball.launch(velocity, state.ball.rise);
    Some(Surface::Barrier)
}

/// Spin, gravity and the grass.
fn fall(ball: &mut Ball, tuning: &Tuning) -> Option<Surface> {
    if ball.spin != Fx::ZERO {
        ball.velocity += ball.velocity.unit().left() * ball.spin.per_tick();
        ball.spin = ball.spin * tuning.spin_kept;
    }
    if ball.height == Fx::ZERO && ball.rise <= Fx::ZERO {
        ball.rise = Fx::ZERO;
        ball.velocity = ball
            .velocity
            .toward(Vec2::ZERO, tuning.rolling_drag_mps2.per_tick());
        if ball.velocity.shorter_than(QUIET) {
            ball.spin = Fx::ZERO;
        }
        return None;
    }
    ball.rise = (ball.rise - tuning.gravity_mps2.per_tick()).within(Ball::TOP_SPEED);
    if ball.height + ball.rise.per_tick() > Fx::ZERO {
        return None;
    }
    ball.height = Fx::ZERO;
    if -ball.rise < QUIET {
        ball.rise = Fx::ZERO;
        return None;
    }
    ball.rise = -ball.rise * tuning.grass_bounce;
    ball.velocity = ball.velocity * tuning.grass_grip;
    Some(Surface::Grass)
}

/// Moves the ball by its velocity, and says what it met on the way.
fn roll(ball: &mut Ball, pitch: &Pitch, tuning: &Tuning) -> Option<Surface> {
    let is_loud = !ball.velocity.shorter_than(QUIET);
    let met = if ball.position.x.abs() > pitch.half_length - fx!(2) {
        roll_in_strides(ball, pitch, tuning)
    } else {
        let before = ball.position;
        shift(ball, ball.velocity.per_tick(), ball.rise.per_tick());
        pitch.contain(ball, before, tuning)
    };
    if met.is_some() {
        ball.spin = Fx::ZERO;
        ball.after_touch = Ticks::ZERO;
    }
    met.filter(|_| is_loud)
}

#[cold]
fn roll_in_strides(ball: &mut Ball, pitch: &Pitch, tuning: &Tuning) -> Option<Surface> {
    let strides = 1 + (ball.velocity.length().hypot(ball.rise).per_tick() / STRIDE).to_int();
    let parts = strides * TICKS_PER_SECOND as i32;
    let mut met = None;
    for _ in 0..strides {
        let before = ball.position;
        shift(ball, ball.velocity / parts, ball.rise / parts);
        let woodwork = pitch.ring(ball, tuning);
        if woodwork.is_some() {
            ball.rebound = tuning.rebound_ticks;
        }
        met = met.or(woodwork).or(pitch.contain(ball, before, tuning));
    }
    met
}

fn shift(ball: &mut Ball, along: Vec2, up: Fx) {
    ball.position += along;
    ball.height = (ball.height + up).clamp(Fx::ZERO, Pitch::CEILING);
}

/// Stops the ball from rolling back out after a goal.
fn keep_in_net(ball: &mut Ball, pitch: &Pitch) {
    if ball.position.x.abs() < pitch.half_length + fx!(0.4)
        && ball.velocity.x.signum() != ball.position.x.signum()
    {
        ball.velocity.x = Fx::ZERO;
    }
}
