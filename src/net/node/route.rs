//! Reaching a peer through another when the direct link fails, or never came up.
//!
//! Each machine tells its peers which machines it has links to, and in every beacon which of those
//! are steady. A packet goes in an envelope that only its two ends can seal, so the forwarder can drop
//! or delay it but forge nothing. One that does not deliver is swapped for another.

use std::time::Duration;

use super::Node;
use super::peer::Peer;
use crate::net::wire::identity::Envelope;
use crate::net::wire::{Contact, Packet, Slot, encode};
use crate::net::{Channel, PeerId, Transport};
use crate::roster::MachineId;

/// A direct link counts as working for this long after its last packet.
const LINK_SILENCE: Duration = Duration::from_millis(250);
/// How much longer it must stay broken before a detour is tried.
const DETOUR_WAIT: Duration = Duration::from_millis(250);
/// Only a link that has worked for this long carries other machines' traffic. A machine whose
/// connection is bad for everyone then costs nobody a useless detour.
const STEADY_TIME: Duration = Duration::from_secs(1);
/// How long a forwarder has to get beacons through both ways, on top of the round trip.
const FORWARDER_TRIAL: Duration = Duration::from_millis(500);
/// A forwarder cannot replace a peer that has been heard this lately with a restarted one.
const RESTART_SILENCE: Duration = Duration::from_secs(1);
/// The most peers to remember, which is also how many slots there are.
pub(super) const MAX_PEERS: u8 = 64;

/// The forwarder that is in use for a peer.
#[derive(Clone, Copy, Default)]
pub(super) struct Detour {
    via: Option<MachineId>,
    /// When it was chosen, or last seen to work.
    trusted_at: Duration,
}

impl Peer {
    pub(super) fn is_heard_directly(&self, now: Duration) -> bool {
        (self.heard_directly_at).is_some_and(|at| now.saturating_sub(at) < LINK_SILENCE)
    }

    fn has_steady_link(&self, now: Duration) -> bool {
        matches!(self.link_state, (true, since) if now - since >= STEADY_TIME)
    }

    /// Its slot and contact for `machine`, if it has had a link to that machine.
    fn neighbour(&self, machine: MachineId) -> Option<(Slot, &Contact)> {
        let contacts = self.contacts.iter().map(|(&slot, contact)| (slot, contact));
        let named = contacts.filter(|(_, contact)| contact.key.machine() == machine);
        named.min_by_key(|&(slot, _)| !self.calls_steady(slot))
    }

    /// Whether it says that its link to the machine in its `slot` is steady.
    fn calls_steady(&self, slot: Slot) -> bool {
        self.neighbours >> slot.0 & 1 == 1
    }
}

impl Node {
    /// A bit for the slot of each peer that we can forward to.
    pub(super) fn neighbours(&self) -> u64 {
        let heard = self
            .active_peers()
            .filter(|it| it.1.has_steady_link(self.now));
        heard.fold(0, |bits, (_, peer)| bits | 1 << peer.slot.0)
    }

    /// Chooses a forwarder for each peer that needs one.
    pub(super) fn choose_routes(&mut self) {
        let (now, mut changes) = (self.now, Vec::new());
        for peer in self.peers.values_mut() {
            let works = peer.is_heard_directly(now) && peer.hears_us_directly;
            if works != peer.link_state.0 {
                peer.link_state = (works, now);
            }
        }
        for (machine, peer) in self.active_peers() {
            if peer.link_state.0 || now - peer.link_state.1 < DETOUR_WAIT {
                changes.extend(peer.detour.via.map(|_| (machine, Detour::default())));
                continue;
            }
            let able = self.active_peers().filter(|(_, forwarder)| {
                let onward = forwarder.neighbour(machine);
                forwarder.has_steady_link(now)
                    && onward.is_some_and(|it| forwarder.calls_steady(it.0))
            });
            let mut able = Vec::from_iter(able);
            // A slow machine's links are never steady. With no link of our own, any will have to do.
            if able.is_empty() && peer.link_number.is_none() && now - peer.met_at > 2 * STEADY_TIME
            {
                able.extend(self.active_peers().filter(|(_, forwarder)| {
                    let is_near = forwarder
                        .heard_directly_at
                        .is_some_and(|at| now - at < STEADY_TIME);
                    is_near && forwarder.neighbour(machine).is_some()
                }));
            }
            // The work is spread over the forwarders that are about as near as the nearest.
            let pair = machine.0 ^ self.me.0;
            able.sort_by_key(|(id, forwarder)| (forwarder.pinger.distance(), id.0 ^ pair));
            let current = able.iter().position(|it| Some(it.0) == peer.detour.via);
            let trial = FORWARDER_TRIAL + peer.pinger.ping.unwrap_or_default().min(FORWARDER_TRIAL);
            let index = match current {
                Some(index) if peer.is_heard(now) && peer.hears_us => index,
                Some(_) if now < peer.detour.trusted_at + trial => continue,
                Some(index) => (index + 1) % able.len(),
                None => 0,
            };
            let (via, trusted_at) = (able.get(index).map(|it| it.0), now);
            changes.push((machine, Detour { via, trusted_at }));
        }
        for (machine, detour) in changes {
            self.peers
                .entry(machine)
                .and_modify(|it| it.detour = detour);
        }
    }

