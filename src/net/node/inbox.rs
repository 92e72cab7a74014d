//! Everything from the network comes in here, and is checked before it is believed.

use std::time::Duration;

use super::{Failure, Node, Notice};
use crate::net::identity::recognise;
use crate::net::peer::Peer;
use crate::net::transport::{Channel, Incoming, PeerId};
use crate::net::wire::{Datagram, Letter, Offence, decode};
use crate::replay::MachineId;

/// Connections that are remembered. Past this, the one that has been silent longest is forgotten.
const MAX_PEERS: usize = 64;

impl Node {
    /// Takes in what the network has delivered, and acts on it and on the time. `now` may count
    /// from any instant, and never goes back.
    pub fn receive(&mut self, incoming: impl IntoIterator<Item = Incoming>, now: Duration) {
        self.now = now;
        for item in incoming {
            match item {
                Incoming::Admitted(id) => {
                    (self.own_peer, self.admitted_at) = (Some(id), Some(now));
                    self.notices.push(Notice::Admitted);
                }
                Incoming::Connected(id) => {
                    self.peer(id);
                    self.arrivals.push(id);
                }
                Incoming::Message(id, channel, bytes) => {
                    if let Err(offence) = self.take_message(id, channel, &bytes) {
                        self.drop_peer(id, offence);
                    }
                }
                Incoming::Failed(error) => self.fail(Failure::Transport(error)),
                Incoming::Hindered(hindrance) => {
                    self.hindrance = hindrance;
                    // A newcomer who reaches nobody is told once, when it gives up.
                    let is_in = self.lobby.terms().is_some();
                    self.notices
                        .extend(is_in.then_some(Notice::Hindered(hindrance)));
                }
                // Alone before a first match, there is nobody left to wait for.
                Incoming::ServerLost(error)
                    if self.matches == 0 && self.listeners().next().is_none() =>
                {
                    self.fail(Failure::Transport(error));
                }
                Incoming::ServerLost(_) => self.notices.push(Notice::ServerLost),
            }
        }
        self.update();
    }

    fn peer(&mut self, id: PeerId) -> &mut Peer {
        if self.peers.len() >= MAX_PEERS && !self.peers.contains_key(&id) {
            let quietest = self.peers.iter().min_by_key(|(_, peer)| peer.heard);
            let quietest = quietest.map_or(id, |(&id, _)| id);
            if let Some(machine) = self.peers.remove(&quietest).and_then(|peer| peer.machine) {
                self.lobby.forget(machine);
                self.fixtures.remove(&machine);
            }
        }
        self.peers.entry(id).or_insert_with(|| Peer::new(self.now))
    }

    fn drop_peer(&mut self, id: PeerId, offence: Offence) {
        let peer = self.peer(id);
        peer.ignored = true;
        if let Some(machine) = peer.machine {
            self.shun(machine);
            self.notices.push(Notice::Dropped(machine, offence));
        }
    }

    fn take_message(&mut self, id: PeerId, channel: Channel, bytes: &[u8]) -> Result<(), Offence> {
        let now = self.now;
        let peer = self.peer(id);
        if peer.ignored {
            return Ok(());
        }
        peer.admit(bytes.len(), now)?;
        match (peer.machine, channel) {
            (None, Channel::Reliable) => self.take_greeting(id, bytes),
            // It overtook the greeting.
            (None, Channel::Datagram) => Ok(()),
            (Some(machine), Channel::Reliable) => self.take_letter(machine, decode(bytes)?),
            (Some(machine), Channel::Datagram) => {
                let mut datagram: Datagram = decode(bytes)?;
                datagram.beacon.take_if(|beacon| !peer.hear(beacon, now));
                let game = self.current.as_mut();
                game.map_or(Ok(()), |game| game.hear(machine, datagram, now))
            }
        }
    }

    fn take_greeting(&mut self, id: PeerId, bytes: &[u8]) -> Result<(), Offence> {
        let machine = recognise(bytes, id, self.own_peer.ok_or(Offence::Rubbish)?)?;
        if machine == self.me {
            return Err(Offence::Rubbish);
        }
        // A machine that has restarted replaces its old self.
        for old in self
            .peers
            .values_mut()
            .filter(|p| p.machine == Some(machine))
        {
            (old.machine, old.ignored) = (None, true);
        }
        self.lobby.forget(machine);
        let is_shunned = self.shunned.contains(&machine);
        let peer = self.peer(id);
        (peer.machine, peer.ignored) = (Some(machine), is_shunned);
        Ok(())
    }

    fn take_letter(&mut self, from: MachineId, letter: Letter) -> Result<(), Offence> {
        let tuning = match &letter {
            Letter::Profile(profile) => profile.tuning(),
            Letter::Fixture(fixture) => Some(&fixture.setup.tuning),
            _ => None,
        };
        if self.refuses_tuning && tuning.is_some_and(|tuning| !tuning.is_standard()) {
            return Err(Offence::Tuned);
        }
        match (letter, &mut self.current) {
            (Letter::Profile(profile), _) => self.lobby.receive(from, *profile)?,
            (Letter::Fixture(fixture), _) if !fixture.is_valid() => return Err(Offence::Rubbish),
            (Letter::Fixture(fixture), _) => _ = self.fixtures.insert(from, *fixture),
            (Letter::Subscribe(ticket), Some(game)) => game.subscribe(from, ticket),
            (Letter::Feed(ticket, feed), Some(game)) => game.take_feed(from, ticket, feed),
            (Letter::Subscribe(_) | Letter::Feed(..), None) => {}
            (Letter::Say(seat, phrase), _) => _ = self.hear_chat(from, seat, phrase),
        }
        Ok(())
    }
}
