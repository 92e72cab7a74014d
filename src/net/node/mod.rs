//! One machine in a room: its connections, its view of the lobby, and its part in the match.

pub(super) mod chat;
pub(super) mod company;
mod entry;
mod inbox;
mod link;
mod notice;
mod outbox;
mod peer;
mod ping;
mod reliable;
mod route;
mod unattended;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::lobby::{Lobby, PlayerChoice, Profile, RoomSettings};
use super::wire::Packet;
use super::{
    ConnectFailure, Ending, Fixture, Identity, Match, Offence, PeerId, RateLimiter, TransportError,
};
use crate::roster::MachineId;
use crate::sim::{MAX_SEATS, Tuning};
use company::Company;
use link::Link;
pub use notice::{Failure, Notice};
use peer::Peer;

/// A machine that has been silent this long is left out of the lobby.
const LOBBY_SILENCE: Duration = Duration::from_secs(3);
/// How long a goodbye is repeated, because a datagram may be lost.
const GOODBYE_TIME: Duration = Duration::from_millis(250);

/// One machine's whole protocol. Each frame, call [`Node::receive`], play the
/// [session](Match::session) if there is one, and call [`Node::send`].
pub struct Node {
    identity: Identity,
    me: MachineId,
    own_peer: Option<PeerId>,
    peers: BTreeMap<MachineId, Peer>,
    links: BTreeMap<PeerId, Link>,
    /// How many links have been greeted so far.
    links_made: u32,
    /// New connections, which have not been sent our greeting.
    to_greet: Vec<PeerId>,
    /// Other machines' packets to pass on, and our answers to their requests.
    to_forward: Vec<(PeerId, Vec<u8>)>,
    answers: Vec<(MachineId, Packet)>,
    banned: BTreeSet<MachineId>,

    lobby: Lobby,
    /// Our profile as last sent, and a count of its changes.
    published: (Profile, u32),
    /// The match that each other machine last said it was in.
    fixtures: BTreeMap<MachineId, Fixture>,
    current: Option<Match>,
    /// How many matches this machine has been in.
    matches: u32,

    now: Duration,
    admitted_at: Option<Duration>,
    /// Whether the first match should kick off without those who are slow to connect.
    has_start_deadline: bool,
    /// Whether to wait for a long time in a room where nobody answers.
    is_patient: bool,
    /// Whether a machine that offers a changed tuning is dropped.
    refuses_tuning: bool,
    /// The tuning in the last [`Notice::Tuned`].
    announced_tuning: Tuning,
    /// Why the most recent failed connection failed.
    connect_failure: ConnectFailure,
    /// Why and when the server or the Nostr relays were lost, until they are back.
    meeting_place_lost: Option<(TransportError, Duration)>,
    /// When another player was last in the lobby, or `MAX` before the first look. It is `None` on
    /// the machine that opened the room, which waits for ever.
    other_player_seen_at: Option<Duration>,
    seatless_since: Option<Duration>,
    leaving_since: Option<Duration>,
    failure: Option<Failure>,
    notices: Vec<Notice>,
    chat_limits: [RateLimiter; MAX_SEATS],
    /// How much each machine has typed of late, or `None` among strangers, who may not.
    typing_limits: Option<BTreeMap<MachineId, RateLimiter>>,
}

impl Node {
    /// A machine with these people at it, or none for a spectator. Only the machine that opens a
    /// room passes its settings, and it has no special power after that.
    pub fn new(
        identity: Identity,
        choices: Vec<PlayerChoice>,
        settings: Option<RoomSettings>,
    ) -> Self {
        let me = identity.machine();
        Self {
            identity,
            me,
            own_peer: None,
            peers: BTreeMap::new(),
            links: BTreeMap::new(),
            links_made: 0,
            to_greet: Vec::new(),
            to_forward: Vec::new(),
            answers: Vec::new(),
            banned: BTreeSet::new(),
            other_player_seen_at: settings.is_none().then_some(Duration::MAX),
            lobby: Lobby::new(me, choices, settings),
            published: Default::default(),
            fixtures: BTreeMap::new(),
            current: None,
            matches: 0,
            now: Duration::ZERO,
            admitted_at: None,
            has_start_deadline: false,
            is_patient: false,
            refuses_tuning: false,
            meeting_place_lost: None,
            announced_tuning: Tuning::default(),
            connect_failure: ConnectFailure::default(),
            seatless_since: None,
            leaving_since: None,
            failure: None,
            notices: Vec::new(),
            chat_limits: Default::default(),
            typing_limits: Some(BTreeMap::new()),
        }
    }

    /// A room of one machine, whose first match kicks off at once.
    pub fn alone(choices: Vec<PlayerChoice>, mut settings: RoomSettings) -> Self {
        settings.machines = Some(1);
        Self::local(choices, settings)
    }

    /// A room of one machine that waits in its lobby.
    pub fn local(choices: Vec<PlayerChoice>, settings: RoomSettings) -> Self {
        Self::new(Identity::from_secret([0; 32]), choices, Some(settings))
    }

    /// For a quick match: kicks off after a few seconds, even if some machines have not connected.
    #[must_use]
    pub fn with_start_deadline(self) -> Self {
        Self {
            has_start_deadline: true,
            ..self
        }
    }

    /// For a person who has an invite: waits for minutes if nobody in the room answers, because the
    /// friend who sent it may have left the game asleep in the background.
    #[must_use]
    pub fn with_patience(self) -> Self {
        Self {
            is_patient: true,
            ..self
        }
    }

