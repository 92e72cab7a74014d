//! One machine's part in one match: a series of sessions, with an agreement between each two.

mod finish;
mod follow;
mod peer_status;
mod play;
mod serve;
mod stop;
mod tail;

use std::collections::BTreeMap;
use std::time::Duration;

pub use finish::Ending;
use follow::Follow;
use peer_status::PeerStatus;
use serve::Subscription;
use stop::Gather;

use super::fixture::{Fixture, FixtureId, PlanId, Round};
use super::history::History;
use crate::net::wire::{Datagram, MatchStatus, ReliableMessage, Role};
use crate::net::{Notice, Offence, Session};
use crate::roster::{MachineId, Name};

/// How long a machine without a majority waits for one before it finishes against bots.
const PATIENCE: Duration = Duration::from_secs(10);

/// What a match is doing on this machine, for telling the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// A session is running.
    Playing,
    /// Play has stopped while the machines agree on who goes on.
    Agreeing,
    /// No majority can be heard. Bots take over from the others after this long.
    Reconnecting(Duration),
    /// The log is on its way, and there is nothing to show yet.
    CatchingUp,
    /// Following the log as a spectator.
    Watching,
    /// Following the log until it is let into its seat.
    SittingOut,
    /// The whistle has gone, and the others are confirming it.
    Finishing,
    /// There is nothing more to do.
    Ended,
}

/// A match, as one machine takes part in it.
pub struct Match {
    me: MachineId,
    /// The people here who want seats. A spectator has none.
    names: Vec<Name>,
    fixture: Fixture,
    fixture_id: FixtureId,
    history: History,
    /// How many times `history` has been replaced by one from another machine.
    generation: u32,
    now: Duration,
    others: BTreeMap<MachineId, PeerStatus>,

    /// The session of the standing plan, if we played it, and those begun since.
    sessions: Vec<Session>,
    /// Whether the last of `sessions` is being played.
    running: bool,
    /// How far behind half speed the running session has fallen.
    stall: Duration,
    round: Round,
    /// Our report, from stopping until everyone has begun the next session.
    gather: Option<Gather>,
    stopped_at: Option<Duration>,
    /// How many times the majority's checksums have differed from ours.
    outvoted: u8,

    /// Present while we follow another machine's log and our own does not count.
    follow: Option<Follow>,
    /// The last invitation that we reported for. A round gets one report, even if it fails.
    answered: Option<(PlanId, Round)>,
    tickets: u32,
    subscribers: BTreeMap<MachineId, Subscription>,

    whistle_at: Option<Duration>,
    ending: Option<Ending>,
    pub(in crate::net) outbox: Vec<(MachineId, ReliableMessage)>,
    pub(in crate::net) notices: Vec<Notice>,
}

impl Match {
    /// Kicks off a fixture that this machine agreed to.
    pub(in crate::net) fn kick_off(
        me: MachineId,
        names: Vec<Name>,
        fixture: Fixture,
        now: Duration,
    ) -> Self {
        let mut game = Self::new(me, names, fixture, now);
        // The lobby heard them all a moment ago.
        for machine in game.members() {
            game.other(machine).heard = Some(now);
        }
        game
    }

    /// Follows a match that others are playing, and asks for seats if there are `names`.
    pub(in crate::net) fn join(
        me: MachineId,
        names: Vec<Name>,
        fixture: Fixture,
        now: Duration,
    ) -> Self {
        let mut game = Self::new(me, names, fixture, now);
        game.follow = Some(Follow::new(now, false));
        game
    }

