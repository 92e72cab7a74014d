//! Explains who won a contested ball and why, for the replay viewer. It changes no state.

use super::possession::{self, Ineligible};
use crate::sim::contest::{self, ContestOutcome};
use crate::sim::{
    Action, Actor, Fx, MAX_SEATS, Phase, Row, Seat, Setup, State, Team, TickPhase, Vec2,
    step_watched,
};

/// Someone who was in reach of the ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claimant {
    /// Who.
    pub actor: Actor,
    /// How far from the ball, in metres.
    pub distance: Fx,
    /// Why the claim did not count, if it did not.
    pub bar: Option<Ineligible>,
}

/// What decided a [`Contest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Opponents were exactly as near, and the ball popped up.
    Tie,
    /// The winner was nearer than the nearest opponent with a claim, by this many metres.
    Nearer(Fx),
    /// A slide reached the carrier's ball.
    Slide,
    /// The carrier's touch left the ball clearly nearer to the winner.
    Exposed,
    /// The keeper reached the carrier's ball.
    Smothered,
    /// No opponent's claim counted.
    Unopposed,
}

/// One tick's claims on the ball, as the rules weighed them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contest {
    /// Where the ball was.
    pub ball: Vec2,
    /// Who had it until then.
    pub carrier: Option<Seat>,
    /// Who took or stopped it. A tie has nobody.
    pub winner: Option<Actor>,
    /// Why.
    pub reason: Reason,
    claimants: [Option<Claimant>; MAX_SEATS + 2],
}

impl Contest {
    /// The contest on the tick that plays `row` from the state `before`, if anyone claims the ball.
    pub fn on_step(before: &State, setup: &Setup, row: &Row) -> Option<Self> {
        let mut weighed = None;
        step_watched(&mut { *before }, setup, row, |phase, state| {
            if phase == TickPhase::Scoring && state.phase() == Phase::Play {
                weighed = Some(*state);
            }
        });
        let state = &weighed.filter(|_| setup.trial().is_none())?;
        let carrier = possession::open_to_claims(state)?;
        let claims = || possession::claims(state, setup, carrier);
        let counted = || claims().filter_map(|(actor, claim)| Some((actor, claim.ok()?)));
        let outcome = contest::settle(state, setup, counted());
        let nearest = |team: Team| {
            let theirs = counted().filter(|&(actor, _)| setup.team_of(actor) == team);
            theirs.map(|(_, distance)| distance).min()
        };
        let reason = match (outcome, carrier, Team::ALL.map(nearest)) {
            (ContestOutcome::NoEntries, ..) => return None,
            (ContestOutcome::Tied, ..) => Reason::Tie,
            (ContestOutcome::Won(Actor::Keeper(_)), Some(_), _) => Reason::Smothered,
            (ContestOutcome::Won(Actor::Seat(seat)), Some(_), _) => {
                match state.player(seat).action() {
                    Action::Slide => Reason::Slide,
                    _ => Reason::Exposed,
                }
            }
            (_, None, [Some(home), Some(away)]) => Reason::Nearer((home - away).abs()),
            (_, None, _) => Reason::Unopposed,
        };

        let mut claimants = [None; MAX_SEATS + 2];
        let in_reach = claims().filter(|(_, claim)| *claim != Err(Ineligible::OutOfReach));
        for (slot, (actor, claim)) in claimants.iter_mut().zip(in_reach) {
            *slot = Some(Claimant {
                actor,
                distance: state.position_of(actor).distance(state.ball.position),
                bar: claim.err(),
            });
        }
        claimants.sort_unstable_by_key(|slot| slot.map(|it| it.distance));
        Some(Self {
            ball: state.ball.position,
            carrier,
            winner: outcome.winner(),
            reason,
            claimants,
        })
    }

    /// The carrier and everyone in reach, the nearest first.
    pub fn claimants(&self) -> impl Iterator<Item = &Claimant> {
        self.claimants.iter().flatten()
    }

    /// Whether both teams were in it.
    pub fn is_disputed(&self, setup: &Setup) -> bool {
        let is_in = |team| self.claimants().any(|it| setup.team_of(it.actor) == team);
        Team::ALL.into_iter().all(is_in)
    }
}
