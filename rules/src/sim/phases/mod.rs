//! One tick, as a list of phases with a file each.

mod ball;
mod concession;
pub(super) mod keepers;
pub(super) mod kick_off;
mod pickups;
pub(super) mod players;
mod referee;
mod ticking;
mod time_wasting;
mod timers;
pub(super) mod trial;

use super::{Events, Phase, Row, Setup, State};
pub use ball::explain::{Claimant, Contest, Reason};
pub use ball::possession::Ineligible;
pub use ticking::TickPhase;
use ticking::{Observer, TickContext};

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
    let tick = &mut TickContext {
        state,
        setup,
        events: &mut events,
        watch,
    };
    tick.run(TickPhase::Timers, timers::advance);
    tick.run(TickPhase::Controls, |state, setup, _| {
        players::controls::read(state, setup, row)
    });
    match setup.trial() {
        Some(trial) => trial::proceed(tick, trial),
        None => proceed(tick, row),
    }
    events
}

fn proceed(tick: &mut TickContext<impl Observer>, row: &Row) {
    if tick.state.phase() == Phase::KickOff {
        tick.run(TickPhase::KickOff, kick_off::wait);
    }
    match tick.state.phase() {
        Phase::Play => play(tick),
        Phase::Goal | Phase::Foul => pause(tick),
        Phase::KickOff | Phase::Over => {}
    }
    tick.run(TickPhase::Clock, |state, setup, events| {
        referee::keep_time(state, setup, events);
        concession::count(state, setup, row, events);
    });
}

fn play(tick: &mut TickContext<impl Observer>) {
    tick.run(TickPhase::Actions, players::controls::act);
    tick.run(TickPhase::Movement, players::movement::run);
    tick.run(TickPhase::Keepers, keepers::guard);
    tick.run(TickPhase::Collisions, players::collisions::separate);
    tick.run(TickPhase::Hits, players::hits::land);
    tick.run(TickPhase::Ball, ball::motion::travel);
    tick.run(TickPhase::Scoring, referee::award_goal);
    if tick.state.phase() == Phase::Play {
        tick.run(TickPhase::Possession, ball::possession::settle);
        tick.run(TickPhase::TimeWasting, time_wasting::count);
        tick.run(TickPhase::Kicks, ball::kicks::release);
        tick.run(TickPhase::Pickups, pickups::cycle);
    }
}

/// Players may run about after a goal or a foul, but nothing they press counts.
fn pause(tick: &mut TickContext<impl Observer>) {
    tick.run(TickPhase::Movement, players::movement::run);
    tick.run(TickPhase::Collisions, players::collisions::separate);
    tick.run(TickPhase::Ball, ball::motion::travel);
    tick.run(TickPhase::Restart, referee::restart);
}
