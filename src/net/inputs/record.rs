//! What one machine has said about each tick: what it pressed, and how it voted.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::seats::SeatSet;
use super::tally::MAX_ROUNDS;
use crate::net::membership::seating::{MOTION_INTERVAL_TICKS, Motion};
use crate::net::wire::runs::Runs;
use crate::sim::{Input, MAX_SEATS, MAX_TICKS, Tick};

/// The most ticks in one account.
pub(in crate::net) const ACCOUNT_TICKS: u32 = 256;

/// What a machine has said about one tick. An honest one never takes any of it back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::net) struct Said {
    /// The input of each of its seats, in order, or none at all. It cannot name another's seat.
    pub inputs: Vec<Input>,
    /// A change to the seating that it supports. It counts only if the inputs do.
    pub motion: Option<Box<Motion>>,
    /// The seats that it has called late, in each round of voting.
    pub ballots: Vec<SeatSet>,
}

impl Said {
    pub const NOTHING: &'static Self = &Self {
        inputs: Vec::new(),
        motion: None,
        ballots: Vec::new(),
    };

    pub fn has_inputs_for(&self, seats: SeatSet) -> bool {
        self.inputs.len() == seats.len()
    }

    /// Whether `fuller` has everything that this has, unchanged.
    pub fn is_part_of(&self, fuller: &Self) -> bool {
        let has_same_press = self.inputs == fuller.inputs && self.motion == fuller.motion;
        (self.inputs.is_empty() || has_same_press) && fuller.ballots.starts_with(&self.ballots)
    }
}

/// A stretch of a [`Record`], packed for sending.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) struct Account {
    pub first: Tick,
    /// How many ticks after `first` the inputs begin.
    pub skipped: u8,
    pub inputs: Runs<Vec<Input>>,
    pub motions: Vec<(Tick, Motion)>,
    pub ballots: Runs<Vec<SeatSet>>,
}

impl Account {
    /// Whether it is within the limits that keep it cheap to expand.
    pub fn is_valid(&self) -> bool {
        let is_in_turn =
            |(tick, motion): &(Tick, Motion)| Motion::is_due(*tick) && motion.is_valid();
        self.first.0 <= MAX_TICKS + ACCOUNT_TICKS
            && self
                .inputs_end()
                .since(self.first)
                .max(self.ballots.ticks())
                <= ACCOUNT_TICKS
            && self.inputs.all(|inputs| inputs.len() <= MAX_SEATS)
            && self.ballots.all(|ballots| ballots.len() <= MAX_ROUNDS)
            && self.motions.len() <= ACCOUNT_TICKS.div_ceil(MOTION_INTERVAL_TICKS) as usize
            && self.motions.iter().all(is_in_turn)
    }

    fn inputs_start(&self) -> Tick {
        self.first.after(self.skipped.into())
    }

    fn inputs_end(&self) -> Tick {
        self.inputs_start().after(self.inputs.ticks())
    }

    /// The whole account, as a record.
    pub fn unpack(&self) -> Record {
        let mut record = Record::starting_at(self.first);
        record.merge(self, self.first..self.first.after(ACCOUNT_TICKS));
        record
    }
}

/// What a machine has said about consecutive ticks.
#[derive(Clone, Debug, Default)]
pub(in crate::net) struct Record {
    first: Tick,
    said: VecDeque<Said>,
    /// The tick after its newest input. A tick before this that has no input will never get one.
    pub inputs_end: Tick,
}

impl Record {
    pub fn starting_at(first: Tick) -> Self {
        Self {
            first,
            ..Self::default()
        }
    }

    /// The ticks that it may hold something for.
    pub fn span(&self) -> Range<Tick> {
        self.first..self.first.after(self.said.len() as u32)
    }

    pub fn at(&self, tick: Tick) -> &Said {
        let index = tick.0.checked_sub(self.first.0);
        let said = index.and_then(|index| self.said.get(index as usize));
        said.unwrap_or(Said::NOTHING)
    }

    /// The entry for `tick`, which must not have been forgotten.
    pub fn at_mut(&mut self, tick: Tick) -> &mut Said {
        let index = (tick.0 - self.first.0) as usize;
        if index >= self.said.len() {
            self.said.resize_with(index + 1, Said::default);
        }
        &mut self.said[index]
    }

    pub fn forget_before(&mut self, tick: Tick) {
        let count = self.said.len().min(tick.since(self.first) as usize);
        self.said.drain(..count);
        self.first = self.first.max(tick);
    }

    /// Packs `ticks`, or as many of them as an account holds.
    pub fn account(&self, ticks: Range<Tick>) -> Account {
        self.account_without_inputs_before(ticks.start, ticks)
    }

    /// The same, for a peer that has `acked` some of the inputs.
    pub fn account_without_inputs_before(&self, acked: Tick, ticks: Range<Tick>) -> Account {
        let first = ticks.start;
        let end = (ticks.end.min(self.span().end)).min(first.after(ACCOUNT_TICKS));
        let skipped = acked.min(end).since(first).try_into().unwrap_or(u8::MAX);
        let inputs_start = first.after(skipped.into());
        // Leaves out the ticks at the end that have nothing of one kind.
        let trimmed = |start: Tick, is_empty: fn(&Said) -> bool| {
            let last = start.until(end).rfind(|&it| !is_empty(self.at(it)));
            let end = last.map_or(start, |last| last.after(1));
            start.until(end).map(|tick| self.at(tick))
        };
        let motion = |tick| Some((tick, *self.at(tick).motion.clone()?));
        Account {
            first,
            skipped,
            inputs: Runs::new(
                trimmed(inputs_start, |it| it.inputs.is_empty()).map(|it| &it.inputs),
            ),
            motions: inputs_start.until(end).filter_map(motion).collect(),
            ballots: Runs::new(trimmed(first, |it| it.ballots.is_empty()).map(|it| &it.ballots)),
        }
    }

    /// Adds what a valid `account` says about the `wanted` ticks. What was said first stands.
    pub fn merge(&mut self, account: &Account, wanted: Range<Tick>) {
        let wanted = wanted.start.max(self.first)..wanted.end;
        for (tick, inputs) in account
            .inputs_start()
            .until(wanted.end)
            .zip(account.inputs.iter())
        {
            if tick >= wanted.start && !inputs.is_empty() && self.at(tick).inputs.is_empty() {
                let motion = account.motions.iter().find(|(at, _)| *at == tick);
                let said = self.at_mut(tick);
                said.inputs.clone_from(inputs);
                said.motion = motion.map(|(_, motion)| Box::new(motion.clone()));
            }
        }
        for (tick, ballots) in account.first.until(wanted.end).zip(account.ballots.iter()) {
            let held = self.at(tick).ballots.len();
            if tick >= wanted.start && ballots.len() > held {
                self.at_mut(tick).ballots.extend(&ballots[held..]);
            }
        }
        if account.inputs.ticks() > 0 && account.inputs_start() < wanted.end {
            self.inputs_end = self.inputs_end.max(account.inputs_end().min(wanted.end));
        }
    }
}
