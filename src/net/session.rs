//! A part of a match with one roster. Each is played by a new ggrs session.

use std::sync::{Arc, Mutex, MutexGuard};

use super::fixture::{Plan, PlanId};
use super::ggrs_socket::LinkSocket;
use super::history::History;
use super::link::Link;
use super::moment::{Moment, Stepped};
use crate::replay::MachineId;
use crate::sim::{Input, Row, Seat};

/// A [`Link`] behind a lock, because ggrs owns the socket and the protocol needs it too.
#[derive(Clone, Debug)]
pub(super) struct SharedLink(Arc<Mutex<Link>>);

impl SharedLink {
    pub fn lock(&self) -> MutexGuard<'_, Link> {
        self.0.lock().expect("no panic while the link is held")
    }
}

/// A plan that this machine has begun.
#[derive(Clone)]
pub struct Session {
    id: PlanId,
    plan: Plan,
    start: Moment,
    /// The row for the first `delay` frames, which no input reaches. People hold their last input.
    lead_in: Row,
    /// Rows from a peer's longer log. They join ours only once every machine has begun the plan.
    pub(super) adopted: Vec<Stepped>,
    pub(super) link: SharedLink,
}

impl Session {
    pub(super) fn new(plan: Plan, me: MachineId, history: &History, adopted: Vec<Stepped>) -> Self {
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
            link: SharedLink(Arc::new(Mutex::new(Link::new(&plan, me)))),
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
    pub fn start(&self) -> Moment {
        self.start
    }

    /// A socket for the ggrs session.
    pub fn socket(&self) -> LinkSocket {
        LinkSocket::new(self.link.clone())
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
        self.link.lock().laggards()
    }

    /// The input of `seat` in `frame`, if we know it without trusting another machine's log.
    pub(super) fn known(&self, frame: usize, seat: Seat) -> Option<Input> {
        let held = self.plan.roster.present().any(|(held, _)| held == seat);
        match frame.checked_sub(self.plan.delay.ticks()) {
            Some(number) if held => self.link.lock().lane(seat).get(number).map(|&i| as_sent(i)),
            _ => Some(self.lead_in[seat]),
        }
    }
}

/// A logged input as it was sent: a bot's buttons are left out, because each machine computes them.
pub(super) fn as_sent(input: Input) -> Input {
    if input.is_bot() { Input::BOT } else { input }
}
