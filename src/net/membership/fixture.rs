//! The match that a lobby agrees to play.

use serde::{Deserialize, Serialize};

use crate::net::InputDelay;
use crate::net::wire::fingerprint;
use crate::roster::{Billing, Occupant, Roster};
use crate::sim::{Rules, Setup};

/// A match that a lobby has agreed to play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    /// How many matches the room has played before this one.
    pub number: u16,
    /// The options, the tuning and each seat's character.
    pub setup: Setup,
    /// Who kicks off in each seat.
    pub roster: Roster,
    /// The teams' names, the players' looks, and any round of the cup.
    pub billing: Billing,
    /// The room's input delay, or `None` for each machine to choose its own.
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
        let mut unused = self.roster.seats.iter().skip(self.setup.seats().count());
        let has_absentees = (self.roster.seats.iter()).any(|it| matches!(it, Occupant::Absent(_)));
        self.setup.validate().is_ok()
            && is_for_a_room
            && !has_absentees
            && unused.all(|it| it.person().is_none())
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
            billing: Billing::default(),
            delay: None,
        };
        assert!(offer(Setup::new(Options::default(), 0).unwrap()).is_valid());
        assert!(!offer(Setup::for_trial(Trial::ALL[0])).is_valid());
    }
}
