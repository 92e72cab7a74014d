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
mod ticking;
mod timers;
pub(super) mod trial;

use super::{Events, Phase, Row, Setup, State};
pub use explain::{Claimant, Contest, Reason};
pub use possession::Bar;
pub use ticking::TickPhase;
use ticking::{Ticking, Watch};

/// Moves the match on by one tick, and says what happened. A finished match is left as it is.
///
/// `setup` must be the one that made `state`, and must have passed [`Setup::validate`].
pub fn step(state: &mut State, setup: &Setup, row: &Row) -> Events {
    step_watched(state, setup, row, |_, _| ())
}

/// As [`step`], but hands the state to `watch` after each phase. That is how a sync-test finds the
/// phase that went wrong, and where it plants its bugs.
pub fn step_watched(
    state: &mut State,
    setup: &Setup,
    row: &Row,
    watch: impl FnMut(TickPhase, &mut State),
) -> Events {
    let mut events = Events::default();
    if state.is_over() {
        return events;
    }
    let tick = &mut Ticking {
        state,
        setup,
        events: &mut events,
        watch,
    };
    tick.run(TickPhase::Timers, timers::advance);
    tick.run(TickPhase::Controls, |state, setup, _| {
        controls::read(state, setup, row)
    });
    match setup.trial {
        Some(trial) => trial::proceed(tick, trial),
        None => proceed(tick),
    }
    events
}

fn proceed(tick: &mut Ticking<impl Watch>) {
    if tick.state.phase() == Phase::KickOff {
        tick.run(TickPhase::KickOff, kick_off::wait);
    }
    match tick.state.phase() {
        Phase::Play => play(tick),
        Phase::Goal => celebrate(tick),
        Phase::KickOff | Phase::Over => {}
    }
    tick.run(TickPhase::Clock, referee::keep_time);
}

fn play(tick: &mut Ticking<impl Watch>) {
    tick.run(TickPhase::Actions, controls::act);
    tick.run(TickPhase::Movement, movement::run);
    tick.run(TickPhase::Keepers, keepers::guard);
    tick.run(TickPhase::Collisions, collisions::separate);
    tick.run(TickPhase::Hits, hits::land);
    tick.run(TickPhase::Ball, ball::travel);
    tick.run(TickPhase::Scoring, referee::award_goal);
    if tick.state.phase() == Phase::Play {
        tick.run(TickPhase::Possession, possession::settle);
        tick.run(TickPhase::Kicks, kicks::release);
        tick.run(TickPhase::Pickups, pickups::cycle);
    }
}

/// Players may run about while the ball settles in the net, but nothing they press counts.
fn celebrate(tick: &mut Ticking<impl Watch>) {
    tick.run(TickPhase::Movement, movement::run);
    tick.run(TickPhase::Collisions, collisions::separate);
    tick.run(TickPhase::Ball, ball::travel);
    tick.run(TickPhase::Restart, referee::restart);
}
