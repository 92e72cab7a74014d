//! Everything that a rollback restores, and the one way to advance it.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::bot::Bots;
use crate::sim::{Events, Row, Setup, State, Tick, step};

/// A position in a log. Machines at equal positions have had the same rows and states so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogPosition {
    /// The length of the log.
    pub tick: Tick,
    /// A hash of every row and state up to there.
    #[serde(with = "postcard::fixint::le")]
    pub digest: u64,
}

/// A match at one tick: what ggrs saves, and restores to roll back.
#[derive(Clone, Copy)]
pub struct Snapshot {
    /// The rules' state.
    pub state: State,
    /// What the bots remember. It is cleared for each session, and is not in a replay's hash.
    pub bots: Bots,
    digest: u64,
}

/// One simulated tick: its inputs and its results.
#[derive(Clone)]
pub struct PlayedTick {
    /// What was pressed, with the bots' buttons filled in.
    pub row: Row,
    /// What happened.
    pub events: Events,
    /// The match after the tick.
    pub after: Snapshot,
}

impl PlayedTick {
    /// A placeholder with no inputs or events, for when only the tick's result is known.
    pub fn at(snapshot: Snapshot) -> Self {
        Self {
            row: Row::default(),
            events: Events::default(),
            after: snapshot,
        }
    }
}

impl Snapshot {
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
    pub fn advance(&mut self, setup: &Setup, row: Row) -> Option<PlayedTick> {
        let row = self.decide(setup, row);
        self.replay(setup, row)
    }

    /// The first half of [`Self::advance`]: returns `row` with the bots' buttons filled in.
    pub fn decide(&mut self, setup: &Setup, mut row: Row) -> Row {
        if !self.state.is_over() {
            self.bots.fill(&self.state, setup, &mut row);
        }
        row
    }

    /// Plays a row from a log, which already holds the bots' buttons.
    pub fn replay(&mut self, setup: &Setup, row: Row) -> Option<PlayedTick> {
        self.replay_with(row, |state| step(state, setup, &row))
    }

    /// As [`Self::replay`], but calls `step` to run the rules, so that a sync-test can watch them.
    pub fn replay_with(
        &mut self,
        row: Row,
        step: impl FnOnce(&mut State) -> Events,
    ) -> Option<PlayedTick> {
        if self.state.is_over() {
            return None;
        }
        let events = step(&mut self.state);
        let before = self.digest ^ self.state.checksum();
        self.digest = xxh3_64_with_seed(bytemuck::bytes_of(&row), before);
        Some(PlayedTick {
            row,
            events,
            after: *self,
        })
    }

    /// Where this is in the log.
    pub fn position(&self) -> LogPosition {
        LogPosition {
            tick: self.state.tick,
            digest: self.digest,
        }
    }

    /// The checksum that ggrs compares between machines. It covers past rows too, so it catches
    /// logs that differ even when the difference changed nothing on the pitch.
    pub fn checksum(&self) -> u64 {
        let rest = self.digest ^ self.state.checksum();
        xxh3_64_with_seed(bytemuck::bytes_of(&self.bots), rest)
    }
}
