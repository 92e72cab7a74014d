//! Receiving: everything from the network comes in here, and is checked before it is used.

use std::time::Duration;

use super::peer::Peer;
use super::{Failure, Node, Notice};
use crate::net::wire::identity::recognise;
use crate::net::wire::{Datagram, Offence, ReliableMessage, decode};
use crate::net::{Channel, Incoming, PeerId};
use crate::roster::MachineId;

/// The most connections to remember. Past this, the one that has been silent longest is forgotten.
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
                    self.to_greet.push(id);
                }
                Incoming::Message(id, channel, bytes) => {
                    if let Err(offence) = self.receive_message(id, channel, &bytes) {
                        self.drop_peer(id, offence);
                    }
                }
                Incoming::Failed(error) => self.fail(Failure::Transport(error)),
                Incoming::CannotConnect(connect_failure) => {
                    self.connect_failure = connect_failure;
                    // A newcomer gets no notice, because its `Failure` will name the cause.
                    if self.lobby.settings().is_some() {
                        self.notices.push(Notice::CannotConnect(connect_failure));
                    }
                }
                // With no server, nobody else can join, so a machine that is still alone gives up.
                Incoming::ServerLost(error)
                    if self.matches == 0 && self.active_peers().next().is_none() =>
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
            let quietest = self.peers.iter().min_by_key(|(_, peer)| peer.heard_at);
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
            self.ban(machine);
            self.notices.push(Notice::Dropped(machine, offence));
        }
    }

    fn receive_message(
        &mut self,
        id: PeerId,
        channel: Channel,
        bytes: &[u8],
    ) -> Result<(), Offence> {
        let now = self.now;
        let peer = self.peer(id);
        if peer.ignored {
            return Ok(());
        }
        peer.count_message(bytes.len(), now)?;
        match (peer.machine, channel) {
            (None, Channel::Reliable) => self.receive_greeting(id, bytes),
            // The datagram arrived before the greeting, so we do not know whose it is.
            (None, Channel::Datagram) => Ok(()),
            (Some(machine), Channel::Reliable) => self.receive_reliable(machine, decode(bytes)?),
            (Some(machine), Channel::Datagram) => {
                let mut datagram: Datagram = decode(bytes)?;
                if let Some(beacon) = &datagram.beacon
                    && !peer.receive_beacon(beacon, now)
                {
                    datagram.beacon = None;
                }
                let game = self.current.as_mut();
                game.map_or(Ok(()), |game| game.hear(machine, datagram, now))
            }
        }
    }

    fn receive_greeting(&mut self, id: PeerId, bytes: &[u8]) -> Result<(), Offence> {
        let machine = recognise(bytes, id, self.own_peer.ok_or(Offence::Malformed)?)?;
        if machine == self.me {
            return Err(Offence::Malformed);
        }
        // If the machine has restarted, ignore its old connection.
        let peers = self.peers.values_mut();
        for old in peers.filter(|peer| peer.machine == Some(machine)) {
            (old.machine, old.ignored) = (None, true);
        }
        self.lobby.forget(machine);
        let is_banned = self.banned.contains(&machine);
        let peer = self.peer(id);
        (peer.machine, peer.ignored) = (Some(machine), is_banned);
        Ok(())
    }

    fn receive_reliable(
        &mut self,
        from: MachineId,
        message: ReliableMessage,
    ) -> Result<(), Offence> {
        let tuning = match &message {
            ReliableMessage::Profile(profile) => profile.tuning(),
            ReliableMessage::Fixture(fixture) => Some(&fixture.setup.tuning),
            _ => None,
        };
        if self.refuses_tuning && tuning.is_some_and(|tuning| !tuning.is_standard()) {
            return Err(Offence::Tuned);
        }
        match (message, &mut self.current) {
            (ReliableMessage::Profile(profile), _) => self.lobby.receive(from, *profile)?,
            (ReliableMessage::Fixture(fixture), _) if !fixture.is_valid() => {
                return Err(Offence::Malformed);
            }
            (ReliableMessage::Fixture(fixture), _) => _ = self.fixtures.insert(from, *fixture),
            (ReliableMessage::Subscribe(ticket), Some(game)) => game.subscribe(from, ticket),
            (ReliableMessage::Feed(ticket, feed), Some(game)) => game.take_feed(from, ticket, feed),
            (ReliableMessage::Subscribe(_) | ReliableMessage::Feed(..), None) => {}
            (ReliableMessage::Say(seat, phrase), _) => _ = self.receive_chat(from, seat, phrase),
        }
        Ok(())
    }
}
