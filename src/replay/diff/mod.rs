//! Finds where two replays or desync reports first differ, and whether the inputs or the simulation
//! are to blame.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::text::InputWords;
use super::{Difference, Note, Replay};
use crate::sim::{Input, Setup, State, Tick, Tuning, step};

/// The first way in which two logs differ. Each pair of values is the first log's, then the second's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "diverged", rename_all = "snake_case")]
pub enum Divergence {
    /// They have the same setup and rows, and every checksum and state in them agrees.
    Nothing {
        /// How long both are.
        tick: Tick,
    },
    /// They are not the same match.
    Setup {
        /// The options, line-up and tuning values that differ.
        fields: Vec<Difference>,
    },
    /// They agree until a row that differs.
    Inputs {
        /// The tick that the row leads to.
        tick: Tick,
        /// The seats whose inputs differ.
        inputs: Vec<Difference>,
        /// What that did to the state on that tick.
        fields: Vec<Difference>,
    },
    /// The same rows gave different states on the machines that recorded them.
    Simulation {
        /// The last tick at which they are known to agree.
        agreed_at: Tick,
        /// The first at which they are known to differ.
        tick: Tick,
        /// The fields that differ on that tick. It is empty if a file holds only checksums.
        fields: Vec<Difference>,
        /// For each log, whether its state on that tick is the one that this build computes.
        as_this_build: [bool; 2],
    },
    /// They agree for as long as the shorter lasts.
    Length {
        /// Where the shorter ends.
        tick: Tick,
        /// Where each does.
        ends: [Tick; 2],
    },
}

/// A desync report whose states cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the states in this desync report are damaged, or from another version")]
pub struct UnreadableStates;

/// The checksums and states that a file holds from the machine that recorded it.
pub struct RecordedStates<'a> {
    replay: &'a Replay,
    states: BTreeMap<Tick, State>,
    checksums: BTreeMap<Tick, u64>,
    /// Up to this tick, they all match what this build computes from the rows.
    sound_until: Tick,
}

impl<'a> RecordedStates<'a> {
    /// Reads the evidence in `replay`, and plays it once to check that.
    ///
    /// # Errors
    /// If it is a desync report whose states cannot be read.
    pub fn new(replay: &'a Replay) -> Result<Self, UnreadableStates> {
        let mut states = BTreeMap::new();
        let reported = replay.notes.iter().rev().find_map(|(at, note)| match note {
            Note::Desync { states, .. } => Some((at, states)),
            _ => None,
        });
        if let Some((at, packed)) = reported {
            // Number the states by their position in the list, because a state's own tick may be
            // the corrupt field.
            let newest_first = packed.unpack().ok_or(UnreadableStates)?.into_iter().rev();
            states.extend((0..=at.0).rev().map(Tick).zip(newest_first));
        }
        let mut checksums = BTreeMap::from_iter(replay.checks.iter().copied());
        checksums.extend(states.iter().map(|(&tick, it)| (tick, it.checksum())));

        let (mut state, mut sound_until) = (replay.first_state(), replay.start());
        for (tick, row) in (1..)
            .map(Tick)
            .zip(&replay.rows)
            .skip(replay.start().index())
        {
            step(&mut state, &replay.setup, row);
            match checksums.get(&tick) {
                Some(&recorded) if recorded != state.checksum() => break,
                Some(_) => sound_until = tick,
                None => {}
            }
        }
        Ok(Self {
            replay,
            states,
            checksums,
            sound_until,
        })
    }

    /// The machine's state at `tick`, if that is known. `ours` is this build's.
    fn state<'s>(&'s self, tick: Tick, ours: &'s State) -> Option<&'s State> {
        (self.states.get(&tick)).or((tick <= self.sound_until).then_some(ours))
    }

    fn checksum(&self, tick: Tick, ours: u64) -> Option<u64> {
        (self.checksums.get(&tick).copied()).or((tick <= self.sound_until).then_some(ours))
    }
}

