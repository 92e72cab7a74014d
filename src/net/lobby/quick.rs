//! A quick match, from the player's side: what to ask a server for, and what to play.

use serde::{Deserialize, Serialize};

use crate::net::signalling::{QueueRequest, Start};
use crate::net::wire::fingerprint;
use crate::net::{RoomCode, RoomSettings, Shard};
use crate::sim::Options;

/// The match that a player wants. The server groups only players who want exactly the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    pub fn request(self, avoid: Option<RoomCode>) -> QueueRequest {
        QueueRequest {
            seats: 2 * self.options.size,
            seconds: self.options.seconds,
            kind: self.kind(),
            avoid,
        }
    }

    /// The room settings, which every machine that begins the match works out for itself.
    pub fn settings(self, start: Start) -> RoomSettings {
        RoomSettings {
            machines: Some(start.machines),
            ..RoomSettings::new(self.options, self.seed.unwrap_or(start.seed.into()))
        }
    }

    /// The settings of a match against bots, long enough to fill the wait.
    pub fn warm_up(self, seed: u64) -> RoomSettings {
        let options = Options {
            seconds: Options::default().seconds,
            goal_limit: None,
            ..self.options
        };
        RoomSettings::new(options, seed)
    }
}
