//! A match's view of the rest of the room. The node keeps the one table of peers, and lends this.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::peer::Peer;
use crate::net::membership::fixture::FixtureId;
use crate::net::wire::identity::PublicKey;
use crate::net::wire::{MatchStatus, Role, Stage};
use crate::net::{Identity, Lobby};
use crate::roster::{MachineId, Name};

static NO_PEERS: BTreeMap<MachineId, Peer> = BTreeMap::new();

#[derive(Clone, Copy)]
pub(in crate::net) struct Company<'a> {
    pub now: Duration,
    pub identity: &'a Identity,
    pub(super) fixture: FixtureId,
    /// The machines that hold seats, unless we have too little of the log to know.
    pub(super) holders: Option<&'a [MachineId]>,
    pub(super) lobby: &'a Lobby,
    pub(super) peers: &'a BTreeMap<MachineId, Peer>,
    pub(super) banned: &'a BTreeSet<MachineId>,
}

/// A peer that is in the same match.
#[derive(Clone, Copy)]
pub(in crate::net) struct Participant<'a> {
    pub machine: MachineId,
    pub key: &'a PublicKey,
    pub status: &'a MatchStatus,
    pub ping: Option<Duration>,
    /// Less for a peer that is much nearer.
    pub distance: u128,
    /// Whether a beacon has come from it in the last half second.
    pub is_heard: bool,
    has_left: bool,
}

impl Participant<'_> {
    /// Whether it says that it holds seats. [`Company::is_player`] also checks that.
    pub fn claims_to_play(&self) -> bool {
        self.status.role == Role::Player
    }
}

impl Peer {
    /// This peer as a participant in `fixture`, if it is one.
    pub(super) fn in_match(&self, fixture: FixtureId, now: Duration) -> Option<Participant<'_>> {
        Some(Participant {
            machine: self.contact.key.machine(),
            key: &self.contact.key,
            status: self.status.as_ref().filter(|it| it.fixture == fixture)?,
            ping: self.pinger.ping,
            distance: self.pinger.distance(),
            is_heard: self.is_heard(now),
            has_left: self.has_left,
        })
    }
}

impl<'a> Company<'a> {
    /// The same, but with no peers.
    pub fn nobody(&self) -> Self {
        let peers = &NO_PEERS;
        Self { peers, ..*self }
    }

    /// Whether there has been any other machine in the room.
    pub fn is_real(&self) -> bool {
        !self.peers.is_empty()
    }

    /// How many people are at this machine.
    pub fn people(&self) -> usize {
        self.lobby.choices().len()
    }

    pub fn names_at(&self, machine: MachineId) -> Vec<Name> {
        let choices = self.lobby.choices_at(machine).iter();
        choices.map(|choice| choice.name.clone()).collect()
    }

    /// `machine`, if it is in this match and not banned.
    pub fn participant(&self, machine: MachineId) -> Option<Participant<'a>> {
        let peer = self
            .peers
            .get(&machine)
            .filter(|_| !self.has_banned(machine));
        peer?.in_match(self.fixture, self.now)
    }

    /// The participants that are heard, even if it was only to say goodbye.
    pub fn lately_heard(&self) -> impl Iterator<Item = Participant<'a>> + Clone {
        let peers = self.peers.iter().filter(|&(&it, _)| !self.has_banned(it));
        let participants = peers.filter_map(|(_, peer)| peer.in_match(self.fixture, self.now));
        participants.filter(|it| it.is_heard)
    }

    /// The participants that are heard, and are staying.
    pub fn heard(&self) -> impl Iterator<Item = Participant<'a>> + Clone {
        self.lately_heard().filter(|it| !it.has_left)
    }

    pub fn is_player(&self, participant: &Participant) -> bool {
        participant.claims_to_play()
            && self
                .holders
                .is_none_or(|it| it.contains(&participant.machine))
    }

    /// The participants that are heard, are staying, and hold seats.
    pub fn players(&self) -> impl Iterator<Item = Participant<'a>> + Clone {
        self.heard().filter(|it| self.is_player(it))
    }

    pub fn has_banned(&self, machine: MachineId) -> bool {
        self.banned.contains(&machine)
    }

    pub fn has_banned_anyone(&self) -> bool {
        !self.banned.is_empty()
    }

    pub fn has_left(&self, machine: MachineId) -> bool {
        self.peers.get(&machine).is_some_and(|peer| peer.has_left)
    }

    /// Whether `machine` has left this match before its whistle.
    pub fn has_given_up(&self, machine: MachineId) -> bool {
        match self.participant(machine) {
            Some(participant) => participant.status.stage == Stage::GaveUp,
            None => self.has_left(machine),
        }
    }

    /// Whether every player that we have known in this match has left it.
    pub fn has_emptied(&self) -> bool {
        let known = self.peers.keys().filter_map(|&it| self.participant(it));
        let mut players = known.filter(|it| self.is_player(it)).peekable();
        players.peek().is_some()
            && players.all(|it| it.has_left || it.status.stage == Stage::GaveUp)
    }
}