    fn new(me: MachineId, names: Vec<Name>, fixture: Fixture, now: Duration) -> Self {
        Self {
            me,
            names,
            fixture_id: fixture.id(),
            history: History::new(&fixture),
            fixture,
            generation: 0,
            now,
            others: BTreeMap::new(),
            sessions: Vec::new(),
            running: false,
            stall: Duration::ZERO,
            round: Round(0),
            gather: None,
            stopped_at: None,
            outvoted: 0,
            follow: None,
            answered: None,
            tickets: 0,
            subscribers: BTreeMap::new(),
            whistle_at: None,
            ending: None,
            outbox: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// What was agreed in the lobby.
    pub fn fixture(&self) -> &Fixture {
        &self.fixture
    }

    /// What is confirmed.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Goes up when the history is replaced by another machine's, which may differ from it.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// The session to play now, if any.
    pub fn session(&self) -> Option<&Session> {
        self.sessions.last().filter(|_| self.running)
    }

    /// How the match ended, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Whether this machine follows another's log, in place of playing.
    pub fn is_following(&self) -> bool {
        self.follow.is_some() && !self.running
    }

    /// What the match is doing.
    pub fn activity(&self) -> Activity {
        match &self.follow {
            _ if self.ending.is_some() => Activity::Ended,
            _ if self.history.state().is_over() => Activity::Finishing,
            _ if self.running => Activity::Playing,
            Some(follow) if !follow.has_log => Activity::CatchingUp,
            Some(_) if self.names.is_empty() => Activity::Watching,
            Some(_) => Activity::SittingOut,
            None if self.is_stuck() => {
                Activity::Reconnecting(PATIENCE.saturating_sub(self.time_stopped()))
            }
            None => Activity::Agreeing,
        }
    }

    /// Where we have got to, for our beacons.
    pub(in crate::net) fn status(&self) -> MatchStatus {
        let standing = self.history.standing();
        MatchStatus {
            fixture: self.fixture_id,
            standing: self.history.standing_id(),
            side: standing.side,
            round: standing.round,
            end: self.history.end(),
            role: match self.follow {
                None => Role::Member,
                Some(_) if self.names.is_empty() => Role::Spectator,
                Some(_) if self.can_knock() => Role::Knocking,
                Some(_) => Role::Waiting,
            },
            over: self.history.state().is_over() || self.ending.is_some(),
        }
    }

    /// Our report and inputs for `to`. Both are empty for a machine that is not playing with us.
    pub(in crate::net) fn datagram(&self, to: MachineId, with_checksum: bool) -> Datagram {
        let report = self.gather.as_ref().map(|gather| &gather.report);
        let report = report.filter(|report| report.hears.contains(&to) || self.is_member(to));
        let inputs = |session: &Session| session.exchange.lock().outgoing(to, with_checksum);
        Datagram {
            beacon: None,
            report: report.cloned(),
            inputs: self.session().and_then(inputs),
        }
    }

    /// How many inputs the running session has sent. A new one is worth a datagram at once.
    pub(in crate::net) fn inputs_sent(&self) -> usize {
        self.session().map_or(0, |s| s.exchange.lock().sent())
    }

    /// Takes in a datagram. A beacon in it must be the newest from that machine.
    pub(in crate::net) fn hear(
        &mut self,
        from: MachineId,
        datagram: Datagram,
        now: Duration,
    ) -> Result<(), Offence> {
        let fixture = self.fixture_id;
        let other = self.other(from);
        other.heard = Some(now);
        if let Some(beacon) = datagram.beacon {
            other.status = beacon.status.filter(|status| status.fixture == fixture);
            other.left = beacon.goodbye;
        }
        if let Some(report) = datagram.report {
            if !report.is_bounded() {
                return Err(Offence::Malformed);
            }
            other.take_report(report);
        }
        if let (Some(inputs), Some(session)) = (datagram.inputs, self.session()) {
            session.exchange.lock().receive(from, &inputs)?;
            self.establish_if_all_begun();
        }
        Ok(())
    }

    pub(in crate::net) fn set_ping(&mut self, machine: MachineId, ping: Duration) {
        self.other(machine).ping = ping;
    }

    /// Plays on without `machine`, for the rest of the match.
    pub(in crate::net) fn expel(&mut self, machine: MachineId) {
        self.other(machine).expelled = true;
    }

    /// Acts on what has been heard, and on the time.
    pub(in crate::net) fn update(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        if self.ending.is_none() {
            // A long gap is this machine's own doing, and no reason to blame another.
            self.stall += elapsed.min(Duration::from_millis(100));
            if self.follow.is_some() {
                self.update_follower();
            } else {
                self.update_member();
            }
            self.finish_if_confirmed();
        }
        self.serve();
    }

    fn other(&mut self, machine: MachineId) -> &mut PeerStatus {
        self.others.entry(machine).or_default()
    }

    /// Whether `machine` plays under the standing plan.
    fn is_member(&self, machine: MachineId) -> bool {
        self.history.standing().roster.has(machine)
    }

    /// The other machines that play under the standing plan.
    fn members(&self) -> Vec<MachineId> {
        let mut members = self.history.standing().roster.machines();
        members.retain(|&machine| machine != self.me);
        members
    }
}
