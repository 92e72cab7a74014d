//! The ledger: what the room has decided on each tick. It holds only what people pressed, because
//! each machine works out the bots' buttons when it plays the rows into its history.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::seating::{Electorate, Motion, Seating};
use crate::net::wire::runs::Runs;
use crate::net::{Fixture, PREDICTION_WINDOW, SeatSet};
use crate::roster::{MachineId, Roster};
use crate::sim::{Input, MAX_SEATS, MAX_TICKS, Row, Setup, Tick};

/// The most ticks in one piece, which then usually fits in one packet on the wire.
pub(in crate::net) const PIECE_TICKS: u32 = 256;

/// What was decided on one tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::net) struct Decision {
    pub row: Row,
    pub late: SeatSet,
    /// The motions that came with inputs that counted, each with its mover.
    pub motions: Vec<(MachineId, Motion)>,
}

/// Consecutive decisions, packed for a machine that lacks them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::net) struct LedgerPiece {
    pub first: Tick,
    pub lanes: [Runs<Input>; MAX_SEATS],
    pub late: Runs<SeatSet>,
    pub motions: Vec<(Tick, MachineId, Motion)>,
}

impl LedgerPiece {
    /// The decisions, unless the piece is malformed.
    pub fn unpack(&self) -> Option<Vec<Decision>> {
        let ticks = self.late.ticks();
        if ticks > PIECE_TICKS || self.lanes.iter().any(|lane| lane.ticks() != ticks) {
            return None;
        }
        let mut decisions = Vec::from_iter(self.late.iter().map(|&late| Decision {
            row: Row::default(),
            late,
            motions: Vec::new(),
        }));
        for (seat, lane) in self.lanes.iter().enumerate() {
            for (decision, &input) in decisions.iter_mut().zip(lane.iter()) {
                decision.row.0[seat] = input;
            }
        }
        for (tick, mover, motion) in &self.motions {
            let decision = decisions.get_mut(tick.0.checked_sub(self.first.0)? as usize)?;
            if !Motion::is_due(*tick) || !motion.is_valid() || decision.motions.len() == MAX_SEATS {
                return None;
            }
            decision.motions.push((*mover, motion.clone()));
        }
        Some(decisions)
    }
}

/// Every decided tick of a match.
#[derive(Clone)]
pub(in crate::net) struct Ledger {
    setup: Setup,
    /// A seat that a bot plays holds [`Input::BOT`].
    rows: Vec<Row>,
    late: Vec<SeatSet>,
    motions: BTreeMap<Tick, Vec<(MachineId, Motion)>>,
    /// The roster from each tick on which it changed.
    rosters: BTreeMap<Tick, Roster>,
    pub seating: Seating,
}

impl Ledger {
    pub fn new(fixture: &Fixture) -> Self {
        Self {
            setup: fixture.setup.clone(),
            rows: Vec::new(),
            late: Vec::new(),
            motions: BTreeMap::new(),
            rosters: BTreeMap::new(),
            seating: Seating::new(fixture),
        }
    }

    /// An input as the ledger has it: a bot's buttons are left out.
    pub fn as_sent(input: Input) -> Input {
        if input.is_bot() { Input::BOT } else { input }
    }

    /// A row with a bot in each of the match's seats.
    pub fn all_bots(&self) -> Row {
        let mut row = Row::default();
        self.setup.seats().for_each(|seat| row[seat] = Input::BOT);
        row
    }

    /// The first tick that is not decided.
    pub fn end(&self) -> Tick {
        Tick(self.rows.len() as u32)
    }

    /// Whether it has gone past the end of the longest match.
    pub fn is_full(&self) -> bool {
        self.end().0 > MAX_TICKS + PREDICTION_WINDOW
    }

    pub fn row(&self, tick: Tick) -> Option<&Row> {
        self.rows.get(tick.index())
    }

    /// The seats that were ruled late on each tick.
    pub fn late(&self) -> &[SeatSet] {
        &self.late
    }

    /// The roster that begins on `tick`, if a new one does.
    pub fn new_roster(&self, tick: Tick) -> Option<&Roster> {
        self.rosters.get(&tick)
    }

    /// The last tick on which the roster may have changed.
    pub fn roster_changed_at(&self) -> Tick {
        self.rosters.keys().next_back().copied().unwrap_or_default()
    }

    /// The electorate of the first tick that is not decided.
    pub fn electorate(&self) -> &Electorate {
        self.electorate_at(self.end())
    }

    pub fn electorate_at(&self, tick: Tick) -> &Electorate {
        self.seating.electorate_at(tick)
    }

    /// Adds the next tick. Only the inputs that count are taken from `decision`'s row.
    pub fn push(&mut self, decision: Decision) {
        let tick = self.end();
        let Decision { late, motions, .. } = decision;
        if self.seating.apply((tick, late), &motions, &self.setup) {
            self.rosters.insert(tick, self.seating.roster(tick));
        }
        let (mut row, before) = (self.all_bots(), self.rows.last().copied());
        for holder in &self.seating.electorate_at(tick).holders {
            for seat in holder.seats.iter() {
                row[seat] = match late.overlaps(holder.seats) {
                    false => Self::as_sent(decision.row[seat]),
                    true if self.seating.is_played_by_bot(holder.machine) => Input::BOT,
                    true => before.unwrap_or_default()[seat],
                };
            }
        }
        self.rows.push(row);
        self.late.push(late);
        if !motions.is_empty() {
            self.motions.insert(tick, motions);
        }
    }

    /// What was decided on `tick`, which must be before the end.
    pub fn decision(&self, tick: Tick) -> Decision {
        Decision {
            row: self.rows[tick.index()],
            late: self.late[tick.index()],
            motions: self.motions.get(&tick).cloned().unwrap_or_default(),
        }
    }

    /// The decisions from `first` on, or as many as a piece holds. `None` if there are none.
    pub fn piece(&self, first: Tick) -> Option<LedgerPiece> {
        let end = self.end().min(first.after(PIECE_TICKS));
        if first >= end {
            return None;
        }
        let ticks = first.index()..end.index();
        let lane = |seat| Runs::new(self.rows[ticks.clone()].iter().map(|row| &row.0[seat]));
        let motions = self.motions.range(first..end).flat_map(|(&tick, motions)| {
            (motions.iter()).map(move |(mover, motion)| (tick, *mover, motion.clone()))
        });
        Some(LedgerPiece {
            first,
            lanes: std::array::from_fn(lane),
            late: Runs::new(&self.late[ticks.clone()]),
            motions: motions.collect(),
        })
    }
}
