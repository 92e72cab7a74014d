//! Deciding what each peer is sent.

use super::Node;
use crate::net::matchplay::Match;
use crate::net::transport::{Channel, Transport};
use crate::net::wire::{Datagram, Letter, encode};

impl Node {
    /// Sends whatever is due. Call it after the frame's inputs have been pressed.
    pub fn send(&mut self, transport: &mut dyn Transport) {
        let Some(own_peer) = self.own_peer else {
            return;
        };
        for id in self.arrivals.drain(..) {
            if let Some(peer) = self.peers.get_mut(&id).filter(|peer| !peer.greeted) {
                transport.send(id, Channel::Reliable, self.identity.greet(own_peer, id));
                peer.greeted = true;
            }
        }
        if self.published.0 != *self.lobby.own_profile() {
            self.published = (self.lobby.own_profile().clone(), self.published.1 + 1);
        }
        self.send_letters(transport);
        self.send_datagrams(transport);
    }

    fn send_letters(&mut self, transport: &mut dyn Transport) {
        let letters = self
            .current
            .as_mut()
            .map(|game| std::mem::take(&mut game.letters));
        let (profile, revision) = &self.published;
        for (&id, peer) in self.peers.iter_mut().filter(|(_, p)| p.greeted && !p.left) {
            let mut post = |letter: &Letter| transport.send(id, Channel::Reliable, encode(letter));
            // Even a machine that we ignore gets our profile, so it learns that it was voted out.
            if peer.machine.is_some() && peer.profile_sent.replace(*revision) != Some(*revision) {
                post(&Letter::Profile(Box::new(profile.clone())));
            }
            let (Some(game), false) = (&self.current, peer.ignored) else {
                continue;
            };
            if peer.fixture_sent.replace(self.matches) != Some(self.matches) {
                post(&Letter::Fixture(Box::new(game.fixture().clone())));
            }
            let for_peer = letters
                .iter()
                .flatten()
                .filter(|l| Some(l.0) == peer.machine);
            for_peer.for_each(|(_, letter)| post(letter));
        }
    }

    fn send_datagrams(&mut self, transport: &mut dyn Transport) {
        let (now, game) = (self.now, self.current.as_ref());
        let (place, inputs) = (game.map(Match::place), game.map_or(0, Match::inputs_sent));
        let goodbye = self.leaving_since.is_some();
        for (&id, peer) in &mut self.peers {
            let is_listening = peer.greeted && !peer.ignored && !peer.left;
            let Some(machine) = peer.machine.filter(|_| is_listening) else {
                continue;
            };
            if !peer.is_datagram_due(now, inputs) {
                continue;
            }
            let is_beacon_due = goodbye || peer.is_beacon_due(now);
            let mut datagram = game.map_or_else(Datagram::default, |game| {
                game.datagram(machine, is_beacon_due)
            });
            if is_beacon_due || datagram.report.is_some() {
                datagram.beacon = Some(peer.beacon(now, place, goodbye));
            }
            if datagram.beacon.is_some() || datagram.inputs.is_some() {
                transport.send(id, Channel::Datagram, encode(&datagram));
                peer.datagram_sent = (now, inputs);
            }
        }
    }
}
