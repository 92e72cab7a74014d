//! A stretch of a match, which starts from a stored state and not from the kick-off.

use super::{Note, PlayError, Replay};
use crate::roster::{MachineId, Occupant};
use crate::sim::{Row, State, Tick};

impl Replay {
    /// Whether it starts from a stored state. Nothing shows that the match really reached that.
    pub fn is_excerpt(&self) -> bool {
        self.first_state.is_some()
    }

    /// The tick that it starts at. An excerpt's rows before this are blank, and are never played.
    pub fn start(&self) -> Tick {
        self.first_state.as_ref().map_or(Tick(0), |it| it.tick)
    }

    /// The state at its [start](Self::start).
    pub fn first_state(&self) -> State {
        (self.first_state.as_deref()).map_or_else(|| State::new(&self.setup), |&state| state)
    }

    /// Makes a replay that has no rows into an excerpt that starts from `state`.
    pub(super) fn start_from(&mut self, state: State) {
        self.rows = vec![Row::default(); state.tick.index()];
        self.first_state = Some(Box::new(state));
    }

    /// The stretch between two ticks, as far as it has them. A run always keeps its start, because
    /// its time is of the whole.
    ///
    /// # Errors
    /// As [`Replay::play`].
    pub fn stretch(&self, from: Tick, to: Tick) -> Result<Self, PlayError> {
        let to = to.clamp(self.start(), self.end());
        let from = match self.setup.trial() {
            Some(_) => Tick(0),
            None => from.min(to.before(1)).max(self.start()),
        };
        let mut first = self.first_state();
        self.play(|state, _| first = if state.tick == from { *state } else { first })?;
        if (from, to) == (self.start(), self.end()) {
            return Ok(self.clone());
        }
        let mut part = Self::new(self.setup.clone());
        if from > Tick(0) {
            part.start_from(first);
        }
        // Machines' names matter only to signatures, which are of the whole match.
        let mut roster = self.roster_at(from);
        for occupant in &mut roster.seats {
            if let Occupant::Present(person) | Occupant::Absent(person) = occupant {
                person.machine = MachineId(0);
            }
        }
        part.note(Note::Roster(Box::new(roster)));
        let kept = self.notes.iter().filter(|(at, note)| match note {
            Note::Roster(_) | Note::Paused { .. } => from < *at && *at <= to,
            Note::Edited(_) | Note::CutOff => *at <= to,
            Note::ToolAssisted | Note::Dated(_) => true,
            Note::ConfirmedBy(_) | Note::Signed(_) | Note::Desync { .. } => false,
        });
        (part.notes).extend(kept.map(|(at, note)| (to.min(*at), note.clone())));
        part.fill(self.rows[from.index()..to.index()].iter().copied());
        Ok(part)
    }
}
