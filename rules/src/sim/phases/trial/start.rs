//! Setting a course up, starting the clock, and putting a new ball on its spot.

use super::Leg;
use crate::sim::phases::keepers;
use crate::sim::{
    Ball, Button, Event, Events, Fx, Input, Keeper, Phase, Player, Setup, State, Task, Team, Ticks,
    Track, Trial, Vec2, fx,
};

/// Puts the runner at the start of the current course. Nothing carries over from the course before,
/// so a course is the same in the tour as on its own.
pub(in crate::sim) fn line_up(state: &mut State, setup: &Setup, trial: &Track) {
    let Some(leg) = Leg::current(state, trial) else {
        return;
    };
    let standing = |position, facing| {
        let mut player = Player::default();
        (player.position, player.facing) = (position, facing);
        (player.health, player.stamina) = (Player::FULL_HEALTH, Fx::ONE);
        player
    };
    let (forward, held) = (Team::Home.forward(), state.player(Trial::RUNNER).held);
    state.enter(Phase::KickOff);
    state.players = Default::default();
    *state.player_mut(Trial::RUNNER) =
        standing(leg.spot() - forward * setup.tuning.dribble_m, forward);
    state.player_mut(Trial::RUNNER).held = held;
    for (seat, index) in leg.course.defenders() {
        let post = leg.course.checkpoints[index].mark.centre();
        *state.player_mut(seat) = standing(post, (leg.course.spot(index) - post).unit());
    }
    new_ball(state, setup, &leg);
    state.ball.give_to(Trial::RUNNER.into());
}

/// Starts the clock on the first move. Sprint alone does not count, so it can be held beforehand.
pub(super) fn wait(state: &mut State, setup: &Setup, events: &mut Events) {
    // The runner must first let go, or the input that finished one course would start the next.
    let is_ready =
        !state.progress.has_begun() || state.phase_elapsed >= setup.tuning.kick_off_ready_ticks;
    if is_ready && state.player(Trial::RUNNER).held.without(Button::Sprint) != Input::default() {
        state.enter(Phase::Play);
        state.ball.age = Ticks::ZERO;
        events.push(Event::KickOff {
            seat: Trial::RUNNER,
        });
    }
}

/// Puts a still ball on the spot, and the keeper back on their feet.
pub(super) fn new_ball(state: &mut State, setup: &Setup, leg: &Leg) {
    let pitch = setup.pitch();
    state.ball = Ball::default();
    state.ball.position = pitch.inside(leg.spot(), setup.tuning.ball_radius_m);
    state.progress.ball_due = Ticks::ZERO;
    state.player_mut(Trial::RUNNER).dragback_cooldown = Ticks::ZERO;
    for team in Team::ALL {
        let keeper = &mut state.keepers[team.index()];
        *keeper = Keeper::default();
        keeper.position = if team == Team::Away && leg.checkpoint.task == Task::Score {
            keepers::home(setup, team)
        } else {
            // Behind the boards, and out of reach of the pitch and the net.
            pitch.goal_of(team) + team.view(Vec2::new(fx!(-2.5), pitch.goal_half_width + fx!(3)))
        };
    }
}
