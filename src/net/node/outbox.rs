//! Sending: what each peer gets, and when.

use super::Node;
use crate::net::wire::{Datagram, ReliableMessage, encode};
use crate::net::{Channel, Match, Transport};

impl Node {
    /// Sends whatever is due. Call it after ggrs has taken the frame's inputs.
    pub fn send(&mut self, transport: &mut dyn Transport) {
        let Some(own_peer) = self.own_peer else {
            return;
        };
        for id in self.to_greet.drain(..) {
            if let Some(peer) = self.peers.get_mut(&id).filter(|peer| !peer.greeted) {
                transport.send(id, Channel::Reliable, self.identity.greet(own_peer, id));
                peer.greeted = true;
            }
        }
        if self.published.0 != *self.lobby.own_profile() {
            self.published = (self.lobby.own_profile().clone(), self.published.1 + 1);
        }
        self.send_reliable(transport);
        self.send_datagrams(transport);
    }

    fn send_reliable(&mut self, transport: &mut dyn Transport) {
        let game = self.current.as_mut();
        let queued = game.map_or_else(Vec::new, |game| std::mem::take(&mut game.outbox));
        let (profile, revision) = &self.published;
        for (&id, peer) in self.peers.iter_mut().filter(|(_, p)| p.greeted && !p.left) {
            let mut send =
                |message: &ReliableMessage| transport.send(id, Channel::Reliable, encode(message));
            // Even a machine that we ignore gets our profile, so it learns that it was voted out.
            if peer.machine.is_some() && peer.profile_sent != Some(*revision) {
                peer.profile_sent = Some(*revision);
                send(&ReliableMessage::Profile(Box::new(profile.clone())));
            }
            let (Some(game), false) = (&self.current, peer.ignored) else {
                continue;
            };
            if peer.fixture_sent != Some(self.matches) {
                peer.fixture_sent = Some(self.matches);
                send(&ReliableMessage::Fixture(Box::new(game.fixture().clone())));
            }
            for (_, message) in queued.iter().filter(|(to, _)| Some(*to) == peer.machine) {
                send(message);
            }
        }
    }

    fn send_datagrams(&mut self, transport: &mut dyn Transport) {
        let (now, game) = (self.now, self.current.as_ref());
        let (status, inputs) = (game.map(Match::status), game.map_or(0, Match::inputs_sent));
        let goodbye = self.leaving_since.is_some();
        for (&id, peer) in &mut self.peers {
            let Some(machine) = peer.machine else {
                continue;
            };
            if !peer.greeted || peer.ignored || peer.left || !peer.is_datagram_due(now, inputs) {
                continue;
            }
            let is_beacon_due = goodbye || peer.is_beacon_due(now);
            let mut datagram = game.map_or_else(Datagram::default, |game| {
                game.datagram(machine, is_beacon_due)
            });
            if is_beacon_due || datagram.report.is_some() {
                datagram.beacon = Some(peer.beacon(now, status, goodbye));
            }
            if datagram.beacon.is_some() || datagram.inputs.is_some() {
                transport.send(id, Channel::Datagram, encode(&datagram));
                peer.datagram_sent = (now, inputs);
            }
        }
    }
}
