//! Following another machine's log: as a spectator, or on the way into a seat.

use std::time::Duration;

use super::peer_status::PeerStatus;
use super::play::STALL;
use super::serve::FEED_ROWS;
use super::{Ending, Match, PATIENCE};
use crate::net::membership::agreement::{Claim, TAIL_ROWS, keep_only, with_seats};
use crate::net::wire::{Feed, MatchStatus, ReliableMessage, Role, Ticket};
use crate::net::{Fixture, History, InputDelay, Plan};
use crate::roster::MachineId;

/// How long a source may be silent, or hold back rows that it has, before another is tried.
const SOURCE_SILENCE: Duration = Duration::from_millis(1500);
const FEED_WAIT: Duration = Duration::from_secs(5);
/// How far behind the members a machine may be and still be let in.
const NEAR_TICKS: u32 = TAIL_ROWS as u32 / 2;

pub(super) struct Follow {
    /// Whether the match's history is worth showing. A newcomer's is empty until it catches up.
    pub has_log: bool,
    source: Option<Source>,
    /// Sources whose feed was malformed, withheld, or not what most members have.
    distrusted: Vec<MachineId>,
    /// When a member was last heard.
    heard_at: Duration,
}

struct Source {
    machine: MachineId,
    ticket: Ticket,
    fed_at: Duration,
    /// Pieces not yet read. They wait here while we try a session.
    unread: Vec<Feed>,
    /// The log so far, until it has caught up and replaces the match's history.
    fresh: Option<History>,
}

impl Follow {
    pub fn new(now: Duration, has_log: bool) -> Self {
        Self {
            has_log,
            source: None,
            distrusted: Vec::new(),
            heard_at: now,
        }
    }
}

impl Match {
    /// Gives up our log, which the others have gone on without, and sets out to return.
    pub(super) fn sit_out(&mut self) {
        self.outvoted += u8::from(self.is_in_dispute());
        if self.outvoted > 1 {
            return self.end(Ending::Outvoted);
        }
        for other in self.others.values_mut() {
            (other.differs_under, other.differences) = (None, 0);
        }
        self.abandon_attempt();
        self.stopped_at = None;
        self.subscribers.clear();
        self.follow = Some(Follow::new(self.now, true));
    }

    pub(super) fn stop_following(&mut self) {
        if let Some(source) = self.follow.take().and_then(|follow| follow.source) {
            self.outbox
                .push((source.machine, ReliableMessage::Subscribe(None)));
        }
    }

    pub(in crate::net) fn take_feed(&mut self, from: MachineId, ticket: Ticket, feed: Feed) {
        let source = self.follow.as_mut().and_then(|f| f.source.as_mut());
        if let Some(source) = source.filter(|s| s.machine == from && s.ticket == ticket) {
            source.unread.push(feed);
            source.fed_at = self.now;
        }
    }

    pub(super) fn update_follower(&mut self) {
        if self.running && (self.stall > STALL || self.later_round().is_some()) {
            self.abandon_attempt();
        }
        if self.running || self.history.state().is_over() {
            return;
        }
        let Some(mut follow) = self.follow.take() else {
            return;
        };
        if let Some(mut source) = follow.source.take() {
            if !self.read_feed(&mut source) || !self.is_reliable(&source) {
                follow.distrusted.push(source.machine);
                self.outbox
                    .push((source.machine, ReliableMessage::Subscribe(None)));
            } else if self.can_feed(source.machine) {
                follow.has_log |= source.fresh.is_none();
                follow.source = Some(source);
            }
        }
        if follow.source.is_none() {
            follow.source = self.choose_source(&follow.distrusted);
        }
        if follow.source.is_some() {
            follow.heard_at = self.now;
        }
        let (lost_for, has_log) = (self.now - follow.heard_at, follow.has_log);
        self.follow = Some(follow);

        let all_left = self.others.values().all(PeerStatus::is_gone) && !self.others.is_empty();
        if self.history.state().is_over() {
            // The last piece of the feed ended the match.
        } else if lost_for > PATIENCE || all_left {
            self.carry_on_alone(has_log);
        } else if self.is_live() && !self.names.is_empty() {
            self.seek_seat();
        }
    }

    fn abandon_attempt(&mut self) {
        self.running = false;
        self.sessions.clear();
        self.gather = None;
    }

    /// Reads what has arrived. Returns false if it is not a log.
    fn read_feed(&mut self, source: &mut Source) -> bool {
        for feed in std::mem::take(&mut source.unread) {
            let is_live = source.fresh.is_none();
            let before = self.history.standing().roster.clone();
            let history = source.fresh.as_mut().unwrap_or(&mut self.history);
            if extend(history, &self.fixture, feed).is_none() {
                return false;
            }
            if is_live {
                self.announce_changes(&before);
            }
        }
        // What we show is never replaced by less, unless the match ended sooner on that side.
        let offered = self
            .status_of(source.machine)
            .map(|status| status.end.tick.0);
        let shown = self.history.end().tick;
        let has_caught_up = |fresh: &mut History| {
            let end = fresh.end().tick;
            let is_near = offered.is_some_and(|offered| end.0 + NEAR_TICKS >= offered);
            fresh.state().is_over() || is_near && (end >= shown || !self.names.is_empty())
        };
        if let Some(fresh) = source.fresh.take_if(has_caught_up) {
            self.history = fresh;
            self.generation += 1;
            for other in self.others.values_mut() {
                (other.unchecked_end, other.log_agrees) = (None, None);
            }
        }
        true
    }

