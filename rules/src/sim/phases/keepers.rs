//! The keepers move: they cover the angle, come for a ball that is close, and dive at a shot.
//!
//! Each of their weaknesses is a way to score. They walk slowly, so a pass across the goal beats
//! them. They take time to react, so a close, hard or curling shot beats them. They stand off their
//! line, so a lob beats them.

use crate::sim::{
    Ball, Events, Fx, KeeperPose, Pitch, Setup, State, Team, Ticks, Tuning, Vec2, fx,
};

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
    guard_goal(state, setup, Team::Home);
    guard_goal(state, setup, Team::Away);
}

#[inline(always)]
pub(super) fn guard_goal(state: &mut State, setup: &Setup, team: Team) {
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
        (_, None) => (KeeperPose::Ready, walk(station(state, setup, &pitch, team))),
        (pose, Some(_)) if !has_reacted(&state.ball, tuning) => (pose, stay),
        (KeeperPose::Ready, Some(spot))
            if spot.is_near(keeper.position, tuning.keeper_reach_m / 2) =>
        {
            (KeeperPose::Ready, walk(spot))
        }
        (_, Some(spot)) => (KeeperPose::Dive, (spot, tuning.keeper_dive_mps)),
    };

    let spot = pitch.inside(spot, Pitch::PLAYER_MARGIN);
    let keeper = &mut state.keepers[team.index()];
    keeper.adopt(pose);
    // Speed is proportional to the gap, so that the keeper slows down and does not overshoot.
    keeper.velocity = ((spot - keeper.position).capped(fx!(2)) * fx!(10)).capped(speed * vigour);
    keeper.position += keeper.velocity.per_tick();
}

fn has_reacted(ball: &Ball, tuning: &Tuning) -> bool {
    let puzzling = (ball.spin.abs() * tuning.keeper_curl_delay).to_int();
    ball.age >= tuning.keeper_reaction_ticks + Ticks(puzzling as u16)
}

/// Where a keeper stands at kick-off.
pub(in crate::sim) fn home(setup: &Setup, team: Team) -> Vec2 {
    setup.pitch().goal_of(team) + team.forward() * setup.tuning.keeper_depth_m
}

/// Where to stand when there is no shot: on the line from the goal to the ball.
#[inline(always)]
fn station(state: &State, setup: &Setup, pitch: &Pitch, team: Team) -> Vec2 {
    let (ball, tuning) = (&state.ball, &setup.tuning);
    let goal = pitch.goal_of(team);
    let is_ours = state
        .carrier()
        .is_some_and(|actor| setup.team_of(actor) == team);
    if !is_ours
        && ball.position.is_near(goal, tuning.keeper_range_m)
        && ball.height < tuning.keeper_height_m
    {
        return ball.position;
    }
    let (way, distance) = (ball.position - goal).unit_and_length();
    let remoteness = (distance.clamp(NEAR, FAR) - NEAR) / (FAR - NEAR);
    let depth = tuning
        .keeper_advance_m
        .lerp(tuning.keeper_depth_m, remoteness);
    let out = way.with_length(depth);
    // Wider than the line itself, because a shooter on the wing sees more of the near post.
    goal + Vec2::new(out.x, (out.y * fx!(1.25)).within(pitch.goal_half_width))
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
