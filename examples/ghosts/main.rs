//! Makes the author's ghosts: searches each course for a fast run, and joins those into the tour.

mod moves;
mod search;

use std::path::{Path, PathBuf};

use anyhow::Context;
use dragback::replay::{Note, Replay};
use dragback::sim::{Input, Row, Setup, State, Trial, step};
use dragback::store;
use dragback::trial::{Clock, RunResult};

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("usage: ghosts FOLDER")?);
    let mut tour = Vec::new();
    for trial in Trial::ALL.into_iter().filter(|&trial| trial != Trial::Tour) {
        let setup = Setup::for_trial(trial);
        let inputs = search::fastest(&setup).with_context(|| format!("no way through {trial}"))?;
        write(&folder, trial, &inputs)?;
        if !tour.is_empty() {
            let wait = usize::from(setup.tuning.kick_off_ready_ticks.0);
            tour.extend(vec![Input::default(); wait]);
        }
        tour.extend(inputs);
    }
    write(&folder, Trial::Tour, &tour)
}

fn row(input: Input) -> Row {
    let mut row = Row::default();
    row[Trial::RUNNER] = input;
    row
}

fn write(folder: &Path, trial: Trial, inputs: &[Input]) -> anyhow::Result<()> {
    let setup = Setup::for_trial(trial);
    let (mut state, mut replay) = (State::new(&setup), Replay::new(setup.clone()));
    replay.note(Note::ToolAssisted);
    for row in inputs.iter().copied().map(row) {
        step(&mut state, &setup, &row);
        replay.push(row, &state);
    }
    let result = RunResult::of(&replay)?;
    let time = (result.time()).with_context(|| format!("the run of {trial} does not finish"))?;
    let path = folder.join(format!("{trial}.dragback"));
    store::replace(&path, &replay.to_bytes()).with_context(|| path.display().to_string())?;
    let medal = result
        .medal()
        .map_or("no medal".into(), |medal| medal.to_string());
    println!("{trial:9} {:>8}  {medal}", Clock(time));
    Ok(())
}
