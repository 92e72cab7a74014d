//! The gauntlet's defenders. Each waits in a gate, and charges a ball that comes near it.
//!
//! They are faster than the runner and their slide follows the ball, so only a dragback beats one.

use super::{Leg, marshal};
use crate::sim::actions::slide;
use crate::sim::course::Feat;
use crate::sim::math::sums::Exact;
use crate::sim::phases::players::{hits, movement};
use crate::sim::{
    Action, Event, Events, Fx, Pitch, Player, Seat, Setup, State, Task, Trial, Tuning, Vec2, fx,
};

/// A defender charges a ball that is this near the gate, in metres.
const GUARDED: Fx = fx!(7);
/// A defender slides when this near the ball, in metres.
const LUNGE: Fx = fx!(2.4);
/// A charge is this much faster than a sprint.
const CHARGE: Fx = fx!(1.1);

pub(super) fn defend(state: &mut State, setup: &Setup, leg: &Leg, events: &mut Events) {
    let tuning = &setup.tuning;
    for (seat, index) in leg.course.defenders() {
        let (checkpoint, ball) = (&leg.course.checkpoints[index], state.ball.position);
        let post = checkpoint.mark.centre();
        let is_beaten = index < leg.index || (index == leg.index && state.progress.has_feat());
        let is_charging = index == leg.index
            && !is_beaten
            && !state.progress.ball_due.is_running()
            && ball.is_near(post, GUARDED);

        let defender = state.player_mut(seat);
        defender.action_elapsed.count_up();
        match checkpoint.task {
            Task::Dodge { bite } if is_charging => charge(state, setup, seat, bite, events),
            _ if is_beaten => recover(defender, tuning),
            _ => go_back(defender, tuning, post, ball),
        }
        let defender = state.player_mut(seat);
        let moved = defender.position + defender.velocity.per_tick();
        defender.position = setup.pitch().inside(moved, Pitch::PLAYER_MARGIN);
    }
}

fn charge(state: &mut State, setup: &Setup, seat: Seat, bite: Fx, events: &mut Events) {
    let (tuning, ball, runner) = (&setup.tuning, state.ball, *state.player(Trial::RUNNER));
    let defender = state.player_mut(seat);
    let gap = ball.position - defender.position;
    let toward = gap.unit_or(defender.facing);
    let is_fooled = runner.action() == Action::Dragback && gap.shorter_than(bite);

    let is_sliding = defender.action() == Action::Slide && !defender.is_due();
    if is_sliding || is_fooled || gap.shorter_than(LUNGE) {
        if !is_sliding {
            defender.begin(Action::Slide, tuning.slide_ticks);
            events.push(Event::Slide { seat });
        }
        (defender.facing, defender.velocity) = (toward, toward * tuning.slide_mps);
    } else {
        defender.run();
        let velocity = toward * (tuning.sprint_mps * CHARGE);
        movement::steer::<Exact>(defender, tuning, velocity, Some(toward));
    }

    if is_fooled {
        state.progress.set_feat(Feat::Done);
        events.push(Event::Dodge {
            seat: Trial::RUNNER,
        });
    } else if gap.shorter_than(tuning.slide_reach_m) && ball.height <= tuning.header_height_m {
        if state.is_carrier(Trial::RUNNER) {
            hits::stun(state.player_mut(Trial::RUNNER), setup);
            events.push(Event::Tackle {
                seat,
                target: Trial::RUNNER,
            });
        }
        state.ball.launch(toward * tuning.slide_mps, Fx::ZERO);
        marshal::miss(state, events);
    }
}

/// Skids to a stop, gets up and stays there.
fn recover(defender: &mut Player, tuning: &Tuning) {
    defender.velocity = (defender.velocity).toward(Vec2::ZERO, tuning.skid_mps2.per_tick());
    match defender.action() {
        Action::Slide if defender.is_due() => slide::miss(defender, tuning),
        Action::GetUp if defender.is_due() => defender.run(),
        _ => {}
    }
}

fn go_back(defender: &mut Player, tuning: &Tuning, post: Vec2, ball: Vec2) {
    if defender.is_due() {
        defender.run();
    }
    // Speed is proportional to the gap, so that the defender slows down on returning to the gate.
    let velocity = ((post - defender.position) * fx!(4)).capped(tuning.sprint_mps);
    let watching = (ball - defender.position).unit_or(defender.facing);
    movement::steer::<Exact>(defender, tuning, velocity, Some(watching));
}
