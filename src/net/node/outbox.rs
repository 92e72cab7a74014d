//! Sending: what each peer gets, and when.

use std::time::Duration;

use super::Node;
use super::peer::Peer;
use crate::net::wire::runs::Runs;
use crate::net::wire::{Beacon, Packet, ReliableMessage, encode};
use crate::net::{Channel, Match, TICK, Transport};
use crate::roster::MachineId;
use crate::sim::Tick;

const BEACON_INTERVAL: Duration = Duration::from_millis(95);
/// A peer whose round trip is longer than this gets a datagram every other tick. Each is large,
/// because it repeats a round trip's worth of inputs.
const DISTANT: Duration = Duration::from_millis(500);
/// Ballots grow when connections come and go. Each this many bytes of them make the next copy wait
/// another tick, up to the limit, which keeps the upload down.
const BALLOT_BYTES_A_TICK: usize = 6;
const MOST_TICKS_BETWEEN_BALLOTS: usize = 6;

impl Node {
    /// Sends whatever is due. Call it after ggrs has taken the frame's inputs.
    pub fn send(&mut self, transport: &mut dyn Transport) {
        let Some(own_peer) = self.own_peer else {
            return;
        };
        for id in self.to_greet.drain(..) {
            if let Some(link) = self.links.get_mut(&id).filter(|link| !link.is_greeted) {
                transport.send(id, Channel::Reliable, self.identity.greet(own_peer, id));
                link.is_greeted = true;
            }
        }
        for (link, bytes) in self.to_forward.drain(..) {
            transport.send(link, Channel::Datagram, bytes);
        }
        self.choose_routes();
        self.queue_news();
        self.queue_evidence();
        self.send_reliable(transport);
        self.send_datagrams(transport);
        self.send_requests_and_answers(transport);
        self.guide(transport);
    }

    /// Tells the transport what only the protocol knows.
    fn guide(&self, transport: &mut dyn Transport) {
        for (machine, peer) in &self.peers {
            if peer.has_left || self.banned.contains(machine) {
                transport.let_go(peer.contact.id);
            }
        }
        if let Some(occupancy) = self.lobby.occupancy() {
            transport.advertise(occupancy);
        }
    }

    /// Queues `message` for every peer that is heard.
    pub(super) fn broadcast(&mut self, message: &ReliableMessage) {
        for (machine, peer) in &mut self.peers {
            if peer.is_heard(self.now) && !peer.has_left && !self.banned.contains(machine) {
                peer.reliable.push(|| message.clone());
            }
        }
    }

    /// Queues our profile, our match and our contacts for each peer that lacks the latest.
    fn queue_news(&mut self) {
        if self.published.0 != *self.lobby.own_profile() {
            self.published = (self.lobby.own_profile().clone(), self.published.1 + 1);
        }
        let (profile, revision) = &self.published;
        let is_behind = |peer: &Peer| peer.sent.links < self.links_made;
        let mut contacts = Vec::new();
        if self.active_peers().any(|(_, peer)| is_behind(peer)) {
            let linked = self.active_peers().map(|(_, peer)| peer);
            contacts.extend(linked.filter_map(|it| Some((it.link_number?, it.slot, it.contact))));
            contacts.sort_by_key(|&(number, ..)| number);
        }
        for (machine, peer) in self.peers.iter_mut().filter(|(_, peer)| !peer.has_left) {
            let Peer { sent, reliable, .. } = peer;
            // Even a machine that we ignore gets our profile, so it learns that it was voted out.
            if sent.profile != Some(*revision)
                && reliable.push(|| ReliableMessage::Profile(Box::new(profile.clone())))
            {
                sent.profile = Some(*revision);
            }
            if self.banned.contains(machine) {
                continue;
            }
            if let Some(game) = &self.current
                && sent.fixture != Some(self.matches)
                && reliable.push(|| ReliableMessage::Fixture(Box::new(game.fixture().clone())))
            {
                sent.fixture = Some(self.matches);
            }
            let unsent = contacts.iter().filter(|it| it.0 > sent.links);
            let mut unqueued = unsent.filter(|&&(_, slot, contact)| {
                !reliable.push(|| ReliableMessage::Contact(slot, Box::new(contact)))
            });
            sent.links = unqueued.next().map_or(self.links_made, |it| it.0 - 1);
        }
    }

    /// Shows each peer whose log has differed from ours what every other machine signed for us.
    fn queue_evidence(&mut self) {
        let Some(game) = &mut self.current else {
            return;
        };
        for to in game.take_evidence_due() {
            let keys = Vec::from_iter(self.peers.values().map(|peer| peer.contact.key));
            for key in keys.into_iter().filter(|key| key.machine() != to) {
                let evidence = game.evidence(key.machine());
                if let Some(peer) = self.peers.get_mut(&to).filter(|_| !evidence.is_empty()) {
                    (peer.reliable).push(|| ReliableMessage::Evidence(Box::new(key), evidence));
                }
            }
        }
    }

