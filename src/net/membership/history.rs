//! The confirmed part of a match: the ledger's rows, played. It only ever grows.

use std::collections::VecDeque;

use super::fixture::Fixture;
use super::ledger::Ledger;
use crate::replay::{Note, RecentStates, Replay};
use crate::roster::{MachineId, Roster};
use crate::sim::{Event, Setup, State, Tick};
use crate::snapshot::{LogPosition, PlayedTick, Snapshot};

/// The log of confirmed rows, with their states and events.
#[derive(Clone)]
pub struct History {
    replay: Replay,
    head: Snapshot,
    /// The log's running hash at each tick, from 0.
    digests: Vec<u64>,
    /// The states of the last few seconds, for a desync report.
    recent: VecDeque<State>,
    events: Vec<(Tick, Event)>,
    roster: Roster,
}

impl History {
    pub(in crate::net) fn new(fixture: &Fixture) -> Self {
        let (head, mut replay) = (
            Snapshot::new(&fixture.setup),
            Replay::new(fixture.setup.clone()),
        );
        replay.note_roster(fixture.roster.clone());
        Self {
            replay,
            head,
            digests: vec![head.position().digest],
            recent: VecDeque::new(),
            events: Vec::new(),
            roster: fixture.roster.clone(),
        }
    }

    /// The log, in the form that a replay file stores.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The match's setup.
    pub fn setup(&self) -> &Setup {
        self.replay.setup()
    }

    /// The match after the last confirmed row.
    pub fn head(&self) -> &Snapshot {
        &self.head
    }

    /// The state after the last confirmed row.
    pub fn state(&self) -> &State {
        &self.head.state
    }

    /// Who holds the seats at the end of the log.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The end of the log.
    pub fn end(&self) -> LogPosition {
        self.head.position()
    }

    /// The confirmed events after `tick`, each with the tick that it led to.
    pub fn events_after(&self, tick: Tick) -> &[(Tick, Event)] {
        &self.events[self.events.partition_point(|&(at, _)| at <= tick)..]
    }

    /// The confirmed goals, each with the tick that it led to.
    pub fn goals(&self) -> impl Iterator<Item = (Tick, Event)> {
        let events = self.events.iter().copied();
        events.filter(|(_, event)| matches!(event, Event::Goal { .. }))
    }

    /// The log's position at `tick`, unless the log is shorter.
    pub(in crate::net) fn position_at(&self, tick: Tick) -> Option<LogPosition> {
        let digest = *self.digests.get(tick.index())?;
        Some(LogPosition { tick, digest })
    }

    /// Whether the log had this position's hash at its tick, or `None` if the log is still shorter.
    pub fn contains(&self, position: LogPosition) -> Option<bool> {
        Some(self.position_at(position.tick)? == position)
    }

    /// Adds the next tick, which was played with `ledger`'s row.
    pub(in crate::net) fn push(&mut self, played: &PlayedTick, ledger: &Ledger) {
        let roster = ledger.new_roster(self.end().tick);
        if let Some(roster) = roster.filter(|&roster| *roster != self.roster) {
            self.roster = roster.clone();
            self.replay.note_roster(roster.clone());
        }
        self.head = played.after;
        self.replay.push(played.row, &self.head.state);
        self.digests.push(self.head.position().digest);
        if self.recent.len() == RecentStates::MOST {
            self.recent.pop_front();
        }
        self.recent.push_back(self.head.state);
        let tick = self.head.state.tick;
        let events = played.events.iter().map(|&event| (tick, event));
        self.events.extend(events);
    }

    /// Plays up to `limit` of the rows that `ledger` has and this lacks.
    pub(in crate::net) fn catch_up(&mut self, ledger: &Ledger, limit: u32) {
        let mut snapshot = self.head;
        for tick in snapshot.state.tick.until(snapshot.state.tick.after(limit)) {
            match (ledger.row(tick)).and_then(|&row| snapshot.advance(self.setup(), row)) {
                Some(played) => self.push(&played, ledger),
                None => break,
            }
        }
    }

    pub(in crate::net) fn note(&mut self, note: Note) {
        self.replay.note(note);
    }

    /// The log so far and the last few states, to compare with those of the machines in `with`.
    pub(in crate::net) fn desync_report(&self, with: Vec<MachineId>) -> Replay {
        let mut report = self.replay.clone();
        report.check(self.state());
        let states = RecentStates::new(&Vec::from(self.recent.clone()));
        report.note(Note::Desync { with, states });
        report
    }

    /// Checksums the last rows, so that a recorder writes them.
    pub(in crate::net) fn seal(&mut self) {
        self.replay.check(&self.head.state);
    }
}
