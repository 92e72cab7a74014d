//! After the final whistle: finding out who holds the same result.

use std::time::Duration;

use super::Match;
use crate::net::wire::Role;
use crate::replay::Note;
use crate::roster::MachineId;

/// How long to keep sending after the whistle for machines that have not confirmed it.
const LINGER: Duration = Duration::from_secs(2);

/// How a match ended on this machine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    /// The final whistle went. These machines said that they hold the same log, this one included.
    #[error("the match is over")]
    Whistle(Vec<MachineId>),
    /// Checksums differed, and no majority agreed with this machine or played on without it.
    #[error(
        "the match is void: the machines' checksums differ, and no majority agrees with this one"
    )]
    Void,
    /// This machine's checksums differed from the majority's for the second time.
    #[error("out of the match: this machine's checksums differed from the others' twice")]
    Outvoted,
    /// Every seat is held or kept for someone else.
    #[error("the room is full: every seat is taken, but there is room to watch")]
    NoSeat,
    /// Every machine that could be followed has gone.
    #[error("the players left before the final whistle")]
    Abandoned,
    /// The people at this machine left.
    #[error("left before the final whistle")]
    Left,
}

impl Match {
    pub(super) fn finish_if_confirmed(&mut self) {
        if !self.history.state().is_over() || self.ending.is_some() {
            return;
        }
        let since = *self.whistle_at.get_or_insert(self.now);
        let members = self.members();
        // Those who sit out or watch need us a little longer too.
        let is_pending = |(machine, other): (&MachineId, &super::PeerStatus)| {
            let is_owed =
                members.contains(machine) || self.follow.is_none() && other.is_heard(self.now);
            is_owed && !other.is_gone() && other.status.is_some_and(|status| !status.over)
        };
        if self.now - since < LINGER && self.others.iter().any(is_pending) {
            return;
        }

        let (end, side) = (self.history.end(), self.history.standing().side);
        let (mut same, mut different) = (vec![self.me], Vec::new());
        for machine in members {
            let status = self.others.get(&machine).and_then(|other| other.status);
            let Some(status) = status.filter(|p| p.role == Role::Member && p.side == side) else {
                continue;
            };
            if status.end == end {
                same.push(machine);
            } else if self.history.contains(status.end) != Some(true) {
                different.push(machine);
            }
        }
        self.differ_from(&different);
        if same.len() > different.len() {
            same.sort_unstable();
            self.history.note(Note::ConfirmedBy(same.clone()));
            self.end(Ending::Whistle(same));
        } else {
            self.end(Ending::Void);
        }
    }

    /// Adds a note to this machine's log, if the match has begun and not ended.
    pub fn note_in_play(&mut self, note: Note) {
        let state = self.history.state();
        if self.ending.is_none() && state.tick.0 > 0 && !state.is_over() {
            self.history.note(note);
        }
    }

    /// Ends the match here, unless it has ended already.
    pub(in crate::net) fn end(&mut self, ending: Ending) {
        self.running = false;
        self.gather = None;
        self.history.seal();
        self.ending.get_or_insert(ending);
    }
}
