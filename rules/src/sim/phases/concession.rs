//! A side gives the match up, once most of its seats have asked to for long enough.

use super::referee;
use crate::sim::state::notebook::Standing;
use crate::sim::{Event, Events, Row, Setup, State, Team, Ticks};

#[inline]
pub(super) fn count(state: &mut State, setup: &Setup, row: &Row, events: &mut Events) {
    let is_counting = |team| state.side(team).conceding.is_running();
    if row.has_concession() || Team::ALL.into_iter().any(is_counting) {
        count_wishes(state, setup, row, events);
    }
}

#[cold]
fn count_wishes(state: &mut State, setup: &Setup, row: &Row, events: &mut Events) {
    let needed = setup.tuning.concede_ticks;
    if needed == Ticks::ZERO || state.is_over() {
        return;
    }
    for team in Team::ALL {
        let wishes = (setup.seats_of(team)).filter(|&seat| row[seat].is_conceding());
        let side = state.side_mut(team);
        if 2 * wishes.count() > usize::from(setup.options.size) {
            side.conceding.count_up();
        } else {
            side.conceding = Ticks::ZERO;
        }
    }
    let team = match Team::ALL.map(|team| state.side(team).conceding >= needed) {
        [false, false] => return,
        [true, false] => Team::Home,
        [false, true] => Team::Away,
        // Neither was first, so the score stands.
        [true, true] => return referee::blow_whistle(state, events),
    };
    state.side_mut(team).standing = Standing::Conceded.into();
    events.push(Event::Concession { team });
    referee::blow_whistle(state, events);
}
