//! Between sessions: making a report, gathering the others', and beginning the plan they give.

use std::time::Duration;

use super::peer_status::Disturbance;
use super::{Ending, Match, PATIENCE};
use crate::net::membership::agreement::{Claim, MemberClaim, Report, Reports, TAIL_ROWS, derive};
use crate::net::membership::fixture::Round;
use crate::net::wire::Role;
use crate::replay::PackedRows;
use crate::roster::MachineId;

/// How long to wait for the report of a machine that is heard.
const GATHER_WAIT: Duration = Duration::from_millis(800);
/// The same before kick-off, when some machines may still be reading the lobby's last message.
const FIRST_GATHER_WAIT: Duration = Duration::from_secs(3);
/// How long a machine whose checksums differ waits to see a majority play on.
const DISPUTE_WAIT: Duration = Duration::from_secs(3);

/// This machine's part in one round.
pub(super) struct Gather {
    pub report: Report,
    pub since: Duration,
    /// The machines that the report leaves out for stalling us.
    blamed: Vec<MachineId>,
    /// Whether the round has given a plan. It gives one at most.
    pub decided: bool,
}

impl Match {
    pub(super) fn update_member(&mut self) {
        self.establish_by_word_of_others();
        if self.is_left_behind() {
            return self.sit_out();
        }
        if let Some((round, leader)) = self.later_round() {
            self.charge(leader, Disturbance::Stop);
            self.stop(round, &[]);
        } else if !self.history.state().is_over() {
            self.watch_session();
            if !self.running && self.gather.is_none() {
                self.stop(self.round.next(), &[]);
            }
        }
        if self.gather.is_some() && (self.check_reports() || self.hears_again()) {
            self.stop(self.round.next(), &[]);
        }
        self.decide();

        if self.is_stuck() && !self.history.state().is_over() {
            if self.is_in_dispute() && self.time_stopped() > DISPUTE_WAIT {
                self.end(Ending::Void);
            } else if self.has_more_to_say() {
                self.stop(self.round.next(), &[]);
            }
        }
    }

    /// Stops confirming and reports in `round`, leaving out the `blamed`.
    pub(super) fn stop(&mut self, round: Round, blamed: &[MachineId]) {
        self.running = false;
        self.round = round;
        self.stopped_at.get_or_insert(self.now);
        let report = self.member_report(blamed);
        let now = self.now;
        for &machine in report.as_member().into_iter().flat_map(|c| &c.invites) {
            // A machine that knocks but never gets in stops play less and less often.
            let other = self.other(machine);
            other.next_invitation = now + Duration::from_secs(1 << other.invitations.min(5));
            other.invitations += 1;
        }
        self.gather_with(report, blamed);
    }

    pub(super) fn gather_with(&mut self, report: Report, blamed: &[MachineId]) {
        self.gather = Some(Gather {
            report,
            since: self.now,
            blamed: blamed.to_vec(),
            decided: false,
        });
    }

    fn member_report(&self, blamed: &[MachineId]) -> Report {
        let rows = self.history.replay().rows();
        let is_gone = |machine: &_| self.others.get(machine).is_some_and(|o| o.is_gone());
        let claim = MemberClaim {
            end: self.history.end(),
            tail: PackedRows::new(&rows[rows.len().saturating_sub(TAIL_ROWS)..]),
            gone: self.members().into_iter().filter(is_gone).collect(),
            invites: self.knockers(),
            impatient: self.time_stopped() >= PATIENCE,
        };
        self.report(Claim::Member(Box::new(claim)), blamed)
    }

    pub(super) fn report(&self, claim: Claim, blamed: &[MachineId]) -> Report {
        let standing = self.history.standing_id();
        let heard = self.others.iter().filter(|&(&machine, other)| {
            let wants_seat = matches!(other.role(), Some(Role::Waiting | Role::Knocking));
            (wants_seat || self.is_member(machine))
                && other.is_heard(self.now)
                && !other.is_refused(standing)
                && !blamed.contains(&machine)
        });
        // Someone who is still catching up must not set the input delay.
        let playing = heard.clone().filter(|&(&m, _)| self.is_member(m));
        let slowest = playing.map(|(_, other)| other.ping.as_millis()).max();
        Report {
            round: self.round,
            standing,
            hears: heard.map(|(&machine, _)| machine).collect(),
            ping_ms: slowest.unwrap_or(0).try_into().unwrap_or(u16::MAX),
            claim,
        }
    }

    /// Whether a member that our undecided report has as silent can be heard after all.
    fn hears_again(&self) -> bool {
        let Some(gather) = self.gather.as_ref().filter(|gather| !gather.decided) else {
            return false;
        };
        self.members().iter().any(|member| {
            self.hears(*member)
                && !gather.report.hears.contains(member)
                && !gather.blamed.contains(member)
                && !self.others[member].is_refused(gather.report.standing)
        })
    }

