//! Quick chat. Only set phrases can be sent, and only so often.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::sim::{MAX_SEATS, Seat};

/// A seat may say one thing in this long, on average, and this many in a row.
const INTERVAL: Duration = Duration::from_secs(3);
const BURST: u32 = 2;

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

/// When each seat will have paid for what it has said. Senders and receivers both keep one.
#[derive(Default)]
pub(super) struct Allowance([Duration; MAX_SEATS]);

impl Allowance {
    /// Whether `seat` may speak now. If so, that is counted.
    pub fn spend(&mut self, seat: Seat, now: Duration) -> bool {
        let paid_at = self.0[seat.index()].max(now) + INTERVAL;
        let is_allowed = paid_at <= now + BURST * INTERVAL;
        if is_allowed {
            self.0[seat.index()] = paid_at;
        }
        is_allowed
    }
}
