//! Quick chat: a few fixed phrases, rate-limited for each seat.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::net::Rate;

/// How often one seat may speak. The sender and each receiver all enforce it.
pub(in crate::net) const CHAT_RATE: Rate = Rate {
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