    /// Sends `packet` on the unreliable channel, by the route that is in use. With `probe`, it goes
    /// on the direct link too, which shows when that has mended.
    pub(super) fn send_packet(
        &self,
        transport: &mut dyn Transport,
        (peer, probe): (&Peer, bool),
        packet: &Packet,
    ) {
        let bytes = encode(packet);
        let forwarded = self.wrap(peer, &bytes);
        if let Some(link) = self.link_to(peer).filter(|_| probe || forwarded.is_none()) {
            transport.send(link, Channel::Datagram, bytes);
        }
        if let Some((link, packet)) = forwarded {
            transport.send(link, Channel::Datagram, encode(&packet));
        }
    }

    /// The connection to `peer`, if there is one and we have greeted it.
    pub(super) fn link_to(&self, peer: &Peer) -> Option<PeerId> {
        let link = self.links.get(&peer.contact.id)?;
        (link.is_greeted && link.machine == Some(peer.contact.key.machine()))
            .then_some(peer.contact.id)
    }

    /// Queues an envelope from `from` for the peer in `slot`.
    pub(super) fn forward(&mut self, from: MachineId, slot: Slot, envelope: Envelope) {
        let to = self.active_peers().find(|(_, peer)| peer.slot == slot);
        if let Some(link) = to.and_then(|(_, peer)| self.link_to(peer)) {
            let packet = Packet::Forwarded(self.peers[&from].slot, envelope);
            self.to_forward.push((link, encode(&packet)));
        }
    }

    /// Who wrote an envelope that came through `forwarder`, and what is in it, if it is genuine.
    pub(super) fn unwrap<'a>(
        &mut self,
        (forwarder, slot): (MachineId, Slot),
        envelope: &'a Envelope,
    ) -> Option<(MachineId, &'a [u8])> {
        let contact = *self.peers[&forwarder].contacts.get(&slot)?;
        let machine = contact.key.machine();
        let peer = self
            .peers
            .get(&machine)
            .filter(|it| it.contact.key == contact.key)?;
        let bytes = (peer.pair_key(&self.identity)).open(contact.id, self.own_peer?, envelope)?;
        if self.banned.contains(&machine) {
            return None;
        }
        if peer.contact.id != contact.id {
            (peer.silence(self.now) > RESTART_SILENCE).then(|| self.meet(contact))?;
        }
        Some((machine, bytes))
    }

    /// Notes that `forwarder` has a link to `contact`.
    pub(super) fn introduce(&mut self, forwarder: MachineId, slot: Slot, contact: Contact) {
        let machine = contact.key.machine();
        if let (Some(forwarder), true) = (self.peers.get_mut(&forwarder), slot.0 < MAX_PEERS) {
            forwarder.contacts.insert(slot, contact);
            // Anyone can name a contact, so one never pushes out a peer that we know.
            let has_room = self.peers.len() < usize::from(MAX_PEERS);
            let is_new = self.peers.get(&machine).map_or(has_room, |peer| {
                peer.contact.id != contact.id && peer.has_left
            });
            if is_new && machine != self.me {
                self.meet(contact);
            }
        }
    }

    /// The peer for `contact`. If that machine has restarted, all that we knew of it is dropped.
    pub(super) fn meet(&mut self, contact: Contact) -> &mut Peer {
        let machine = contact.key.machine();
        if (self.peers.get(&machine)).is_some_and(|known| known.contact != contact) {
            self.forget(machine);
            (self.current.iter_mut()).for_each(|game| game.note_restart(machine));
        } else if self.peers.len() == usize::from(MAX_PEERS) && !self.peers.contains_key(&machine) {
            let worth = |peer: &Peer| (peer.link_number.is_some(), peer.pinger.heard_at());
            let least = self.peers.iter().min_by_key(|(_, peer)| worth(peer));
            self.forget(least.map_or(machine, |(&machine, _)| machine));
        }
        let is_free = |slot: &Slot| self.peers.values().all(|peer| peer.slot != *slot);
        let slot = (0..MAX_PEERS).map(Slot).find(is_free).unwrap_or(Slot(0));
        (self.peers.entry(machine)).or_insert_with(|| Peer::new(contact, slot, self.now))
    }

    fn forget(&mut self, machine: MachineId) {
        let peer = self.peers.remove(&machine);
        let link = peer.and_then(|peer| self.links.get_mut(&peer.contact.id));
        if let Some(link) = link.filter(|link| link.machine == Some(machine)) {
            (link.machine, link.is_ignored) = (None, true);
        }
        self.lobby.forget(machine);
        self.fixtures.remove(&machine);
    }

    /// The forwarder's link, and the packet that asks it to take `bytes` to `peer`.
    fn wrap(&self, peer: &Peer, bytes: &[u8]) -> Option<(PeerId, Packet)> {
        let forwarder = self.peers.get(&peer.detour.via?)?;
        let (slot, contact) = forwarder.neighbour(peer.contact.key.machine())?;
        let envelope =
            (peer.pair_key(&self.identity)).seal(self.own_peer?, contact.id, bytes.into());
        Some((self.link_to(forwarder)?, Packet::Forward(slot, envelope)))
    }
}
