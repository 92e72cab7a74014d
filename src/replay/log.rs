//! A match as its setup and its confirmed rows, and playing one back.

use serde::{Deserialize, Serialize};

use super::{MachineId, Roster};
use crate::sim::{Events, Row, Setup, State, TICKS_PER_SECOND, Tick, step};

/// The ticks between a replay's checksums, and so the most that a crash can lose.
pub const CHECK_INTERVAL: u32 = 2 * TICKS_PER_SECOND;

/// Something worth knowing about a match that has no effect on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    /// Who holds the seats from this tick on.
    Roster(Box<Roster>),
    /// The machines that said they finished with this log, the recording one included.
    ConfirmedBy(Vec<MachineId>),
    /// The recording machine found that it disagreed with others. This makes a desync report.
    Desync {
        /// The machines whose checksums differed from its own.
        with: Vec<MachineId>,
        /// The bytes of its [`State`] at this tick.
        state: Vec<u8>,
    },
}

/// A match: its setup, and one row of inputs for each tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub(super) setup: Setup,
    pub(super) rows: Vec<Row>,
    /// The state's checksum at ascending ticks, as the recording machine had it.
    pub(super) checks: Vec<(Tick, u64)>,
    pub(super) notes: Vec<(Tick, Note)>,
}

/// Why a replay's rows do not give the match that was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayError {
    /// A recorded checksum is not what the rows give.
    #[error("the match differs from its recorded checksum at tick {}", .0.0)]
    Checksum(Tick),
    /// There are rows after the final whistle.
    #[error("rows go on after the final whistle at tick {}", .0.0)]
    PastWhistle(Tick),
}

impl Replay {
    /// A match that has not begun.
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            rows: Vec::new(),
            checks: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The match's setup.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The log: row `n` takes the state from tick `n` to the next.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The tick that the rows reach.
    pub fn end(&self) -> Tick {
        Tick(self.rows.len() as u32)
    }

    /// The notes, in the order they were made.
    pub fn notes(&self) -> &[(Tick, Note)] {
        &self.notes
    }

    /// Adds the row that led to `after`.
    pub fn push(&mut self, row: Row, after: &State) {
        self.rows.push(row);
        if self.end().0.is_multiple_of(CHECK_INTERVAL) || after.is_over() {
            self.check(after);
        }
    }

    /// Records the checksum of `state`, the one after the last row. Only rows up to a checksum
    /// are written, so call this before saving a match that stopped early.
    pub fn check(&mut self, state: &State) {
        let checked = self.checks.last().map_or(Tick(0), |&(tick, _)| tick);
        if checked < self.end() {
            self.checks.push((self.end(), state.checksum()));
        }
    }

    /// Adds a note at the tick that the rows have reached.
    pub fn note(&mut self, note: Note) {
        self.notes.push((self.end(), note));
    }

    /// Simulates the match, showing `each` every tick, and returns the last state.
    ///
    /// # Errors
    /// If the rows do not give the recorded checksums, or outlast the match.
    pub fn play(&self, mut each: impl FnMut(&State, &Events)) -> Result<State, PlayError> {
        let mut state = State::new(&self.setup);
        let mut checks = self.checks.iter().peekable();
        for row in &self.rows {
            if state.is_over() {
                return Err(PlayError::PastWhistle(state.tick));
            }
            let events = step(&mut state, &self.setup, row);
            let due = checks.next_if(|&&(tick, _)| tick == state.tick);
            if due.is_some_and(|&(_, checksum)| checksum != state.checksum()) {
                return Err(PlayError::Checksum(state.tick));
            }
            each(&state, &events);
        }
        Ok(state)
    }

    /// Simulates the match and returns the last state.
    ///
    /// # Errors
    /// As [`Replay::play`].
    pub fn verify(&self) -> Result<State, PlayError> {
        self.play(|_, _| ())
    }
}
