//! How a match is presented. None of it reaches the rules, or a replay.

use serde::{Deserialize, Serialize};

use super::{Name, Round};
use crate::sim::{MAX_SEATS, Team};

/// How a person has chosen to look. Each is a number from 1, or 0 for the character's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// Up to [`Look::SKINS`].
    pub skin: u8,
    /// Up to [`Look::HAIRS`].
    pub hair: u8,
}

impl Look {
    /// How many skin tones there are.
    pub const SKINS: u8 = 4;
    /// How many hair colours there are.
    pub const HAIRS: u8 = 7;
}

/// The teams' names, the players' looks, and what is at stake.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Billing {
    /// By [`Team::index`]. A team with none is Home or Away.
    pub names: [Option<Name>; 2],
    /// By seat.
    pub looks: [Look; MAX_SEATS],
    /// The round of the cup that the match is.
    pub round: Option<Round>,
}

impl Billing {
    /// What to call `team`.
    pub fn name_of(&self, team: Team) -> String {
        let name = self.names[team.index()].as_ref();
        name.map_or(format!("{team:?}"), Name::to_string)
    }
}
