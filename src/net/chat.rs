//! Quick chat. Only set phrases can be sent, and only so often.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Allowance, Rate};
use crate::sim::{MAX_SEATS, Seat};

/// For each seat.
const RATE: Rate = Rate {
    interval: Duration::from_secs(3),
    burst: 2,
};

/// Something that a player can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is its words")]
pub enum Phrase {
    NiceOne,
    Sorry,
    GetBack,
    GoodGame,
}

impl Phrase {
    /// Every phrase, in the order of their keys.
    pub const ALL: [Self; 4] = [Self::NiceOne, Self::Sorry, Self::GetBack, Self::GoodGame];
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NiceOne => "Nice one!",
            Self::Sorry => "Sorry!",
            Self::GetBack => "Get back!",
            Self::GoodGame => "Good game",
        })
    }
}

/// What each seat has said lately. Senders and receivers both keep one.
#[derive(Default)]
pub(super) struct Talk([Allowance; MAX_SEATS]);

impl Talk {
    /// Whether `seat` may speak now. If so, that is counted.
    pub fn spend(&mut self, seat: Seat, now: Duration) -> bool {
        self.0[seat.index()].spend(RATE, now)
    }
}