impl Divergence {
    /// Compares the two, tick by tick.
    pub fn between(both: [&RecordedStates; 2]) -> Self {
        let [first, second] = both.map(|recorded| recorded.replay);
        let setup = &first.setup;
        let (mut state, mut agreed_at) = (first.first_state(), first.start());
        if *setup != second.setup {
            let fields = setup_differences([setup, &second.setup]);
            return Self::Setup { fields };
        } else if state != second.first_state() {
            let fields = Difference::between(&state, &second.first_state());
            return Self::Setup { fields };
        }
        let rows = (1..).map(Tick).zip(first.rows.iter().zip(&second.rows));
        for (tick, rows) in rows.skip(first.start().index()) {
            if rows.0 != rows.1 {
                let [a, b] = [rows.0, rows.1].map(|row| {
                    let mut after = state;
                    step(&mut after, setup, row);
                    after
                });
                let seats = (0..).zip(rows.0.0.into_iter().zip(rows.1.0));
                return Self::Inputs {
                    tick,
                    inputs: seats.filter_map(input_difference).collect(),
                    fields: Difference::between(&a, &b),
                };
            }
            step(&mut state, setup, rows.0);
            let ours = state.checksum();
            match both.map(|recorded| recorded.checksum(tick, ours)) {
                [Some(a), Some(b)] if a == b => agreed_at = tick,
                [Some(a), Some(b)] => {
                    let [first, second] = both.map(|recorded| recorded.state(tick, &state));
                    let fields = first.zip(second).map(|(a, b)| Difference::between(a, b));
                    return Self::Simulation {
                        agreed_at,
                        tick,
                        fields: fields.unwrap_or_default(),
                        as_this_build: [a == ours, b == ours],
                    };
                }
                _ => {}
            }
        }
        let (ends, tick) = ([first.end(), second.end()], first.end().min(second.end()));
        match ends == [tick; 2] {
            true => Self::Nothing { tick },
            false => Self::Length { tick, ends },
        }
    }
}

fn setup_differences(setups: [&Setup; 2]) -> Vec<Difference> {
    // The tuning serializes as a list with no names, so it is compared separately.
    let [a, b] = setups.map(|setup| {
        let mut rest = setup.clone();
        rest.tuning = Tuning::default();
        rest
    });
    let tuned = Tuning::parameters().filter_map(|parameter| {
        let values = setups.map(|setup| parameter.get(&setup.tuning));
        (values[0] != values[1]).then(|| Difference {
            field: format!("tuning.{}", parameter.name()),
            values: values.map(|value| value.to_string()),
        })
    });
    let trial = (a.trial() != b.trial()).then(|| Difference {
        field: "trial".into(),
        values: setups.map(|setup| setup.trial().map_or("none".into(), |it| it.key())),
    });
    Difference::between(&a, &b)
        .into_iter()
        .chain(trial)
        .chain(tuned)
        .collect()
}

fn input_difference((seat, (a, b)): (u8, (Input, Input))) -> Option<Difference> {
    let words = [a, b].map(|input| match InputWords(input).to_string().trim() {
        "" => "nothing".into(),
        words => words.to_string(),
    });
    // Some bits have no word.
    let bits = || [a, b].map(|input| format!("{:#06x}", input.bits()));
    (a != b).then(|| Difference {
        field: format!("seat {seat}"),
        values: if words[0] == words[1] { bits() } else { words },
    })
}

/// Calls the first log A, and the second B.
impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = |fields| Difference::table(fields, ["A", "B"]);
        match self {
            Self::Nothing { tick } => write!(f, "A and B are the same, for all {tick} ticks."),
            Self::Length { tick, ends: [a, b] } => write!(
                f,
                "A and B are the same up to tick {tick}, but A has {a} ticks and B has {b}."
            ),
            Self::Setup { fields } => write!(f, "The setups differ.\n{}", table(fields)),
            Self::Inputs {
                tick,
                inputs,
                fields,
            } => {
                writeln!(f, "The inputs diverged at tick {tick}.\n{}", table(inputs))?;
                match fields.is_empty() {
                    true => write!(f, "That made no difference to the state on that tick."),
                    false => write!(f, "On that tick, that made:\n{}", table(fields)),
                }
            }
            Self::Simulation {
                agreed_at,
                tick,
                fields,
                as_this_build,
            } => {
                let when = match agreed_at.0 + 1 == tick.0 {
                    true => format!("at tick {tick}"),
                    false => format!("after tick {agreed_at} and by tick {tick}"),
                };
                writeln!(f, "The simulation diverged {when}, from the same inputs.")?;
                match fields.is_empty() {
                    true => writeln!(
                        f,
                        "Only checksums were kept then, so no field can be named."
                    ),
                    false => writeln!(f, "{}", table(fields)),
                }?;
                f.write_str(match as_this_build {
                    [true, _] => "This build agrees with A.",
                    [_, true] => "This build agrees with B.",
                    _ => "This build agrees with neither.",
                })
            }
        }
    }
}

pub(super) mod recent;
#[cfg(test)]
mod tests;
