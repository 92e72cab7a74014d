//! The confirmed part of a match. It only ever grows.

use std::collections::VecDeque;

use super::fixture::{Fixture, Plan, PlanId};
use crate::replay::{Note, RecentStates, Replay};
use crate::roster::MachineId;
use crate::sim::{Event, Setup, State, Tick};
use crate::snapshot::{LogPosition, PlayedTick, Snapshot};

/// The log of confirmed rows, the plans that they were played under, and their states and events.
#[derive(Clone)]
pub struct History {
    replay: Replay,
    head: Snapshot,
    /// The log's running hash at each tick, from 0.
    digests: Vec<u64>,
    /// The states of the last few seconds, for a desync report.
    recent: VecDeque<State>,
    events: Vec<(Tick, Event)>,
    plans: Vec<Plan>,
    standing_id: PlanId,
}

impl History {
    pub(in crate::net) fn new(fixture: &Fixture) -> Self {
        let (head, opening) = (Snapshot::new(&fixture.setup), fixture.opening());
        Self {
            replay: Replay::new(fixture.setup.clone()),
            head,
            digests: vec![head.position().digest],
            recent: VecDeque::new(),
            events: Vec::new(),
            standing_id: opening.id(),
            plans: vec![opening],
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

    /// The end of the log.
    pub fn end(&self) -> LogPosition {
        self.head.position()
    }

    /// The confirmed events after `tick`, each with the tick that it led to.
    pub fn events_after(&self, tick: Tick) -> &[(Tick, Event)] {
        &self.events[self.events.partition_point(|&(at, _)| at <= tick)..]
    }

    /// The standing plan: the latest one that all of its machines are known to have begun.
    pub fn standing(&self) -> &Plan {
        self.plans.last().expect("there is always the opening plan")
    }

    pub(in crate::net) fn standing_id(&self) -> PlanId {
        self.standing_id
    }

    /// Every plan so far, the opening one first.
    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// Whether the log had this position's hash at its tick, or `None` if the log is still shorter.
    pub fn contains(&self, position: LogPosition) -> Option<bool> {
        Some(*self.digests.get(position.tick.0 as usize)? == position.digest)
    }

    pub(in crate::net) fn push(&mut self, played: &PlayedTick) {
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

    /// Makes `plan`, which starts where the log ends, the standing one.
    pub(super) fn push_plan(&mut self, plan: Plan) {
        if self.plans.len() == 1 || plan.roster != self.standing().roster {
            self.note(Note::Roster(Box::new(plan.roster.clone())));
        }
        self.head.bots = Default::default();
        self.standing_id = plan.id();
        self.plans.push(plan);
    }

    pub(super) fn note(&mut self, note: Note) {
        self.replay.note(note);
    }

    /// The log so far and the last few states, to compare with those of the machines in `with`.
    pub(super) fn desync_report(&self, with: &[MachineId]) -> Replay {
        let mut report = self.replay.clone();
        report.check(self.state());
        report.note(Note::Desync {
            with: with.to_vec(),
            states: RecentStates::new(&Vec::from(self.recent.clone())),
        });
        report
    }

    /// Checksums the last rows, so that a recorder writes them.
    pub(super) fn seal(&mut self) {
        self.replay.check(&self.head.state);
    }
}