    /// Whether a report made now would tell the others anything that our last did not.
    fn has_more_to_say(&self) -> bool {
        let (Some(gather), now) = (&self.gather, self.member_report(&[])) else {
            return false;
        };
        let invites = now.as_member().is_some_and(|c| !c.invites.is_empty());
        let gist = |report: &Report| {
            let claim = report.as_member().map(|c| (c.gone.clone(), c.impatient));
            (report.hears.clone(), claim)
        };
        invites || gist(&now) != gist(&gather.report)
    }

    /// Begins the plan that this round's reports give, once they are all in or overdue.
    pub(super) fn decide(&mut self) {
        let Some(Gather { report, .. }) = self.gather.as_ref().filter(|g| !g.decided) else {
            return;
        };
        let theirs = self.others.iter().filter(|(_, other)| !other.expelled);
        let reports: Reports = theirs
            .filter_map(|(&machine, other)| Some((machine, other.report.as_ref()?)))
            .filter(|(_, r)| r.round == report.round && r.standing == report.standing)
            .chain([(self.me, report)])
            .collect();
        let is_due = |&machine: &MachineId| !self.has_waited() && self.hears(machine);
        let will_report = |machine: &&MachineId| {
            let follows = self.others[machine]
                .role()
                .is_some_and(|r| r != Role::Member);
            self.is_member(**machine) && !follows && !reports.contains_key(machine)
        };
        if report.hears.iter().filter(will_report).any(is_due) {
            return;
        }

        // Out of patience, this machine goes on with those who will have it.
        let including = report.as_member().filter(|c| c.impatient).map(|_| self.me);
        let standing = self.history.standing();
        let Some(derived) = derive(&self.fixture, standing, &reports, including) else {
            return;
        };
        // As an outage ends, some hear its victim a moment before the rest. Going ahead then could
        // leave out a bystander, so the rest get time to report again.
        let is_early = derived.is_contested && !self.has_waited();
        if is_early || derived.awaited.iter().any(is_due) || !derived.plan.roster.has(self.me) {
            return;
        }
        let Ok(adopted) = self.rows_to_reach(derived.longest) else {
            return;
        };
        let plan = derived.plan;
        if let Some(gather) = &mut self.gather {
            gather.decided = true;
        }
        let reached = adopted.last().map_or(self.history.head(), |s| &s.after);
        if !reached.state.is_over() {
            self.begin(plan, adopted);
        } else if self.follow.is_none() {
            adopted.iter().for_each(|row| self.history.push(row));
        }
    }

    fn has_waited(&self) -> bool {
        let wait = match self.history.plans().len() {
            1 => FIRST_GATHER_WAIT,
            _ => GATHER_WAIT,
        };
        (self.gather.as_ref()).is_some_and(|gather| self.now - gather.since >= wait)
    }

    /// Whether this round has had its time and given no plan.
    pub(super) fn is_stuck(&self) -> bool {
        self.has_waited() && self.gather.as_ref().is_some_and(|gather| !gather.decided)
    }

    pub(super) fn time_stopped(&self) -> Duration {
        self.stopped_at.map_or(Duration::ZERO, |at| self.now - at)
    }

    /// A session that we gave up on may have been established elsewhere. Rows may have been
    /// confirmed under it, so it stands for us too.
    fn establish_by_word_of_others(&mut self) {
        let stands_elsewhere = |index: &usize| {
            let session = &self.sessions[*index];
            let mut others = self.others.iter();
            session.id() != self.history.standing_id()
                && others.any(|(&machine, other)| {
                    let says_so = other.status.is_some_and(|p| p.standing == session.id());
                    says_so && !other.expelled && session.plan().roster.has(machine)
                })
        };
        if !self.running
            && !self.history.state().is_over()
            && let Some(index) = (0..self.sessions.len()).rfind(stands_elsewhere)
        {
            self.establish(index);
        }
    }

    /// Whether our side of the match has gone on under a plan that we are not in.
    fn is_left_behind(&self) -> bool {
        let (standing, members) = (self.history.standing(), self.members());
        let has_moved_on = |machine: &&MachineId| {
            let status = self.others.get(machine).and_then(|other| other.status);
            status.is_some_and(|status| {
                self.hears(**machine)
                    && status.role == Role::Member
                    && status.side == standing.side
                    && status.round > standing.round
                    && self.sessions.iter().all(|s| s.id() != status.standing)
            })
        };
        let moved_on = members.iter().filter(has_moved_on).count();
        // One machine's word is enough only when we have no majority of our own. Of two
        // machines, neither is ever a majority without the other.
        let convinced = 2 * moved_on > members.len() || moved_on > 0 && self.is_stuck();
        convinced && members.len() > 1 && !self.history.state().is_over()
    }
}