    /// Whether the source keeps the feed coming, and most members on its side hold the same log.
    fn is_reliable(&mut self, source: &Source) -> bool {
        let Some(status) = self.status_of(source.machine) else {
            return true;
        };
        let fed = source.fresh.as_ref().unwrap_or(&self.history);
        if status.end.tick > fed.end().tick && self.now - source.fed_at > FEED_WAIT {
            return false;
        }
        let mut balance = 0;
        for other in self.others.values_mut().filter(|_| source.fresh.is_none()) {
            let on_side = |p: &MatchStatus| p.role == Role::Member && p.standing == status.standing;
            let Some(theirs) = other.status.filter(on_side) else {
                continue;
            };
            let position = *other.unchecked_end.get_or_insert(theirs.end);
            if let Some(agrees) = self.history.contains(position) {
                (other.unchecked_end, other.log_agrees) = (None, Some(agrees));
            }
            balance += if other.log_agrees == Some(false) {
                -1
            } else {
                1
            };
        }
        balance >= 0
    }

    fn status_of(&self, machine: MachineId) -> Option<MatchStatus> {
        self.others.get(&machine)?.status
    }

    fn can_feed(&self, machine: MachineId) -> bool {
        let other = &self.others[&machine];
        !other.is_gone()
            && other.silence(self.now) < SOURCE_SILENCE
            && other.role() == Some(Role::Member)
    }

    /// Subscribes to a member under the plan that most machines share. Followers spread themselves
    /// over those members.
    fn choose_source(&mut self, distrusted: &[MachineId]) -> Option<Source> {
        let members = self.others.keys().filter(|&&m| self.can_feed(m));
        let members = members.filter_map(|&m| Some((m, self.status_of(m)?)));
        let sharing =
            |status: MatchStatus| members.clone().filter(|m| m.1.side == status.side).count();
        let (machine, _) = (members.clone())
            .filter(|(machine, _)| !distrusted.contains(machine))
            .max_by_key(|&(m, status)| (sharing(status), status.round, m.0 ^ self.me.0))?;
        self.tickets += 1;
        let ticket = Ticket(self.fixture_id, self.tickets);
        self.outbox
            .push((machine, ReliableMessage::Subscribe(Some(ticket))));
        Some(Source {
            machine,
            ticket,
            fed_at: self.now,
            unread: Vec::new(),
            fresh: Some(History::new(&self.fixture)),
        })
    }

    /// Whether our history is the source's, give or take the time in transit.
    fn is_live(&self) -> bool {
        let source = self.follow.as_ref().and_then(|f| f.source.as_ref());
        let status = source.filter(|s| s.fresh.is_none());
        status
            .and_then(|s| self.status_of(s.machine))
            .is_some_and(|status| {
                status.standing == self.history.standing_id()
                    && self.history.end().tick.0 + NEAR_TICKS >= status.end.tick.0
            })
    }

    pub(super) fn can_knock(&self) -> bool {
        self.is_live() && self.members().into_iter().all(|member| self.hears(member))
    }

    /// Reports in the round to which a member has invited us, and begins the plan if it has us.
    fn seek_seat(&mut self) {
        let (plan, standing) = (self.history.standing(), self.history.standing_id());
        if with_seats(&plan.roster, &self.fixture.setup, self.me, &self.names).is_none() {
            return self.end(Ending::NoSeat);
        }
        let members = self.members();
        let reports = members.iter();
        let reports = reports.filter_map(|member| self.others.get(member)?.report.as_ref());
        let reports = reports.filter(|report| report.standing == standing);
        let latest = reports.clone().map(|report| report.round).max();
        let invitation = reports
            .filter(|r| r.as_member().is_some_and(|c| c.invites.contains(&self.me)))
            .map(|report| report.round)
            .find(|&round| Some(round) == latest);

        match invitation {
            None => self.gather = None,
            Some(round) if self.answered != Some((standing, round)) => {
                self.round = round;
                self.answered = Some((standing, round));
                self.gather_with(self.report(Claim::Joiner(self.names.clone()), &[]), &[]);
            }
            Some(_) => {}
        }
        self.decide();
    }

    /// With no member left to follow, someone who has a seat finishes against bots.
    fn carry_on_alone(&mut self, has_log: bool) {
        let standing = self.history.standing();
        let empty = keep_only(&standing.roster, &[]);
        let has_seat = has_log && !self.names.is_empty() && empty.name_of(self.me).is_some();
        let Some(roster) =
            with_seats(&empty, &self.fixture.setup, self.me, &[]).filter(|_| has_seat)
        else {
            return self.end(Ending::Abandoned);
        };
        let mut plan = Plan {
            parent: self.history.standing_id(),
            round: standing.round.next(),
            start: self.history.end(),
            delay: InputDelay::NONE,
            roster,
            ..standing.clone()
        };
        plan.side = plan.id();
        self.round = plan.round;
        self.begin(plan, Vec::new());
    }
}

/// Adds a piece of the feed to `history`, unless it cannot follow what is there.
fn extend(history: &mut History, fixture: &Fixture, feed: Feed) -> Option<()> {
    match feed {
        Feed::Plan(plan) => {
            let follows = plan.parent == history.standing_id()
                && history.standing().round.may_advance_to(plan.round)
                && plan.start == history.end();
            (follows && fixture.fits(&plan.roster)).then(|| history.push_plan(*plan))
        }
        Feed::Rows(rows) => {
            let mut snapshot = *history.head();
            for row in rows.unpack(FEED_ROWS)? {
                history.push(&snapshot.replay(&fixture.setup, row)?);
            }
            Some(())
        }
    }
}
