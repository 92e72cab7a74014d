//! Searching for a quick run. It makes the author's ghosts, and improves other runs.

mod beam;
mod moves;

use crate::replay::{Note, Replay};
use crate::sim::{Input, Row, Setup, Trial};
pub use beam::Search;

fn row(input: Input) -> Row {
    let mut row = Row::default();
    row[Trial::RUNNER] = input;
    row
}

/// The run that `inputs` give, marked as tool-assisted.
pub fn scripted_run(setup: &Setup, inputs: &[Input]) -> Replay {
    let mut replay = Replay::new(setup.clone());
    replay.note(Note::ToolAssisted);
    replay.fill(inputs.iter().copied().map(row));
    replay
}

/// The quickest run that has been found, and the search for a quicker one.
pub struct Improver {
    setup: Setup,
    /// From the tick on which the clock starts.
    best: Vec<Input>,
    is_finished: bool,
    dice: fastrand::Rng,
}

impl Improver {
    /// Starts from `run`, which need not be finished. `None` if it is a match, or has no finish.
    pub fn new(run: &Replay, seed: u64) -> Option<Self> {
        let setup = run.setup().clone();
        setup.trial().filter(|track| !track.is_endless())?;
        let (mut best, mut is_finished) = (Vec::new(), false);
        let played = run.play(|state, _| {
            if let Some(now) = state.run(&setup).filter(|it| it.elapsed().is_running()) {
                best.push(run.rows()[state.tick.index() - 1][Trial::RUNNER]);
                is_finished = now.time().is_some();
            }
        });
        played.ok().map(|_| Self {
            setup,
            best,
            is_finished,
            dice: fastrand::Rng::with_seed(seed),
        })
    }

    /// Searches once more, from some tick of the best run and in some new way, unless `should_stop`
    /// first. Returns whether that found a quicker run.
    pub fn try_again(&mut self, should_stop: impl Fn() -> bool) -> bool {
        let dice = &mut self.dice;
        let search = Search {
            beat: dice.usize(2..=6),
            directions: 8 << dice.u8(0..=2),
            width: dice.usize(10..=80),
            kickers: dice.usize(1..=4),
            calmness: 0,
            foresight: dice.i32(3..=10),
            thrift: dice.i32(0..=8),
        };
        let kept = match dice.u8(..4) {
            0 => 0,
            _ => dice.usize(..=self.best.len()),
        };
        let within = self.is_finished.then(|| self.best.len() - 1);
        let found = search.finish(&self.setup, &self.best[..kept], within, should_stop);
        let Some(inputs) = found else {
            return false;
        };
        (self.best, self.is_finished) = (inputs, true);
        true
    }

    /// The best run so far.
    pub fn best(&self) -> Replay {
        scripted_run(&self.setup, &self.best)
    }
}
