//! The keepers move: they cover the angle, come for a ball that is close, and dive at a shot.
//!
//! Each of their weaknesses is a way to score. They walk slowly, so a pass across the goal beats
//! them. They take time to react, so a close, hard or curling shot beats them. They stand off their
//! line and run back slowly, so a short lob beats them.

use crate::sim::math::sums::{Exact, Rough, Sums};
use crate::sim::{Ball, Events, Fx, KeeperPose, Pitch, Setup, State, Team, Vec2, fx};

/// A keeper dives for a ball that is coming faster than this, in metres a second, and walks to the
/// rest.
const DIVE_FOR: Fx = fx!(9);
/// A keeper stays up until the ball is this many seconds away.
const DIVE_WITHIN: Fx = fx!(0.7);
/// A keeper is furthest off the line for a ball this near the goal, in metres.
const NEAR: Fx = fx!(11);
/// A keeper is back on the line for a ball this far away, so that long lobs do not score.
const FAR: Fx = fx!(19);

pub(super) fn guard(state: &mut State, setup: &Setup, _: &mut Events) {
    if setup.has_laws() {
        guard_goal::<Rough>(state, setup, Team::Home);
        guard_goal::<Rough>(state, setup, Team::Away);
    } else {
        (Team::ALL.into_iter()).for_each(|team| guard_goal::<Exact>(state, setup, team));
    }
}

#[inline(always)]
pub(super) fn guard_goal<S: Sums>(state: &mut State, setup: &Setup, team: Team) {
    let (tuning, pitch, vigour) = (&setup.tuning, setup.pitch(), state.keeper_vigour(setup));
    let keeper = *state.keeper(team);
    let walk = |spot| (spot, tuning.keeper_mps);
    let stay = (keeper.position, Fx::ZERO);
    let (pose, (spot, speed)) = match (keeper.pose(), shot_crossing(state, setup, team)) {
        (KeeperPose::Hold, _) => (KeeperPose::Hold, walk(home(setup, team))),
        (KeeperPose::Down, _) if keeper.pose_elapsed < tuning.keeper_down_ticks => {
            (KeeperPose::Down, stay)
        }
        (KeeperPose::Dive, None) => (KeeperPose::Down, stay),
        (_, None) => (
            KeeperPose::Ready,
            walk(station::<S>(state, setup, &pitch, team)),
        ),
        (pose, Some(_)) if !has_reacted(state, setup) => (pose, stay),
        (KeeperPose::Ready, Some(spot))
            if spot.is_near(keeper.position, tuning.keeper_reach_m / 2) =>
        {
            (KeeperPose::Ready, walk(spot))
        }
        (_, Some(spot)) => (
            KeeperPose::Dive,
            (spot, state.keeper_reflexes(setup, Fx::ZERO).1),
        ),
    };

    let spot = pitch.inside(spot, Pitch::PLAYER_MARGIN);
    let is_retreating = pose != KeeperPose::Down && is_lobbed(state, setup, team);
    let keeper = &mut state.keepers[team.index()];
    keeper.adopt(pose);
    // Speed is proportional to the gap, so that the keeper slows down and does not overshoot.
    keeper.velocity = S::capped(
        (spot - keeper.position).capped(fx!(2)) * fx!(10),
        speed * vigour,
    );
    if is_retreating {
        let to_line = pitch.inside(pitch.goal_of(team), Pitch::PLAYER_MARGIN) - keeper.position;
        keeper.velocity.x = (to_line.x * 10).within(tuning.keeper_retreat_mps);
    }
    keeper.position += keeper.velocity.per_tick();
}

fn has_reacted(state: &State, setup: &Setup) -> bool {
    state.ball.age >= state.keeper_reflexes(setup, state.ball.spin).0
}

/// Where a keeper stands at kick-off.
pub(in crate::sim) fn home(setup: &Setup, team: Team) -> Vec2 {
    setup.pitch().goal_of(team) + team.forward() * setup.tuning.keeper_depth_m
}

/// Where to stand when there is no shot: on the line from the goal to the ball.
#[inline(always)]
fn station<S: Sums>(state: &State, setup: &Setup, pitch: &Pitch, team: Team) -> Vec2 {
    let (ball, tuning) = (&state.ball, &setup.tuning);
    let goal = pitch.goal_of(team);
    let is_safe = || {
        let is_ours = (state.carrier()).is_some_and(|actor| setup.team_of(actor) == team);
        let is_walked_in = setup.has_laws() && team.view(ball.velocity).x < Fx::ZERO;
        is_ours && !is_walked_in
    };
    if ball.position.is_near(goal, tuning.keeper_range_m)
        && ball.height < tuning.keeper_height_m
        && !is_safe()
    {
        return ball.position;
    }
    let way = ball.position - goal;
    let depth = if way.shorter_than(FAR) && !state.are_keepers_set(setup) {
        let remoteness = (way.length().max(NEAR) - NEAR) / (FAR - NEAR);
        (tuning.keeper_advance_m).lerp(tuning.keeper_depth_m, remoteness)
    } else {
        tuning.keeper_depth_m
    };
    let out = S::resized(way, depth);
    // Wider than the line itself, because a shooter on the wing sees more of the near post.
    goal + Vec2::new(out.x, (out.y * fx!(1.25)).within(pitch.goal_half_width))
}

/// Whether the keeper has seen that the ball is going over their head.
#[inline(always)]
fn is_lobbed(state: &State, setup: &Setup, team: Team) -> bool {
    let (ball, tuning) = (&state.ball, &setup.tuning);
    // The keeper of a time trial never runs back, so that its records stand.
    if ball.height < Fx::ONE
        || tuning.keeper_retreat_mps == Fx::ZERO
        || setup.trial.is_some()
        || !has_reacted(state, setup)
        || !is_goalbound(ball, setup, team, Fx::ONE)
    {
        return false;
    }
    let seconds =
        ((state.keeper(team).position.x - ball.position.x) / ball.velocity.x).max(Fx::ZERO);
    ball.height_after(seconds, tuning.gravity_mps2) > tuning.keeper_height_m * fx!(0.85)
}

/// The nearest point to the keeper on the path of a fast ball that threatens the goal.
#[inline(always)]
fn shot_crossing(state: &State, setup: &Setup, team: Team) -> Option<Vec2> {
    let ball = &state.ball;
    if state.carrier().is_some()
        || ball.velocity.shorter_than(DIVE_FOR)
        || !is_goalbound(ball, setup, team, Fx::ONE)
    {
        return None;
    }
    let (path, keeper) = (ball.velocity * DIVE_WITHIN, state.keeper(team).position);
    let (along, length) = path.unit_and_length();
    ((keeper - ball.position).dot(along) < length)
        .then(|| keeper.nearest_on(ball.position, along, length))
}

/// Whether the ball, going straight on, would enter `team`'s goal or miss it by under `margin`.
pub(super) fn is_goalbound(ball: &Ball, setup: &Setup, team: Team, margin: Fx) -> bool {
    let pitch = setup.pitch();
    let closing = -team.view(ball.velocity).x;
    let distance = team.view(ball.position).x + pitch.half_length;
    if closing < Fx::ONE || distance > closing * 3 {
        return false;
    }
    let seconds = distance / closing;
    (ball.position.y + ball.velocity.y * seconds).abs() < pitch.goal_half_width + margin
        && ball.height_after(seconds, setup.tuning.gravity_mps2) < pitch.goal_height + margin
}
