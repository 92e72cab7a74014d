//! Gives checkpoints, and replaces a ball that is lost.

use super::{Leg, StartPositions, start};
use crate::sim::course::Feat;
use crate::sim::phases::referee;
use crate::sim::{
    Action, Actor, Cue, Event, Events, Fx, Setup, State, Surface, Task, Team, Ticks, Trial, fx,
};

/// The delay between a miss and the new ball, so that the runner can see what happened.
const NEW_BALL: Ticks = Ticks(20);
/// A ball that nobody has touched for this long is lost.
const LOST: Ticks = Ticks(240);
/// A shot from a pen that is still on its way after this long has missed.
const SPENT: Ticks = Ticks(75);
/// The spin that a curler must have left at its target, in metres a second squared. A flick of the
/// stick gives less.
const CURLING: Fx = fx!(3);

pub(super) fn judge(
    state: &mut State,
    setup: &Setup,
    leg: &Leg,
    before: StartPositions,
    events: &mut Events,
) {
    if state.progress.ball_due.is_running() {
        state.progress.ball_due.count_down();
        if !state.progress.ball_due.is_running() {
            start::new_ball(state, setup, leg);
            events.cue = Some(Cue::NewBall);
        }
        return;
    }
    watch_board(state, setup, leg, events);
    if is_passed(state, setup, leg, before) {
        pass(state, setup, leg, events);
    } else if is_lost(state, setup, leg, events) {
        miss(state, events);
    }
}

/// Notes a pass coming off the lit board, and forgets it when the ball is touched again.
fn watch_board(state: &mut State, setup: &Setup, leg: &Leg, events: &Events) {
    let (Task::Bank { board, .. }, ball) = (leg.checkpoint.task, &state.ball) else {
        return;
    };
    if state.carrier().is_some() {
        state.progress.set_feat(Feat::ToDo);
    } else if bounce(events) == Some(Surface::Wall)
        && !ball.flight().is_shot()
        && (board.nearest(ball.position)).is_near(ball.position, setup.tuning.ball_radius_m * 3)
    {
        state.progress.set_feat(Feat::Done);
    }
}

fn bounce(events: &Events) -> Option<Surface> {
    events.iter().find_map(|event| match *event {
        Event::Bounce { surface } if surface != Surface::Grass => Some(surface),
        _ => None,
    })
}

fn is_passed(state: &State, setup: &Setup, leg: &Leg, before: StartPositions) -> bool {
    let (mark, ball) = (leg.checkpoint.mark, &state.ball);
    let is_dribbled = state.is_carrier(Trial::RUNNER)
        && mark.is_crossed(before.runner, state.player(Trial::RUNNER).position);
    let is_through = mark.is_crossed(before.ball, ball.position);
    let is_shot = is_through && ball.flight().is_shot() && ball.height <= Task::TARGET_TOP;
    match leg.checkpoint.task {
        Task::Dribble => is_dribbled,
        Task::Dodge { .. } => is_dribbled && state.progress.has_feat(),
        Task::Bank { .. } => is_through && state.progress.has_feat(),
        Task::Shoot { bottom } => is_shot && ball.height >= bottom,
        Task::Curl { .. } => is_shot && ball.spin.abs() >= CURLING,
        Task::Score => referee::is_in_goal(ball, setup) && ball.position.x > Fx::ZERO,
    }
}

fn is_lost(state: &State, setup: &Setup, leg: &Leg, events: &Events) -> bool {
    let ball = &state.ball;
    // A new ball waits on its spot for as long as it takes.
    let is_loose = state.carrier().is_none() && ball.played_by().is_some();
    let is_spent = match leg.checkpoint.task.pen() {
        Some(_) => ball.age >= SPENT || bounce(events).is_some(),
        None => ball.age >= LOST,
    };
    (is_loose && is_spent)
        || referee::is_in_goal(ball, setup)
        || matches!(state.carrier(), Some(Actor::Keeper(_)))
}

fn pass(state: &mut State, setup: &Setup, leg: &Leg, events: &mut Events) {
    state.progress.split();
    if leg.course.is_endless && leg.index + 1 == leg.course.checkpoints.len() {
        state.progress.go_to(0);
    }
    if leg.checkpoint.task == Task::Score {
        let goals = &mut state.score[Team::Home.index()];
        *goals = goals.saturating_add(1);
        events.push(Event::Goal {
            seat: state.ball.played_by(),
            team: Team::Home,
            style: state.ball.flight(),
        });
    }
    events.cue = Some(match Leg::current(state, leg.trial) {
        None => {
            referee::blow_whistle(state, events);
            Cue::Finish
        }
        Some(next) if next.index == 0 && !leg.course.is_endless => {
            start::line_up(state, setup, leg.trial);
            Cue::NextCourse
        }
        Some(_) => {
            if !leg.checkpoint.task.is_gate() {
                kill_ball(state);
            }
            Cue::Checkpoint
        }
    });
}

/// Ends this try at the checkpoint.
pub(super) fn miss(state: &mut State, events: &mut Events) {
    kill_ball(state);
    events.cue = Some(Cue::Miss);
}

fn kill_ball(state: &mut State) {
    if state.is_carrier(Trial::RUNNER) {
        state.ball.launch(state.ball.velocity, state.ball.rise);
    }
    // A kick that was being prepared has no ball left to kick.
    let runner = state.player_mut(Trial::RUNNER);
    if matches!(
        runner.action(),
        Action::AimPass | Action::Charge | Action::Kick | Action::Dragback
    ) {
        runner.run();
    }
    state.progress.set_feat(Feat::ToDo);
    state.progress.ball_due = NEW_BALL;
}
