//! A part of a match with one roster. Each is played by a new ggrs session.

use std::sync::{Arc, Mutex, MutexGuard};

use super::socket::GgrsSocket;
use crate::net::inputs::InputExchange;
use crate::net::{History, Plan, PlanId};
use crate::roster::MachineId;
use crate::sim::{Input, Row, Seat};
use crate::snapshot::{PlayedTick, Snapshot};

/// A [`InputExchange`] behind a lock, because ggrs owns the socket and the protocol needs it too.
#[derive(Clone, Debug)]
pub(in crate::net) struct SharedExchange(Arc<Mutex<InputExchange>>);

impl SharedExchange {
    pub fn lock(&self) -> MutexGuard<'_, InputExchange> {
        self.0.lock().expect("no panic while the link is held")
    }
}

/// A plan that this machine has begun.
#[derive(Clone)]
pub struct Session {
    id: PlanId,
    plan: Plan,
    start: Snapshot,
    /// The row for the first `delay` frames, which no input reaches. People hold their last input.
    lead_in: Row,
    /// Rows from a peer's longer log. They join ours only once every machine has begun the plan.
    pub(in crate::net) adopted: Vec<PlayedTick>,
    pub(in crate::net) exchange: SharedExchange,
}

impl Session {
    pub(in crate::net) fn new(
        plan: Plan,
        me: MachineId,
        history: &History,
        adopted: Vec<PlayedTick>,
    ) -> Self {
        let mut start = adopted.last().map_or(*history.head(), |last| last.after);
        start.bots = Default::default();
        let last_row = adopted.last().map(|last| &last.row);
        let last_row = last_row.or(history.replay().rows().last());

        let mut lead_in = Row::default();
        for seat in history.setup().seats() {
            lead_in[seat] = Input::BOT;
        }
        for (seat, _) in plan.roster.present() {
            lead_in[seat] = last_row.map_or_else(Input::default, |row| as_sent(row[seat]));
        }
        Self {
            id: plan.id(),
            exchange: SharedExchange(Arc::new(Mutex::new(InputExchange::new(&plan, me)))),
            plan,
            start,
            lead_in,
            adopted,
        }
    }

    /// The plan's id.
    pub fn id(&self) -> PlanId {
        self.id
    }

    /// Who plays, and with what delay.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The match at frame 0.
    pub fn start(&self) -> Snapshot {
        self.start
    }

    /// A socket for the ggrs session.
    pub fn socket(&self) -> GgrsSocket {
        GgrsSocket::new(self.exchange.clone())
    }

    /// The row for `frame`, given what each person pressed, in seat order.
    pub fn row(&self, frame: usize, pressed: impl IntoIterator<Item = Input>) -> Row {
        let mut row = self.lead_in;
        if frame >= self.plan.delay.ticks() {
            for ((seat, _), input) in self.plan.roster.present().zip(pressed) {
                row[seat] = input;
            }
        }
        row
    }

    /// The machines whose inputs a stall is waiting for.
    pub fn laggards(&self) -> Vec<MachineId> {
        self.exchange.lock().laggards()
    }

    /// The input of `seat` in `frame`, if we know it without trusting another machine's log.
    pub(in crate::net) fn known(&self, frame: usize, seat: Seat) -> Option<Input> {
        let held = self.plan.roster.present().any(|(held, _)| held == seat);
        match frame.checked_sub(self.plan.delay.ticks()) {
            Some(number) if held => self
                .exchange
                .lock()
                .lane(seat)
                .get(number)
                .map(|&i| as_sent(i)),
            _ => Some(self.lead_in[seat]),
        }
    }
}

/// A logged input as it was sent: a bot's buttons are left out, because each machine computes them.
pub(in crate::net) fn as_sent(input: Input) -> Input {
    if input.is_bot() { Input::BOT } else { input }
}
