//! Sending our log to the machines that follow it. Nothing here ever waits for them.

use std::time::Duration;

use super::Match;
use super::peer_status::Disturbance;
use crate::net::TICK;
use crate::net::wire::{Feed, ReliableMessage, Ticket};
use crate::replay::PackedRows;
use crate::roster::MachineId;

/// The most rows in one message, which keeps it well under WebRTC's 64 KiB.
pub(super) const FEED_ROWS: usize = 512;
/// The time between messages to a follower that has caught up.
const FEED_INTERVAL: Duration = Duration::from_millis(50);
/// A follower that has been silent this long is sent nothing until it is heard again.
const FOLLOWER_SILENCE: Duration = Duration::from_secs(2);

/// How much of the log a follower has been sent.
pub(super) struct Subscription {
    ticket: Ticket,
    rows: usize,
    plans: usize,
    next_at: Duration,
}

impl Match {
    pub(in crate::net) fn subscribe(&mut self, from: MachineId, ticket: Option<Ticket>) {
        self.subscribers.remove(&from);
        if let Some(ticket) = ticket.filter(|t| t.0 == self.fixture_id && self.follow.is_none()) {
            self.charge(from, Disturbance::Subscription);
            let subscription = Subscription {
                ticket,
                rows: 0,
                // The opening plan comes from the fixture.
                plans: 1,
                next_at: self.now,
            };
            self.subscribers.insert(from, subscription);
        }
    }

    pub(super) fn serve(&mut self) {
        self.subscribers.retain(|m, _| !self.others[m].is_gone());
        let (rows, plans) = (self.history.replay().rows(), self.history.plans());
        for (&machine, sent) in &mut self.subscribers {
            if self.now < sent.next_at || self.others[&machine].silence(self.now) > FOLLOWER_SILENCE
            {
                continue;
            }
            let next_plan = plans.get(sent.plans);
            let until = next_plan.map_or(rows.len(), |plan| plan.start.tick.0 as usize);
            let feed = if sent.rows < until {
                let piece = &rows[sent.rows..until.min(sent.rows + FEED_ROWS)];
                sent.rows += piece.len();
                Feed::Rows(Box::new(PackedRows::new(piece)))
            } else if let Some(plan) = next_plan {
                sent.plans += 1;
                Feed::Plan(Box::new(plan.clone()))
            } else {
                continue;
            };
            let is_behind = sent.rows < rows.len() || sent.plans < plans.len();
            sent.next_at = self.now + if is_behind { TICK / 2 } else { FEED_INTERVAL };
            self.outbox
                .push((machine, ReliableMessage::Feed(sent.ticket, feed)));
        }
    }
}