    fn send_reliable(&mut self, transport: &mut dyn Transport) {
        let staying = self.peers.iter().filter(|(_, peer)| !peer.has_left);
        let links = Vec::from_iter(staying.map(|(&machine, peer)| (machine, self.link_to(peer))));
        for (machine, link) in links {
            let Some(peer) = self.peers.get_mut(&machine) else {
                continue;
            };
            while let Some(link) = link
                && let Some(packet) = peer.reliable.take_for_direct_link(self.now)
            {
                transport.send(link, Channel::Reliable, encode(&packet));
            }
            let ping = peer.pinger.ping.unwrap_or_default();
            if peer.is_heard(self.now)
                && let Some(packet) = peer.reliable.take_overdue(ping, self.now)
            {
                self.send_packet(transport, (&self.peers[&machine], false), &packet);
            }
        }
    }

    fn send_datagrams(&mut self, transport: &mut dyn Transport) {
        let neighbours = self.neighbours();
        for machine in Vec::from_iter(self.active_peers().map(|(machine, _)| machine)) {
            if let Some(datagram) = self.due_datagram(machine, neighbours) {
                let route = (
                    &self.peers[&machine],
                    matches!(datagram, Packet::Beacon(..)),
                );
                self.send_packet(transport, route, &datagram);
            }
        }
    }

    /// About one is due each tick: after a new input, or after a tick's time. A peer that is silent
    /// or not playing gets one only with each beacon.
    fn due_datagram(&mut self, to: MachineId, neighbours: u64) -> Option<Packet> {
        let (now, game, is_leaving) = (self.now, self.current.as_ref(), self.is_leaving());
        let peer = self.peers.get_mut(&to)?;
        let is_urgent = is_leaving || game.is_some_and(Match::has_urgent_status);
        let has_beacon = is_urgent || now >= peer.sent.next_beacon;
        let inputs_end = game.map_or(Tick(0), Match::inputs_end);
        let ticks = if peer.pinger.ping > Some(DISTANT) {
            2
        } else {
            1
        };
        let (sent_at, inputs_then) = peer.sent.datagram;
        let is_due = inputs_end.since(inputs_then) >= ticks || now >= after_ticks(sent_at, ticks);
        if !is_due || !has_beacon && !peer.is_heard(now) {
            return None;
        }
        let has_stopped = game.is_some_and(|game| game.ending().is_some());
        let most_ticks = match game.is_some_and(Match::has_urgent_ballots) {
            true => 2,
            false => MOST_TICKS_BETWEEN_BALLOTS,
        };
        let mut play = game.and_then(|game| game.play(&peer.in_match(game.fixture_id(), now)?));
        match play.as_mut().map(|play| &mut play.account.ballots) {
            None if !has_beacon => return None,
            None => {}
            // Word that we will vote no more must come with every ballot that we did cast.
            Some(ballots) if now < peer.sent.next_ballots && !has_stopped => {
                *ballots = Runs::new([])
            }
            Some(ballots) => {
                let ticks = encode(ballots).len().div_ceil(BALLOT_BYTES_A_TICK);
                let ticks = ticks.min(most_ticks) as u32;
                peer.sent.next_ballots = after_ticks(now, ticks) - TICK / 2;
            }
        }
        peer.sent.datagram = (now, inputs_end);
        if has_beacon {
            peer.sent.next_beacon = now + BEACON_INTERVAL;
        }
        match has_beacon {
            true => Some(Packet::Beacon(Box::new(self.beacon(to, neighbours)), play)),
            false => play.map(Packet::Play),
        }
    }

    fn beacon(&mut self, to: MachineId, neighbours: u64) -> Beacon {
        let in_match = self.with_company(|game, company| {
            let peer = company.participant(to);
            (
                game.status(to, company),
                peer.and_then(|it| game.statement(&it, company)),
            )
        });
        let (status, statement) = in_match.unzip();
        let peer = &self.peers[&to];
        Beacon {
            clock_ms: self.now.as_millis() as u32,
            echo_ms: peer.pinger.echo_ms(self.now),
            hears_you: peer.is_heard(self.now),
            hears_you_directly: peer.is_heard_directly(self.now),
            neighbours,
            reliable_ack: peer.reliable.received,
            goodbye: self.is_leaving(),
            status,
            statement: statement.flatten().map(Box::new),
        }
    }

    fn send_requests_and_answers(&mut self, transport: &mut dyn Transport) {
        let mut packets = std::mem::take(&mut self.answers);
        self.with_company(|game, company| {
            let requests = game.requests(company).into_iter();
            packets.extend(requests.map(|(to, it)| (to, Packet::Request(game.fixture_id(), it))));
        });
        for (machine, packet) in packets {
            if let Some(peer) = self.peers.get(&machine) {
                self.send_packet(transport, (peer, false), &packet);
            }
        }
    }
}

/// A little less than `ticks` after `time`, so that a frame that comes a little early counts.
fn after_ticks(time: Duration, ticks: u32) -> Duration {
    time + TICK * ticks - Duration::from_millis(1)
}
