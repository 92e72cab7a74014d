//! Receiving: everything from the network comes in here, and is checked before it is used.

use std::time::Duration;

use super::link::Link;
use super::{Failure, Node, Notice};
use crate::net::inputs::statement::SignedStatement;
use crate::net::wire::identity::{PublicKey, recognise};
use crate::net::wire::{Beacon, Contact, Offence, Packet, Play, ReliableMessage, decode};
use crate::net::{Channel, Incoming, PeerId, Rate};
use crate::roster::MachineId;

/// The most connections to remember. Past this, the one that has been silent longest is forgotten.
const MAX_LINKS: usize = 64;
/// How often one peer's evidence is examined, which is costly.
const EVIDENCE_RATE: Rate = Rate {
    interval: Duration::from_millis(200),
    burst: 30,
};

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
                    self.link(id).renew();
                    self.to_greet.push(id);
                }
                Incoming::Message(id, channel, bytes) => {
                    if let Err(offence) = self.receive_message(id, channel, &bytes) {
                        self.drop_link(id, offence);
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
                Incoming::MeetingPlaceLost(error) => {
                    self.meeting_place_lost = Some((error, now));
                    self.notices.push(Notice::MeetingPlaceLost);
                }
                Incoming::MeetingPlaceBack => {
                    self.meeting_place_lost = None;
                    self.notices.push(Notice::MeetingPlaceBack);
                }
            }
        }
        self.update();
    }

    fn link(&mut self, id: PeerId) -> &mut Link {
        if self.links.len() >= MAX_LINKS && !self.links.contains_key(&id) {
            let quietest = self.links.iter().min_by_key(|(_, link)| link.heard_at);
            self.links.remove(&quietest.map_or(id, |(&id, _)| id));
        }
        self.links.entry(id).or_insert_with(|| Link::new(self.now))
    }

    fn drop_link(&mut self, id: PeerId, offence: Offence) {
        let link = self.link(id);
        link.is_ignored = true;
        if let Some(machine) = link.machine {
            self.convict(machine, offence);
        }
    }

    fn receive_message(
        &mut self,
        id: PeerId,
        channel: Channel,
        bytes: &[u8],
    ) -> Result<(), Offence> {
        let now = self.now;
        self.link(id).hear(now);
        let Some(link) = self.links.get_mut(&id).filter(|link| !link.is_ignored) else {
            return Ok(());
        };
        let Some(from) = link.machine else {
            link.count_own(bytes.len())?;
            // A datagram can arrive before the greeting, when we do not know whose it is.
            return match channel {
                Channel::Reliable => self.receive_greeting(id, bytes),
                Channel::Datagram => Ok(()),
            };
        };
        match self.peers.get_mut(&from) {
            Some(peer) if !self.banned.contains(&from) => peer.heard_directly_at = Some(now),
            _ => return Ok(()),
        }
        match decode(bytes)? {
            Packet::Forward(..) | Packet::Forwarded(..) if !link.count_forwarded(bytes.len()) => {}
            Packet::Forward(slot, envelope) => self.forward(from, slot, envelope),
            Packet::Forwarded(slot, envelope) => {
                if let Some((writer, bytes)) = self.unwrap((from, slot), &envelope)
                    && let Err(offence) =
                        decode(bytes).and_then(|it| self.receive_packet(writer, it))
                {
                    self.convict(writer, offence);
                }
            }
            packet => {
                link.count_own(bytes.len())?;
                self.receive_packet(from, packet)?;
            }
        }
        Ok(())
    }

    fn receive_greeting(&mut self, id: PeerId, bytes: &[u8]) -> Result<(), Offence> {
        let key = recognise(bytes, id, self.own_peer.ok_or(Offence::Malformed)?)?;
        if key.machine() == self.me {
            return Err(Offence::Malformed);
        }
        self.links_made += 1;
        self.meet(Contact { key, id }).link_number = Some(self.links_made);
        self.link(id).machine = Some(key.machine());
        Ok(())
    }

    /// Takes in a packet that `from` wrote, whichever way it came.
    fn receive_packet(&mut self, from: MachineId, packet: Packet) -> Result<(), Offence> {
        let Some(peer) = self.peers.get_mut(&from) else {
            return Ok(());
        };
        let game = self.current.as_mut();
        match packet {
            Packet::Play(play) => self.receive_datagram(from, None, Some(play))?,
            Packet::Beacon(beacon, play) => self.receive_datagram(from, Some(*beacon), play)?,
            Packet::Reliable(first, messages) => {
                for message in peer.reliable.accept(first, messages) {
                    self.receive_reliable(from, message)?;
                }
            }
            Packet::Request(fixture, request) => {
                if let Some(game) = game.filter(|game| game.fixture_id() == fixture) {
                    let answers = game.answer(from, request).into_iter();
                    (self.answers).extend(answers.map(|it| (from, Packet::Answer(fixture, it))));
                }
            }
            Packet::Answer(fixture, answer) => {
                if let Some(game) = game.filter(|game| game.fixture_id() == fixture)
                    && let Some(participant) = peer.in_match(fixture, self.now)
                {
                    game.hear_answer(&participant, &answer)?;
                }
            }
            Packet::Forward(..) | Packet::Forwarded(..) => return Err(Offence::Malformed),
        }
        Ok(())
    }

    fn receive_datagram(
        &mut self,
        from: MachineId,
        beacon: Option<Beacon>,
        play: Option<Play>,
    ) -> Result<(), Offence> {
        let (Some(peer), now) = (self.peers.get_mut(&from), self.now) else {
            return Ok(());
        };
        let beacon = beacon.filter(|it| peer.receive_beacon(it, now));
        let Some(game) = &mut self.current else {
            return Ok(());
        };
        if let Some(status) = peer
            .status
            .as_mut()
            .filter(|it| it.fixture == game.fixture_id())
            && let Some(play) = play
            && play.match_number == game.fixture().number as u8
        {
            status.decided = status.decided.max(play.decided());
            game.hear_play(from, &play)?;
        }
        if let Some(beacon) = beacon
            && let Some(participant) = peer.in_match(game.fixture_id(), now)
        {
            game.hear_status(&participant, peer.pinger.one_way(), now);
            if let Some(statement) = beacon.statement {
                game.hear_statement(peer.contact.key, *statement)?;
            }
        }
        Ok(())
    }

    /// Examines what `from` says that `key` signed. Proof of a lie goes on to everyone else.
    fn receive_evidence(
        &mut self,
        from: MachineId,
        key: PublicKey,
        evidence: &[SignedStatement],
    ) -> Result<(), Offence> {
        let (suspect, now) = (key.machine(), self.now);
        if let (Some(game), Some(peer)) = (&self.current, self.peers.get_mut(&from))
            && suspect != self.me
            && !self.banned.contains(&suspect)
            && peer.evidence_limit.spend(EVIDENCE_RATE, now)
            && let Some(proof) = game.find_proof(key, evidence)?
        {
            self.convict(suspect, Offence::Equivocation);
            self.broadcast(&ReliableMessage::Evidence(Box::new(key), proof.into()));
        }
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
        match message {
            ReliableMessage::Profile(profile) => self.lobby.receive(from, *profile)?,
            ReliableMessage::Fixture(fixture) if !fixture.is_valid() => {
                return Err(Offence::Malformed);
            }
            ReliableMessage::Fixture(fixture) => _ = self.fixtures.insert(from, *fixture),
            ReliableMessage::Contact(slot, contact) => self.introduce(from, slot, *contact),
            ReliableMessage::Say(seat, phrase) => _ = self.receive_chat(from, seat, phrase),
            ReliableMessage::Write(line) => _ = self.receive_line(from, line),
            ReliableMessage::Evidence(key, evidence) => {
                self.receive_evidence(from, *key, &evidence)?
            }
        }
        Ok(())
    }
}
