//! All that this machine knows about another, whether it is reached directly or by a forwarder.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Duration;

use super::ping::Pinger;
use super::reliable::ReliableStream;
use super::route::Detour;
use crate::net::wire::identity::PairKey;
use crate::net::wire::{Beacon, Contact, MatchStatus, Slot};
use crate::net::{Identity, RateLimiter};
use crate::sim::Tick;

/// A peer counts as heard for this long after a beacon.
const HEARD: Duration = Duration::from_millis(500);

pub(in crate::net) struct Peer {
    pub(super) contact: Contact,
    /// Our short name for it.
    pub(super) slot: Slot,
    pub(super) met_at: Duration,
    /// Its place in the order of our direct links, if there is one to it.
    pub(super) link_number: Option<u32>,
    pub(super) heard_directly_at: Option<Duration>,
    /// Whether that link works both ways, and since when that has been so.
    pub(super) link_state: (bool, Duration),
    pub(super) pinger: Pinger,
    pub(super) reliable: ReliableStream,
    pub(super) evidence_limit: RateLimiter,
    pair_key: OnceLock<PairKey>,

    /// From its newest beacon.
    pub(super) status: Option<MatchStatus>,
    pub(super) has_left: bool,
    pub(super) hears_us: bool,
    pub(super) hears_us_directly: bool,
    pub(super) neighbours: u64,
    /// The machines that it has direct links to.
    pub(super) contacts: BTreeMap<Slot, Contact>,
    pub(super) detour: Detour,
    pub(super) sent: Sent,
}

/// What a peer has been sent.
#[derive(Default)]
pub(super) struct Sent {
    /// The revision of our profile, the number of our match, and how many of our links.
    pub profile: Option<u32>,
    pub fixture: Option<u32>,
    pub links: u32,
    /// When it was last sent a datagram, and where our inputs ended then.
    pub datagram: (Duration, Tick),
    pub next_beacon: Duration,
    pub next_ballots: Duration,
}

impl Peer {
    pub(super) fn new(contact: Contact, slot: Slot, met_at: Duration) -> Self {
        Self {
            contact,
            slot,
            met_at,
            link_number: None,
            heard_directly_at: None,
            link_state: (false, Duration::ZERO),
            pinger: Pinger::default(),
            reliable: ReliableStream::default(),
            evidence_limit: RateLimiter::default(),
            pair_key: OnceLock::new(),
            status: None,
            has_left: false,
            hears_us: false,
            hears_us_directly: false,
            neighbours: 0,
            contacts: BTreeMap::new(),
            detour: Detour::default(),
            sent: Sent::default(),
        }
    }

    /// The time since its last beacon. Only a new beacon counts, because a forwarder could repeat
    /// anything else.
    pub(super) fn silence(&self, now: Duration) -> Duration {
        (self.pinger.heard_at()).map_or(Duration::MAX, |at| now.saturating_sub(at))
    }

    pub(super) fn is_heard(&self, now: Duration) -> bool {
        self.silence(now) < HEARD
    }

    pub(super) fn pair_key(&self, identity: &Identity) -> &PairKey {
        (self.pair_key).get_or_init(|| identity.pair_key(self.contact.key))
    }

    /// Reads a beacon. Returns false, and ignores it, if a newer one has already arrived.
    pub(super) fn receive_beacon(&mut self, beacon: &Beacon, now: Duration) -> bool {
        if !self.pinger.receive(beacon, now) {
            return false;
        }
        (self.status, self.has_left) = (beacon.status, beacon.goodbye);
        (self.hears_us, self.neighbours) = (beacon.hears_you, beacon.neighbours);
        self.hears_us_directly = beacon.hears_you_directly;
        if !self.reliable.acknowledge(beacon.reliable_ack) {
            self.sent = Sent::default();
        }
        true
    }
}
