//! The referee counts how long a side has kept the ball, and stops play if it is too long.
//!
//! This one count ends every way of stalling, whether or not anyone has thought of it yet.

use super::referee;
use crate::sim::state::notebook::BackPass;
use crate::sim::{Actor, Events, Foul, Fx, Setup, State, Team, Ticks};

/// A ball that has been loose for this long is nobody's, and the count waits.
const ABANDONED: Ticks = Ticks(120);

pub(super) fn count(state: &mut State, setup: &Setup, events: &mut Events) {
    let Some(player) = state.ball.played_by().filter(|_| setup.has_laws()) else {
        return;
    };
    let (ball, team) = (&state.ball, setup.team_of(player));
    let is_held = state.carrier().is_some();
    // A shot that is parried or hits the woodwork is a real attack.
    let has_attacked = ball.rebound.is_running() && team.view(ball.position).x > Fx::ZERO;
    let rate = state.waste_rate(team) * u16::from(is_held || ball.age < ABANDONED);

    start_afresh(state, team.other());
    let side = state.side_mut(team);
    side.wasted = side.wasted.saturating_add(rate) * u16::from(!has_attacked);
    match player {
        Actor::Keeper(_) => side.back_pass = BackPass::Cleared.into(),
        // The whistle waits for a touch, so a shot that is on its way still counts.
        Actor::Seat(seat) if is_held && state.time_to_waste(setup, team) == Some(Ticks::ZERO) => {
            referee::call_foul(state, setup, seat, Foul::TimeWasting, events);
        }
        Actor::Seat(_) => {}
    }
}

/// Forgets how long `team` has had the ball, and that its keeper has.
pub(super) fn start_afresh(state: &mut State, team: Team) {
    let side = state.side_mut(team);
    (side.wasted, side.back_pass) = (0, BackPass::Caught.into());
}
