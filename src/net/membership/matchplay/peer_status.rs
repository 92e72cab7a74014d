//! What one machine knows about another in a match, and how far it trusts it.

use std::time::Duration;

use super::Match;
use crate::net::PlanId;
use crate::net::membership::agreement::Report;
use crate::net::node::Notice;
use crate::net::wire::{MatchStatus, Offence, Role};
use crate::roster::MachineId;
use crate::snapshot::LogPosition;

/// A machine counts as heard for this long. It is shorter than the silence that stops a session,
/// so those who stop a moment later than the first already agree on who is missing.
const HEARD: Duration = Duration::from_millis(500);

/// Each disturbance is charged to its cause as a time, which runs off with the clock. A machine
/// that owes more than this is thrown out.
const NUISANCE_LIMIT: Duration = Duration::from_secs(60);

/// A disturbance that an honest machine may cause now and then.
#[derive(Clone, Copy)]
pub(super) enum Disturbance {
    /// It began a round of agreement.
    Stop,
    /// It asked for the whole log.
    Subscription,
    /// It was heard, but its inputs did not come.
    Stall,
}

impl Disturbance {
    fn charge(self) -> Duration {
        Duration::from_secs(match self {
            Self::Stop => 3,
            Self::Subscription => 5,
            Self::Stall => 20,
        })
    }
}

#[derive(Default)]
pub(super) struct PeerStatus {
    pub heard: Option<Duration>,
    pub ping: Duration,
    /// From its newest beacon, if that was about this match.
    pub status: Option<MatchStatus>,
    pub report: Option<Report>,
    /// Whether `report` has been compared with our log.
    pub report_checked: bool,
    pub left: bool,
    pub expelled: bool,

    /// The last plan under which its checksums differed from ours, and under how many they have.
    pub differs_under: Option<PlanId>,
    pub differences: u8,
    /// A mark of its log that ours has not reached, and how the one before compared.
    pub unchecked_end: Option<LogPosition>,
    pub log_agrees: Option<bool>,

    /// How often we have stopped play for its knock, and when we will next.
    pub invitations: u32,
    pub next_invitation: Duration,
    nuisance_until: Duration,
}

impl PeerStatus {
    pub fn is_gone(&self) -> bool {
        self.left || self.expelled
    }

    pub fn silence(&self, now: Duration) -> Duration {
        self.heard
            .map_or(Duration::MAX, |at| now.saturating_sub(at))
    }

    pub fn is_heard(&self, now: Duration) -> bool {
        !self.is_gone() && self.silence(now) < HEARD
    }

    pub fn role(&self) -> Option<Role> {
        self.status.map(|status| status.role)
    }

    /// Whether a difference in checksums rules out playing with it after `standing`. A machine
    /// gets one chance to fetch the majority's log and return.
    pub fn is_refused(&self, standing: PlanId) -> bool {
        self.differs_under == Some(standing) || self.differences > 1
    }

    /// Keeps `report` unless it is a repeat, or an older one that was overtaken on the way.
    pub fn take_report(&mut self, report: Report) {
        let kind = |report: &Report| (report.standing, report.as_member().is_some());
        let is_stale = |held: &Report| kind(held) == kind(&report) && held.round >= report.round;
        if !self.report.as_ref().is_some_and(is_stale) {
            self.report = Some(report);
            self.report_checked = false;
        }
    }
}

impl Match {
    pub(super) fn hears(&self, machine: MachineId) -> bool {
        let other = self.others.get(&machine);
        other.is_some_and(|other| other.is_heard(self.now))
    }

    pub(super) fn charge(&mut self, machine: MachineId, disturbance: Disturbance) {
        let now = self.now;
        let other = self.other(machine);
        other.nuisance_until = other.nuisance_until.max(now) + disturbance.charge();
        if other.nuisance_until - now > NUISANCE_LIMIT {
            self.convict(machine, Offence::Nuisance);
        }
    }

    pub(super) fn convict(&mut self, machine: MachineId, offence: Offence) {
        self.expel(machine);
        self.notices.push(Notice::Dropped(machine, offence));
    }

    /// Notes that the checksums of `machines` differ from ours. Play stops at the next update, and
    /// the first difference under each plan makes a desync report.
    pub fn differ_from(&mut self, machines: &[MachineId]) {
        let standing = Some(self.history.standing_id());
        if !machines.is_empty() && self.others.values().all(|o| o.differs_under != standing) {
            let report = self.history.desync_report(machines);
            self.notices.push(Notice::Desync(Box::new(report)));
        }
        for &machine in machines {
            let other = self.other(machine);
            if std::mem::replace(&mut other.differs_under, standing) != standing {
                other.differences = other.differences.saturating_add(1);
            }
        }
    }

    /// Whether any member's checksums have differed from ours under the standing plan.
    pub(super) fn is_in_dispute(&self) -> bool {
        let standing = Some(self.history.standing_id());
        let disputes = |other: &PeerStatus| other.differs_under == standing && !other.expelled;
        self.others.values().any(disputes)
    }
}
