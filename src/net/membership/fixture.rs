//! What machines agree on: a fixture for each match, and a plan for each of its sessions.

use serde::{Deserialize, Serialize};

use crate::net::InputDelay;
use crate::net::wire::fingerprint;
use crate::roster::Roster;
use crate::sim::{Rules, Setup};
use crate::snapshot::LogPosition;

/// A match that a lobby has agreed to play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    /// How many matches the room has played before this one.
    pub number: u16,
    /// The options, the tuning and each seat's character.
    pub setup: Setup,
    /// Who kicks off in each seat.
    pub roster: Roster,
    /// The room's input delay, or `None` to choose it from the ping.
    pub delay: Option<InputDelay>,
}

/// A hash of a [`Fixture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) struct FixtureId([u8; 4]);

impl Fixture {
    pub(in crate::net) fn id(&self) -> FixtureId {
        FixtureId(fingerprint(self))
    }

    /// Whether a peer may offer this. A time trial is for one machine, and older rules are for
    /// stored replays.
    pub fn is_valid(&self) -> bool {
        let is_for_a_room = self.setup.trial().is_none() && self.setup.rules() == Rules::CURRENT;
        self.setup.validate().is_ok() && is_for_a_room && self.fits(&self.roster)
    }

    /// Whether `roster` has people only in seats that this match has.
    pub(in crate::net) fn fits(&self, roster: &Roster) -> bool {
        let mut unused = roster.seats.iter().skip(self.setup.seats().count());
        unused.all(|occupant| occupant.person().is_none())
    }

    /// The parent of the match's first real plan. No session is played under it.
    pub(in crate::net) fn opening(&self) -> Plan {
        let root = PlanId(self.id().0);
        Plan {
            parent: root,
            side: root,
            round: Round(0),
            start: LogPosition::default(),
            delay: InputDelay::NONE,
            roster: self.roster.clone(),
        }
    }
}

/// Numbers the attempts to agree on a plan, like an epoch. A machine reports once in each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::net) struct Round(pub u64);

impl Round {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Whether to follow a peer into round `other`. A huge jump could overflow the counter.
    pub fn may_advance_to(self, other: Self) -> bool {
        other > self && other.0 - self.0 < 1 << 20
    }
}

/// The agreement for one session: who plays, from where in the log, and with what input delay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub(in crate::net) parent: PlanId,
    /// Which branch of the match this is. A group that plays on without a quorum gets a new side,
    /// so that it is never mistaken for the majority.
    pub(in crate::net) side: PlanId,
    pub(in crate::net) round: Round,
    /// Where the session starts: the end of the longest log among its machines.
    pub start: LogPosition,
    /// The input delay, which is the same on every machine.
    pub delay: InputDelay,
    /// Who holds each seat.
    pub roster: Roster,
}

/// A hash of a [`Plan`]. It covers every earlier plan too, because a plan holds its parent's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanId([u8; 4]);

impl Plan {
    /// The plan's hash.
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
