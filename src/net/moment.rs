//! Everything that a rollback restores, and the one way to advance it.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::bot::Bots;
use crate::sim::{Events, Row, Setup, State, Tick, step};

/// A point in a log. Two machines with the same mark have had the same rows and states so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The length of the log.
    pub tick: Tick,
    /// A hash of every row and state up to there.
    #[serde(with = "postcard::fixint::le")]
    pub digest: u64,
}

/// A match at one tick.
#[derive(Clone, Copy)]
pub struct Moment {
    /// The rules' state.
    pub state: State,
    /// What the bots remember. It is cleared for each session, and is not in a replay's hash.
    pub bots: Bots,
    digest: u64,
}

/// A tick that has been simulated.
#[derive(Clone)]
pub struct Stepped {
    /// What was pressed, with the bots' buttons filled in.
    pub row: Row,
    /// What happened.
    pub events: Events,
    /// Where that left the match.
    pub after: Moment,
}

impl Stepped {
    /// Stands for the tick that led to `moment`, where how it was played is not known.
    pub fn at(moment: Moment) -> Self {
        Self {
            row: Row::default(),
            events: Events::default(),
            after: moment,
        }
    }
}

impl Moment {
    /// The match before its first tick.
    pub fn new(setup: &Setup) -> Self {
        Self {
            state: State::new(setup),
            bots: Bots::default(),
            digest: 0,
        }
    }

    /// Plays a tick, with bots choosing the buttons of each seat that has the bot bit.
    /// There is no tick after the final whistle.
    pub fn advance(&mut self, setup: &Setup, row: Row) -> Option<Stepped> {
        let row = self.decide(setup, row);
        self.replay(setup, row)
    }

    /// The first half of [`Self::advance`]: the row, with the bots' buttons in it.
    pub fn decide(&mut self, setup: &Setup, mut row: Row) -> Row {
        if !self.state.is_over() {
            self.bots.fill(&self.state, setup, &mut row);
        }
        row
    }

    /// Plays a row of a log as it stands.
    pub fn replay(&mut self, setup: &Setup, row: Row) -> Option<Stepped> {
        self.replay_with(row, |state| step(state, setup, &row))
    }

    /// The same, where `step` is the rules for that row, watched in some way.
    pub fn replay_with(
        &mut self,
        row: Row,
        step: impl FnOnce(&mut State) -> Events,
    ) -> Option<Stepped> {
        if self.state.is_over() {
            return None;
        }
        let events = step(&mut self.state);
        let before = self.digest ^ self.state.checksum();
        self.digest = xxh3_64_with_seed(bytemuck::bytes_of(&row), before);
        Some(Stepped {
            row,
            events,
            after: *self,
        })
    }

    /// Where this is in the log.
    pub fn mark(&self) -> Mark {
        Mark {
            tick: self.state.tick,
            digest: self.digest,
        }
    }

    /// What ggrs compares. It covers past rows too, so logs that differ are caught even where
    /// the difference left no trace on the pitch.
    pub fn checksum(&self) -> u64 {
        let rest = self.digest ^ self.state.checksum();
        xxh3_64_with_seed(bytemuck::bytes_of(&self.bots), rest)
    }
}
