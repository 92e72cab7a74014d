//! One tick, as a list of phases with a file each.

mod ball;
mod collisions;
mod controls;
mod explain;
pub(super) mod hits;
pub(super) mod keepers;
pub(super) mod kick_off;
mod kicks;
mod movement;
mod pickups;
mod possession;
mod referee;
mod saves;
mod timers;
pub(super) mod trial;

use super::{Events, Phase, Row, Setup, State};
pub use explain::{Claimant, Contest, Reason};
pub use possession::Bar;

/// Moves the match on by one tick, and says what happened. A finished match is left as it is.
///
/// `setup` must be the one that made `state`, and must have passed [`Setup::validate`].
pub fn step(state: &mut State, setup: &Setup, row: &Row) -> Events {
    let mut events = Events::default();
    if state.is_over() {
        return events;
    }
    if let Some(trial) = setup.trial {
        trial::step(state, setup, trial, row, &mut events);
        return events;
    }
    prepare(state, setup, row, &mut events);
    match state.phase() {
        Phase::Play => play(state, setup, &mut events),
        Phase::Goal => celebrate(state, setup, &mut events),
        Phase::KickOff | Phase::Over => {}
    }
    referee::keep_time(state, setup, &mut events);
    events
}

#[inline]
fn prepare(state: &mut State, setup: &Setup, row: &Row, events: &mut Events) {
    timers::advance(state, setup);
    controls::read(state, setup, row);
    if state.phase() == Phase::KickOff {
        kick_off::wait(state, setup, events);
    }
}

fn play(state: &mut State, setup: &Setup, events: &mut Events) {
    if move_everything(state, setup, events) {
        possession::settle(state, setup, events);
        kicks::release(state, setup, events);
        pickups::cycle(state, setup, events);
    }
}

/// Says whether the ball is still live afterwards.
#[inline]
fn move_everything(state: &mut State, setup: &Setup, events: &mut Events) -> bool {
    controls::act(state, setup, events);
    movement::run(state, setup);
    keepers::guard(state, setup);
    collisions::separate(state, setup);
    hits::land(state, setup, events);
    ball::travel(state, setup, events);
    !referee::award_goal(state, setup, events)
}

/// Players may run about while the ball settles in the net, but nothing they press counts.
fn celebrate(state: &mut State, setup: &Setup, events: &mut Events) {
    movement::run(state, setup);
    collisions::separate(state, setup);
    ball::travel(state, setup, events);
    referee::restart(state, setup, events);
}
