//! Messages that must arrive once and in order, whichever way they travel.
//!
//! Each is sent once on the direct link's reliable channel. That channel may be broken or slow to
//! resend, so any that a beacon has not acked are also repeated along with the datagrams.

use std::collections::VecDeque;
use std::time::Duration;

use crate::net::wire::{Packet, ReliableMessage};

/// No more are queued for a peer that has left this many unacked.
const MAX_UNACKED: usize = 64;
/// The most messages in one packet.
const BATCH: usize = 8;
/// How long to wait for an ack, on top of the round trip.
const ACK_WAIT: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct ReliableStream {
    /// How many of the peer's messages have arrived.
    pub received: u32,
    /// How many of ours it has acked, and the rest of them.
    acked: u32,
    unacked: VecDeque<ReliableMessage>,
    /// How many of `unacked` have been given to the direct link.
    sent_directly: usize,
    /// When the oldest of them was last sent, if it has been.
    sent_at: Option<Duration>,
}

impl ReliableStream {
    /// Queues `message`. Returns false, and drops it, if the queue is full.
    pub fn push(&mut self, message: impl FnOnce() -> ReliableMessage) -> bool {
        let has_room = self.unacked.len() < MAX_UNACKED;
        self.unacked.extend(has_room.then(message));
        has_room
    }

    /// Takes in an ack. Returns false if it shows that one end has forgotten the other, in which
    /// case the stream starts again from there, empty.
    pub fn acknowledge(&mut self, count: u32) -> bool {
        let newly = count.wrapping_sub(self.acked) as usize;
        let is_in_step = newly <= self.unacked.len();
        self.unacked.drain(..newly.min(self.unacked.len()));
        self.sent_directly = self.sent_directly.saturating_sub(newly);
        self.acked = count;
        self.sent_at.take_if(|_| self.unacked.is_empty());
        is_in_step
    }

    /// The next messages that the direct link has not been given.
    pub fn take_for_direct_link(&mut self, now: Duration) -> Option<Packet> {
        let packet = self.batch(self.sent_directly)?;
        self.sent_directly = self.unacked.len().min(self.sent_directly + BATCH);
        self.sent_at.get_or_insert(now);
        Some(packet)
    }

    /// The oldest messages, if they have not been sent or their ack is overdue.
    pub fn take_overdue(&mut self, ping: Duration, now: Duration) -> Option<Packet> {
        let is_due = self.sent_at.is_none_or(|at| now > at + ping + ACK_WAIT);
        let packet = is_due.then(|| self.batch(0))??;
        self.sent_at = Some(now);
        Some(packet)
    }

    /// Those of `messages` that are new and come next, given that the first is number `first`.
    pub fn accept(&mut self, first: u32, messages: Vec<ReliableMessage>) -> Vec<ReliableMessage> {
        let seen = self.received.wrapping_sub(first) as usize;
        let new = Vec::from_iter(messages.into_iter().skip(seen));
        self.received = self.received.wrapping_add(new.len() as u32);
        new
    }

    fn batch(&self, skipped: usize) -> Option<Packet> {
        let messages = Vec::from_iter(self.unacked.iter().skip(skipped).take(BATCH).cloned());
        let first = self.acked.wrapping_add(skipped as u32);
        (!messages.is_empty()).then_some(Packet::Reliable(first, messages))
    }
}
