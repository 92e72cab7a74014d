//! A recorded run, played beside a live one.

use super::{RunError, RunResult};
use crate::replay::Replay;
use crate::sim::{Run, Setup, State, Ticks, Trial, step};

/// A replay that follows a live run's clock, so that waiting at the start does not put them out of
/// step.
#[derive(Clone, Debug)]
pub struct Ghost {
    replay: Replay,
    result: RunResult,
    state: State,
    previous: State,
}

impl Ghost {
    /// A ghost of any run, finished or not and standard or not.
    ///
    /// # Errors
    /// As [`RunResult::of`].
    pub fn new(replay: Replay) -> Result<Self, RunError> {
        let result = RunResult::of(&replay)?;
        let state = State::new(replay.setup());
        Ok(Self {
            replay,
            result,
            state,
            previous: state,
        })
    }

    /// The run that comes with the game and shows that gold is possible. `tools/ghosts` makes them,
    /// and each plays under the rules that it was made with.
    ///
    /// # Errors
    /// If its file is damaged.
    pub fn author(trial: Trial) -> Result<Self, RunError> {
        Self::new(Replay::from_bytes(match trial {
            Trial::Slalom => include_bytes!("../../assets/ghosts/slalom.dragback"),
            Trial::Walls => include_bytes!("../../assets/ghosts/walls.dragback"),
            Trial::Targets => include_bytes!("../../assets/ghosts/targets.dragback"),
            Trial::Curl => include_bytes!("../../assets/ghosts/curl.dragback"),
            Trial::Keeper => include_bytes!("../../assets/ghosts/keeper.dragback"),
            Trial::Gauntlet => include_bytes!("../../assets/ghosts/gauntlet.dragback"),
            Trial::Tour => include_bytes!("../../assets/ghosts/tour.dragback"),
            Trial::Hairpins => include_bytes!("../../assets/ghosts/hairpins.dragback"),
            Trial::Needle => include_bytes!("../../assets/ghosts/needle.dragback"),
            Trial::Pinball => include_bytes!("../../assets/ghosts/pinball.dragback"),
            Trial::Sniper => include_bytes!("../../assets/ghosts/sniper.dragback"),
            Trial::Ambush => include_bytes!("../../assets/ghosts/ambush.dragback"),
            Trial::Counter => include_bytes!("../../assets/ghosts/counter.dragback"),
        })?)
    }

    /// Moves to where the recording was when its clock first read `elapsed`, or to its end. Going
    /// forward costs a step for each tick; going back plays from the start.
    pub fn follow(&mut self, elapsed: Ticks) {
        if elapsed < self.elapsed() {
            self.state = State::new(self.setup());
            self.previous = self.state;
        }
        while self.elapsed() < elapsed {
            self.previous = self.state;
            let Some(row) = self.replay.rows().get(self.state.tick.0 as usize) else {
                break;
            };
            step(&mut self.state, self.replay.setup(), row);
        }
    }

    fn elapsed(&self) -> Ticks {
        let run = self.state.run(self.setup());
        run.map_or(Ticks::ZERO, |run| run.elapsed())
    }

    /// Whether it is on the same course as `run`. In the tour, it may be a course ahead or behind.
    pub fn is_beside(&self, run: &Run) -> bool {
        let is_single = run.trial().courses().len() == 1;
        (self.state.run(self.setup())).is_some_and(|own| is_single || own.course() == run.course())
    }

    /// Where it has got to.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The tick before that, for drawing between the two.
    pub fn previous(&self) -> &State {
        &self.previous
    }

    /// The setup that its states belong to.
    pub fn setup(&self) -> &Setup {
        self.replay.setup()
    }

    /// Its times.
    pub fn result(&self) -> &RunResult {
        &self.result
    }

    /// The recording.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }
}
