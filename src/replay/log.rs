//! A match as its setup and its confirmed rows, and playing one back.

use serde::{Deserialize, Serialize};

use super::file::MAX_NOTES;
use super::{Day, RecentStates, ResultSignature};
use crate::roster::{MachineId, Name, Roster};
use crate::sim::{
    Course, Events, Input, Row, Seat, Setup, State, TICKS_PER_SECOND, Tick, Trial, step,
};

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
        /// Its states up to this tick.
        states: RecentStates,
    },
    /// Someone took this seat over in the viewer, and played on from this tick.
    Edited(Seat),
    /// The rows were written by a script or a program, not pressed as the match ran.
    ToolAssisted,
    /// The game stood still at this tick.
    Paused {
        /// The length of the pause, by the recording machine's clock.
        milliseconds: u32,
    },
    /// The players' signatures of the whole log.
    Signed(Vec<ResultSignature>),
    /// The recording machine was cut off from its room here, and played on against bots.
    CutOff,
    /// The day on which it was played, by the recording machine's clock.
    Dated(Day),
}

impl Note {
    /// Whether this note means that the rows were edited or scripted.
    pub(super) fn is_alteration(&self) -> bool {
        matches!(self, Self::Edited(_) | Self::ToolAssisted)
    }
}

/// A match: its setup, and one row of inputs for each tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub(super) setup: Setup,
    /// An excerpt's state at its start.
    pub(super) first_state: Option<Box<State>>,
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
            first_state: None,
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

    /// Whether this may count as a record: it has the standard tuning of its own rules, and is
    /// not edited, tool-assisted or an excerpt. Pauses are allowed, and reported.
    pub fn is_standard(&self) -> bool {
        self.setup.has_standard_tuning()
            && !self.notes.iter().any(|(_, note)| note.is_alteration())
            && !self.is_tool_assisted()
            && !self.is_excerpt()
    }

    /// Whether a script wrote the rows, or a bot pressed anything in a time trial.
    pub fn is_tool_assisted(&self) -> bool {
        let is_bots = |row: &Row| row[Trial::RUNNER].is_bot() && row[Trial::RUNNER] != Input::BOT;
        self.notes.iter().any(|(_, it)| *it == Note::ToolAssisted)
            || self.setup.trial().is_some() && self.rows.iter().any(is_bots)
    }

    /// Who held the seats at `tick`. Bots, if no note says.
    pub fn roster_at(&self, tick: Tick) -> Roster {
        let latest = self.notes.iter().rev().find_map(|(at, note)| match note {
            Note::Roster(roster) if *at <= tick => Some(Roster::clone(roster)),
            _ => None,
        });
        latest.unwrap_or_default()
    }

    /// Whose run it is, if it is a run and says.
    pub fn runner(&self) -> Option<Name> {
        let roster = self.setup.trial().map(|_| self.roster_at(self.end()))?;
        Some(roster.occupant(Trial::RUNNER).person()?.name.clone())
    }

    /// When it was played, if it says.
    pub fn day(&self) -> Option<Day> {
        self.notes.iter().find_map(|(_, note)| match note {
            Note::Dated(day) => Some(*day),
            _ => None,
        })
    }

    /// The same run on `course`, which must differ from its own only in its words and medals.
    #[must_use]
    pub fn on_course(&self, course: Course) -> Self {
        let mut setup = Setup::for_trial_under(self.setup.rules(), course);
        (setup.seed, setup.tuning) = (self.setup.seed, self.setup.tuning.clone());
        Self {
            setup,
            ..self.clone()
        }
    }

    /// The same inputs and notes under the current rules, if it is a run. Its times may differ.
    #[must_use]
    pub fn under_current_rules(&self) -> Self {
        let Some(track) = self
            .setup
            .trial()
            .filter(|_| self.setup.has_standard_tuning())
        else {
            return self.clone();
        };
        let mut now = Self::new(Setup::for_trial(track.clone()));
        now.fill(self.rows.iter().copied());
        now.notes.clone_from(&self.notes);
        now
    }

    /// Drops the notes on rows that it does not have, except any that mark an edit or a script.
    pub(super) fn drop_late_notes(&mut self) {
        let end = self.end();
        (self.notes).retain(|(tick, note)| *tick <= end || note.is_alteration());
    }

    /// The tick from which this is not the room's match, if the recording machine was cut off.
    pub fn cut_off_at(&self) -> Option<Tick> {
        let note = self.notes.iter().find(|(_, note)| *note == Note::CutOff);
        note.map(|&(tick, _)| tick)
    }

    /// Each pause: its tick, and its length in milliseconds.
    pub fn pauses(&self) -> impl Iterator<Item = (Tick, u32)> {
        self.notes.iter().filter_map(|(tick, note)| match note {
            Note::Paused { milliseconds } => Some((*tick, *milliseconds)),
            _ => None,
        })
    }

    /// The match up to `tick`, for someone to play on from in `seat`. It is marked as edited.
    #[must_use]
    pub fn taken_over(&self, tick: Tick, seat: Seat) -> Self {
        let mut part = self.clone();
        part.rows.truncate(tick.0 as usize);
        part.checks.retain(|&(at, _)| at <= tick);
        part.notes.retain(|(at, note)| match note {
            Note::Roster(_) | Note::Edited(_) | Note::Paused { .. } | Note::CutOff => *at <= tick,
            Note::ToolAssisted => true,
            Note::Dated(_) | Note::ConfirmedBy(_) | Note::Signed(_) | Note::Desync { .. } => false,
        });
        part.note(Note::Edited(seat));
        part
    }

    /// Adds the row that led to `after`.
    pub fn push(&mut self, row: Row, after: &State) {
        self.rows.push(row);
        if self.end().0.is_multiple_of(CHECK_INTERVAL) || after.is_over() {
            self.check(after);
        }
    }

    /// Plays `rows` from the start and keeps them, up to the final whistle. Returns the last state.
    pub fn fill(&mut self, rows: impl IntoIterator<Item = Row>) -> State {
        debug_assert!(self.end() == self.start());
        let mut state = self.first_state();
        for row in rows {
            if state.is_over() {
                break;
            }
            step(&mut state, &self.setup, &row);
            self.push(row, &state);
        }
        self.check(&state);
        state
    }

    /// Records the checksum of `state`, the one after the last row. Only rows up to a checksum
    /// are written, so call this before saving a match that stopped early.
    pub fn check(&mut self, state: &State) {
        let checked = self.checks.last().map_or(self.start(), |&(tick, _)| tick);
        if checked < self.end() {
            self.checks.push((self.end(), state.checksum()));
        }
    }

    /// Notes who holds the seats from now on. If a program is among them, the match is tool-assisted.
    pub fn note_roster(&mut self, roster: Roster) {
        let mut people = roster.seats.iter().filter_map(|it| it.person());
        if people.any(|it| it.name.is_a_programs()) && !self.is_tool_assisted() {
            self.note(Note::ToolAssisted);
        }
        self.note(Note::Roster(Box::new(roster)));
    }

    /// Adds a note at the log's last tick. If the file's limit on notes has been reached, it is
    /// dropped, unless it marks an edit or a script. Such a note replaces the last one.
    pub fn note(&mut self, note: Note) {
        if self.notes.len() < MAX_NOTES || note.is_alteration() {
            self.notes.truncate(MAX_NOTES - 1);
            self.notes.push((self.end(), note));
        }
    }

    /// Simulates the match, showing `each` every tick, and returns the last state.
    ///
    /// # Errors
    /// If the rows do not give the recorded checksums, or outlast the match.
    pub fn play(&self, mut each: impl FnMut(&State, &Events)) -> Result<State, PlayError> {
        let mut state = self.first_state();
        let mut checks = self.checks.iter().peekable();
        for row in &self.rows[self.start().index()..] {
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
