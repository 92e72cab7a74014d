//! What machines agree on: a fixture for each match, and a plan for each of its sessions.

use serde::{Deserialize, Serialize};

use super::link::InputDelay;
use super::moment::Mark;
use super::wire::fingerprint;
use crate::replay::Roster;
use crate::sim::Setup;

/// A match that a lobby has agreed to play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    /// How many matches the room has had before it.
    pub number: u16,
    /// The rules' numbers and the line-up.
    pub setup: Setup,
    /// Who kicks off in each seat.
    pub roster: Roster,
    /// The room's input delay, or `None` to choose it from the ping.
    pub delay: Option<InputDelay>,
}

/// Names a [`Fixture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FixtureId([u8; 4]);

impl Fixture {
    pub(super) fn id(&self) -> FixtureId {
        FixtureId(fingerprint(self))
    }

    /// Whether a peer may offer this. A time trial is for one machine.
    pub fn is_valid(&self) -> bool {
        self.setup.validate().is_ok() && self.setup.trial().is_none() && self.fits(&self.roster)
    }

    /// Whether `roster` has people only in seats that this match has.
    pub(super) fn fits(&self, roster: &Roster) -> bool {
        let mut unused = roster.seats.iter().skip(self.setup.seats().count());
        unused.all(|occupant| occupant.person().is_none())
    }

    /// What the match's first agreement starts from. No session is played under it.
    pub(super) fn opening(&self) -> Plan {
        let root = PlanId(self.id().0);
        Plan {
            parent: root,
            side: root,
            round: Round(0),
            start: Mark::default(),
            delay: InputDelay::NONE,
            roster: self.roster.clone(),
        }
    }
}

/// Counts attempts at agreement. A machine makes one report in each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Round(pub u64);

impl Round {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Whether `other` is later, and not so much later that following it could use up the numbers.
    pub fn leads_to(self, other: Self) -> bool {
        other > self && other.0 - self.0 < 1 << 20
    }
}

/// The terms of one session: who plays, from where in the log, with what input delay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub(super) parent: PlanId,
    /// Changes when a minority plays on, so that it is never mistaken for the majority.
    pub(super) side: PlanId,
    pub(super) round: Round,
    /// The end of the longest log among those who stay.
    pub start: Mark,
    /// The same for every machine.
    pub delay: InputDelay,
    /// Who holds each seat.
    pub roster: Roster,
}

/// Names a [`Plan`], and through its parent every plan before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanId([u8; 4]);

impl Plan {
    /// The plan's name.
    pub fn id(&self) -> PlanId {
        PlanId(fingerprint(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Options, Trial};

    #[test]
    fn a_peer_cannot_offer_a_time_trial() {
        let offer = |setup| Fixture {
            number: 0,
            setup,
            roster: Roster::default(),
            delay: None,
        };
        assert!(offer(Setup::new(Options::default(), 0).unwrap()).is_valid());
        assert!(!offer(Setup::for_trial(Trial::ALL[0])).is_valid());
    }
}
