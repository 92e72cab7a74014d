//! A quick match, from the player's side: what to ask a server for, and what to play.

use super::signalling::{Start, Wish};
use super::wire::fingerprint;
use super::{RoomCode, Shard, Terms};
use crate::sim::Options;

/// The match that a player wants. The server groups only players who want exactly the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuickMatch {
    /// The match.
    pub options: Options,
    /// Its seed, or `None` for the server's.
    pub seed: Option<u64>,
}

impl QuickMatch {
    fn kind(self) -> u32 {
        u32::from_le_bytes(fingerprint(&(self.options, self.seed)))
    }

    /// The shard of the server that holds the queue for this match.
    pub fn shard(self) -> Shard {
        Shard::of(self.kind())
    }

    /// The request for the queue. `avoid` is a room that the player has just left.
    pub fn wish(self, avoid: Option<RoomCode>) -> Wish {
        Wish {
            seats: 2 * self.options.size,
            seconds: self.options.seconds,
            kind: self.kind(),
            avoid,
        }
    }

    /// The room settings, which every machine that begins the match works out for itself.
    pub fn terms(self, start: Start) -> Terms {
        Terms {
            machines: Some(start.machines),
            ..Terms::new(self.options, self.seed.unwrap_or(start.seed.into()))
        }
    }

    /// The settings of a match against bots, long enough to fill the wait.
    pub fn warm_up(self, seed: u64) -> Terms {
        let options = Options {
            seconds: Options::default().seconds,
            goal_limit: None,
            ..self.options
        };
        Terms::new(options, seed)
    }
}
