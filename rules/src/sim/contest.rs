//! The one way in which the rules choose between people.
//!
//! "The first in the loop wins" would hand every close call to the lowest seat, which online is the
//! host. Here the lowest cost wins, team-mates who tie are told apart by where they stand, and
//! opponents who tie both lose.

use std::cmp::Ordering;

use super::{Actor, Fx, Seat, Setup, State};

/// How a contest ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ContestOutcome {
    NoEntries,
    Won(Actor),
    Tied,
}

impl ContestOutcome {
    pub(super) fn winner(self) -> Option<Actor> {
        match self {
            Self::Won(actor) => Some(actor),
            Self::NoEntries | Self::Tied => None,
        }
    }
}

/// Finds the entry with the lowest cost, whatever order they come in.
pub(super) fn settle<A: Into<Actor>>(
    state: &State,
    setup: &Setup,
    entries: impl IntoIterator<Item = (A, Fx)>,
) -> ContestOutcome {
    let mut best = [None, None];
    for (actor, cost) in entries {
        let actor = actor.into();
        let team = setup.team_of(actor);
        let spot = team.view(state.position_of(actor));
        // The place in the formation matters only to team-mates on the very same spot.
        let rank = (
            cost,
            -spot.x,
            spot.y,
            actor.seat().map(|seat| setup.place(seat)),
        );
        let best = &mut best[team.index()];
        if best.is_none_or(|(best_rank, _)| rank < best_rank) {
            *best = Some((rank, actor));
        }
    }
    match best.map(|entry| entry.map(|((cost, ..), actor)| (cost, actor))) {
        [None, None] => ContestOutcome::NoEntries,
        [Some((_, actor)), None] | [None, Some((_, actor))] => ContestOutcome::Won(actor),
        [Some((home_cost, home)), Some((away_cost, away))] => match home_cost.cmp(&away_cost) {
            Ordering::Less => ContestOutcome::Won(home),
            Ordering::Greater => ContestOutcome::Won(away),
            Ordering::Equal => ContestOutcome::Tied,
        },
    }
}

/// The seat with the lowest cost, unless opponents tie for it.
pub(super) fn best_seat(
    state: &State,
    setup: &Setup,
    entries: impl IntoIterator<Item = (Seat, Fx)>,
) -> Option<Seat> {
    settle(state, setup, entries).winner()?.seat()
}
