//! Goals, fouls, the clock and the final whistle.

use super::kick_off;
use crate::sim::state::Period;
use crate::sim::{
    Action, Ball, Event, Events, Foul, Fx, KeeperPose, MAX_TICKS, Phase, Seat, Setup, State, Team,
    Vec2,
};

/// Gives a goal if the whole ball is over a line.
pub(super) fn award_goal(state: &mut State, setup: &Setup, events: &mut Events) {
    let ball = state.ball;
    if !is_in_goal(&ball, setup) {
        return;
    }
    let team = scorers(state);
    if let Some(seat) = own_goal_scorer(state, setup) {
        let own_goals = &mut state.notebook.own_goals[seat.index()];
        *own_goals = own_goals.saturating_add(1);
        if state.is_booked(seat) {
            return call_foul(state, setup, seat, Foul::OwnGoal, events);
        }
    }
    state.score[team.index()] += 1;
    stop_play(state, setup, Phase::Goal);
    events.push(Event::Goal {
        seat: ball.played_by(),
        team,
        style: ball.flight(),
    });
}

/// The player who carried or kicked the ball into their own net, if the laws count such goals.
fn own_goal_scorer(state: &State, setup: &Setup) -> Option<Seat> {
    let seat = state.ball.played_by()?.seat()?;
    (setup.has_laws() && setup.team(seat) != scorers(state) && !state.is_spilled()).then_some(seat)
}

#[cold]
pub(super) fn call_foul(
    state: &mut State,
    setup: &Setup,
    seat: Seat,
    foul: Foul,
    events: &mut Events,
) {
    stop_play(state, setup, Phase::Foul);
    events.push(Event::Foul { seat, foul });
}

/// Lets the ball roll on, and ends whatever anyone is doing.
fn stop_play(state: &mut State, setup: &Setup, phase: Phase) {
    state.ball.launch(state.ball.velocity, state.ball.rise);
    state.enter(phase);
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

/// Ends the pause after a goal or a foul, when it is time.
pub(super) fn restart(state: &mut State, setup: &Setup, events: &mut Events) {
    if state.phase() == Phase::Goal {
        restart_after_goal(state, setup, events);
    } else if state.phase_elapsed >= setup.tuning.foul_pause_ticks
        && let Some(offender) = state.ball.played_by()
    {
        kick_off::line_up(state, setup, setup.team_of(offender).other());
    }
}

/// Ends the match if the goal won it, or else lines up again.
fn restart_after_goal(state: &mut State, setup: &Setup, events: &mut Events) {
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

/// Ends normal time, and golden goal.
pub(super) fn keep_time(state: &mut State, setup: &Setup, events: &mut Events) {
    let played = state.time_played();
    let is_full_time = played == setup.options.full_time() && !state.is_golden_goal();
    if state.is_over() {
        return;
    }
    // However often the clock has stopped, the log must fit in a replay.
    let is_out_of_time = played >= setup.options.last_tick() || state.tick.0 >= MAX_TICKS;
    if is_out_of_time || (is_full_time && state.leader().is_some()) {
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
