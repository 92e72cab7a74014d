//! Goals, the clock and the final whistle.

use super::kick_off;
use crate::sim::state::Period;
use crate::sim::{Action, Ball, Event, Events, Fx, KeeperPose, Phase, Setup, State, Team, Vec2};

/// Gives a goal if the whole ball is over a line.
pub(super) fn award_goal(state: &mut State, setup: &Setup, events: &mut Events) {
    let ball = state.ball;
    if !is_in_goal(&ball, setup) {
        return;
    }
    let team = scorers(state);
    state.score[team.index()] += 1;
    state.ball.launch(ball.velocity, ball.rise);
    state.enter(Phase::Goal);
    for keeper in &mut state.keepers {
        keeper.velocity = Vec2::ZERO;
        if keeper.pose() == KeeperPose::Dive {
            keeper.adopt(KeeperPose::Down);
        }
    }
    for seat in setup.seats() {
        let player = state.player_mut(seat);
        if !matches!(player.action(), Action::Stagger | Action::Down) {
            player.run();
        }
    }
    events.push(Event::Goal {
        seat: ball.played_by(),
        team,
        style: ball.flight(),
    });
}

/// Whether the whole ball is over either goal line.
pub(super) fn is_in_goal(ball: &Ball, setup: &Setup) -> bool {
    ball.position.x.abs() > setup.pitch().half_length + setup.tuning.ball_radius_m
}

/// The team that attacks the end where the ball is.
fn scorers(state: &State) -> Team {
    if state.ball.position.x > Fx::ZERO {
        Team::Home
    } else {
        Team::Away
    }
}

/// After the pause for a goal, ends the match if that goal won it, or else lines up again.
pub(super) fn restart(state: &mut State, setup: &Setup, events: &mut Events) {
    if state.phase_elapsed < setup.tuning.goal_pause_ticks {
        return;
    }
    // With no goal limit, the match still ends at the highest score that a `u8` holds.
    let limit = setup.options.goal_limit.unwrap_or(u8::MAX);
    let is_golden = state.is_golden_goal() && state.leader().is_some();
    if is_golden || state.score.contains(&limit) {
        blow_whistle(state, events);
    } else {
        kick_off::line_up(state, setup, scorers(state).other());
    }
}

/// The clock never stops, so a match without golden goal lasts exactly as long as it says.
pub(super) fn keep_time(state: &mut State, setup: &Setup, events: &mut Events) {
    let is_full_time = state.tick == setup.options.full_time();
    if state.is_over() {
        return;
    }
    if state.tick >= setup.options.last_tick() || (is_full_time && state.leader().is_some()) {
        blow_whistle(state, events);
    } else if is_full_time {
        state.period = Period::GoldenGoal.into();
        events.push(Event::GoldenGoal);
    }
}

pub(super) fn blow_whistle(state: &mut State, events: &mut Events) {
    state.enter(Phase::Over);
    events.push(Event::FinalWhistle);
}