    /// For a quick match: drops any machine that offers settings or a match with changed tuning.
    #[must_use]
    pub fn refusing_tuning(self) -> Self {
        Self {
            refuses_tuning: true,
            ..self
        }
    }

    /// This machine's id in the room.
    pub fn machine(&self) -> MachineId {
        self.me
    }

    /// The lobby. It is kept during a match, for votes and the rematch.
    pub fn lobby(&self) -> &Lobby {
        &self.lobby
    }

    /// The lobby, to change this machine's part of it.
    pub fn lobby_mut(&mut self) -> &mut Lobby {
        &mut self.lobby
    }

    /// The match under way, or the last one.
    pub fn current(&self) -> Option<&Match> {
        self.current.as_ref()
    }

    /// The match, to confirm its rows.
    pub fn current_mut(&mut self) -> Option<&mut Match> {
        self.current.as_mut()
    }

    /// How many matches this machine has been in, the current one included.
    pub fn matches(&self) -> u32 {
        self.matches
    }

    /// Why this machine is not in the room, if it is not.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// What has happened since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Starts saying goodbye, so that the peers stop waiting for our votes and open our seats.
    pub fn leave(&mut self) {
        self.leaving_since.get_or_insert(self.now);
        self.with_company(Match::leave);
    }

    /// Whether this machine has been let into its room.
    pub fn is_admitted(&self) -> bool {
        self.own_peer.is_some()
    }

    /// Whether the server or the Nostr relays are lost for now, so that nobody can join.
    pub fn has_lost_meeting_place(&self) -> bool {
        self.meeting_place_lost.is_some()
    }

    /// Whether this machine is on its way out.
    pub fn is_leaving(&self) -> bool {
        self.leaving_since.is_some()
    }

    /// Whether this machine has said goodbye for long enough to exit.
    pub fn has_left(&self) -> bool {
        let is_done =
            |since| self.now - since >= GOODBYE_TIME || self.active_peers().next().is_none();
        self.leaving_since.is_some_and(is_done)
    }

    fn update(&mut self) {
        if self.leaving_since.is_some() {
            return;
        }
        let now = self.now;
        let peers = self.active_peers();
        let present = peers.filter(|(_, peer)| peer.silence(now) < LOBBY_SILENCE);
        let pings = present.map(|(machine, peer)| (machine, peer.pinger.ping));
        self.lobby.set_present(pings.collect());
        self.count_votes();

        let game = self.current.as_ref();
        if game.is_none_or(|game| game.ending().is_some()) {
            self.update_between_matches();
        }
        self.announce_tuning();
        for notice in self.with_company(Match::update).unwrap_or_default() {
            match notice {
                Notice::Dropped(machine, offence) => self.convict(machine, offence),
                notice => self.notices.push(notice),
            }
        }
        if self.current.as_ref().and_then(Match::ending) == Some(&Ending::NoSeat) {
            self.fail(Failure::Full);
        }
    }

    /// Calls `act` on the match, if there is one, with its view of the room.
    fn with_company<T>(&mut self, act: impl FnOnce(&mut Match, &Company) -> T) -> Option<T> {
        let game = self.current.as_mut()?;
        let holders = game.holders();
        let company = Company {
            holders: holders.as_deref(),
            now: self.now,
            identity: &self.identity,
            fixture: game.fixture_id(),
            lobby: &self.lobby,
            peers: &self.peers,
            banned: &self.banned,
        };
        Some(act(game, &company))
    }

    /// Gives a notice if the tuning of the match under way, or else of the next, has changed.
    fn announce_tuning(&mut self) {
        let game = self.current.as_ref().filter(|game| game.ending().is_none());
        let tuning = game.map(|game| &game.fixture().setup.tuning);
        if let Some(tuning) = tuning.or(self.lobby.own_profile().tuning())
            && self.is_admitted()
            && *tuning != self.announced_tuning
        {
            self.announced_tuning = tuning.clone();
            self.notices.push(Notice::Tuned(Box::new(tuning.clone())));
        }
    }

    fn count_votes(&mut self) {
        let game = self.current.as_ref().filter(|game| game.ending().is_none());
        self.lobby.set_match(game.map(Match::history));
        for machine in self.lobby.voted_out() {
            if machine == self.me {
                self.fail(Failure::VotedOut);
            } else {
                // Every machine adds its own vote, so that the majority lasts as others come and
                // go.
                self.lobby.vote(machine, true);
                self.ban(machine);
                self.notices.push(Notice::VotedOut(machine));
            }
        }
    }

    fn ban(&mut self, machine: MachineId) {
        self.banned.insert(machine);
        self.lobby.forget(machine);
    }

    fn convict(&mut self, machine: MachineId, offence: Offence) {
        if !self.banned.contains(&machine) {
            self.ban(machine);
            self.notices.push(Notice::Dropped(machine, offence));
        }
    }

    /// Leaves, for this reason.
    pub fn fail(&mut self, failure: Failure) {
        self.failure.get_or_insert(failure);
        self.leave();
    }

    /// The peers that have neither left nor been banned.
    fn active_peers(&self) -> impl Iterator<Item = (MachineId, &Peer)> {
        let peers = self.peers.iter().map(|(&machine, peer)| (machine, peer));
        peers.filter(|(machine, peer)| !peer.has_left && !self.banned.contains(machine))
    }
}
