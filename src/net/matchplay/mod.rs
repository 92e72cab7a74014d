//! One machine's part in one match. [`phase`] has the state machine, and the other files each look
//! after one thing that it needs.

mod clock;
mod dispute;
mod fetch;
mod finish;
mod messages;
mod phase;
mod play;
mod restart;
mod voting;

use std::time::Duration;

use clock::PeerClocks;
pub use clock::Stalls;
use dispute::Disputes;
use fetch::Fetcher;
pub use finish::Ending;
pub use phase::Activity;
use phase::Phase;

use super::inputs::exchange::InputExchange;
use super::inputs::statement::Statements;
use super::membership::fixture::FixtureId;
use super::membership::ledger::Ledger;
use super::membership::seating::HOLD_TICKS;
use super::node::company::Company;
use super::{Fixture, History, InputDelay, Notice, SeatSet, Session};
use crate::replay::Note;
use crate::roster::{MachineId, Roster};
use crate::sim::Tick;

/// One line of play: what is decided, and what that gave when it was played.
struct Branch {
    exchange: InputExchange,
    history: History,
}

/// A match, as one machine takes part in it.
pub struct Match {
    me: MachineId,
    fixture: Fixture,
    fixture_id: FixtureId,
    phase: Phase,
    /// The room's match. A machine that is cut off also has a branch of its own, in its phase.
    room: Branch,
    /// How many times the history that is shown has been replaced by another.
    generation: u32,
    /// How long the room's ledger has not grown, leaving out this machine's own freezes.
    stuck_for: Duration,
    now: Duration,
    /// The last two times between updates. One long one is a hitch, and two are a slow machine.
    frame_times: [Duration; 2],

    clocks: PeerClocks,
    stalls: Stalls,
    fetcher: Fetcher,
    disputes: Disputes,
    statements: Statements,
    notices: Vec<Notice>,
}

impl Match {
    /// Kicks off a fixture that this machine agreed to.
    pub(super) fn kick_off(me: MachineId, fixture: Fixture, now: Duration) -> Self {
        let mut game = Self::join(me, fixture, now);
        game.phase = Phase::Starting { since: now };
        game.statements.binding_from = Some(Tick(0));
        game
    }

    /// Follows a match that others are playing. If there are people here, it asks for seats.
    pub(super) fn join(me: MachineId, fixture: Fixture, now: Duration) -> Self {
        Self {
            me,
            fixture_id: fixture.id(),
            phase: Phase::Joining,
            room: Branch {
                exchange: InputExchange::new(me, Ledger::new(&fixture)),
                history: History::new(&fixture),
            },
            generation: 0,
            stuck_for: Duration::ZERO,
            now,
            frame_times: Default::default(),
            clocks: PeerClocks::default(),
            stalls: Stalls::default(),
            fetcher: Fetcher::default(),
            disputes: Disputes::default(),
            statements: Statements::new(fixture.id()),
            notices: Vec::new(),
            fixture,
        }
    }

    /// What was agreed in the lobby.
    pub fn fixture(&self) -> &Fixture {
        &self.fixture
    }

    pub(super) fn fixture_id(&self) -> FixtureId {
        self.fixture_id
    }

    /// What is confirmed.
    pub fn history(&self) -> &History {
        &self.branch().history
    }

    /// Goes up when the history is replaced by another, which may differ from it.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// The session to play now, if any.
    pub fn session(&self) -> Option<&Session> {
        self.phase.run().map(|run| &run.session)
    }

    /// How the match ended, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        match &self.phase {
            Phase::Ended(ended) => Some(&ended.ending),
            _ => None,
        }
    }

    /// This machine's input delay, while it is playing.
    pub fn input_delay(&self) -> Option<InputDelay> {
        self.phase.run().map(|run| run.delay.current)
    }

    /// The seats that this machine holds, even if a bot is standing in.
    pub fn own_seats(&self) -> SeatSet {
        let tick = self.history().end().tick;
        let ledger = &self.branch().exchange.ledger;
        ledger.electorate_at(tick).seats_of(self.me)
    }

    /// The seats that have been ruled late in the last half second, and since the roster last
    /// changed. A player who has just arrived is not marked for the time before that.
    pub fn late_seats(&self) -> SeatSet {
        let ledger = &self.branch().exchange.ledger;
        let since = (ledger.end().before(HOLD_TICKS)).max(ledger.roster_changed_at());
        let recent = ledger.late()[since.index()..].iter();
        recent.fold(SeatSet::default(), |all, &seats| all | seats)
    }

    /// Each tick of the room's match on which `machine` held seats, and whether it was ruled late.
    pub(super) fn lateness(&self, machine: MachineId) -> impl Iterator<Item = (Tick, bool)> {
        let (ledger, end) = (&self.room.exchange.ledger, self.room.history.end().tick);
        Tick(0).until(end).filter_map(move |tick| {
            let seats = ledger.electorate_at(tick).seats_of(machine);
            (!seats.is_empty()).then(|| (tick, ledger.late()[tick.index()].overlaps(seats)))
        })
    }

    /// The row that was decided for `tick`, for a test machine that predicts nothing.
    #[cfg(test)]
    pub(super) fn decided_row(&self, tick: Tick) -> Option<crate::sim::Row> {
        self.branch().exchange.ledger.row(tick).copied()
    }

    /// The time that this machine has spent waiting for others.
    pub fn stalls(&self) -> &Stalls {
        &self.stalls
    }

    /// Adds a note to this machine's log, if the match has begun and not ended.
    pub fn note_in_play(&mut self, note: Note) {
        let state = self.room.history.state();
        if self.ending().is_none() && state.tick.0 > 0 && !state.is_over() {
            self.room.history.note(note);
        }
    }

    /// Acts on what has been heard, and on the time. Returns what there is to tell.
    pub(super) fn update(&mut self, company: &Company) -> Vec<Notice> {
        let elapsed = company.now.saturating_sub(self.now);
        (self.now, self.frame_times) = (company.now, [self.frame_times[1], elapsed]);
        if self.ending().is_none() {
            // A long gap is this machine's own doing, and no reason to blame the room.
            self.stuck_for += elapsed.min(Duration::from_millis(100));
            self.update_ledger(company);
            self.update_phase(company, elapsed);
        }
        std::mem::take(&mut self.notices)
    }

    /// The branch that is shown.
    fn branch(&self) -> &Branch {
        self.phase.private_branch().unwrap_or(&self.room)
    }

    /// Gives a notice for each person who has come or gone since the roster was `before`.
    fn announce_changes(&mut self, before: &Roster) {
        let after = self.history().roster();
        let missing = |from, there: &Roster| {
            let people = Roster::present(from).map(|(_, person)| person);
            let missing = people.filter(|person| !there.has(person.machine));
            Vec::from_iter(missing.map(|person| person.name.clone()))
        };
        let left = missing(before, after).into_iter().map(Notice::Left);
        let joined = missing(after, before).into_iter().map(Notice::Joined);
        self.notices.extend(left.chain(joined));
    }
}
