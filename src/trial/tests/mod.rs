//! Whole runs, and what is made of them.

mod courses;
mod records;
mod sharing;
mod splits;

use super::*;
use crate::replay::{Note, Replay};
use crate::sim::{Row, Setup, State, Ticks, Track, Trial, step};

/// A finished, standard run. Each seed gives another.
fn run(trial: Trial, seed: u64) -> Replay {
    Newcomer::play(Setup::for_trial(trial), seed, usize::MAX)
}

fn result(replay: &Replay) -> RunResult {
    RunResult::of(replay).unwrap()
}

/// Records `rows` afresh, with no notes.
fn replayed(setup: &Setup, rows: impl IntoIterator<Item = Row>) -> Replay {
    let (mut state, mut replay) = (State::new(setup), Replay::new(setup.clone()));
    for row in rows {
        if !state.is_over() {
            step(&mut state, setup, &row);
            replay.push(row, &state);
        }
    }
    replay
}

/// The author's rows, as if a person had pressed them.
fn fast_run(trial: Trial) -> Replay {
    let ghost = Ghost::author(trial).unwrap();
    replayed(
        &Setup::for_trial(trial),
        ghost.replay().rows().iter().copied(),
    )
}
