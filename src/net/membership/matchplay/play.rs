//! While a session runs: confirming rows, and noticing when it must stop.

use std::time::Duration;

use super::Match;
use super::peer_status::Disturbance;
use crate::net::membership::agreement::with_seats;
use crate::net::membership::fixture::Round;
use crate::net::node::Notice;
use crate::net::wire::Role;
use crate::net::{Plan, PlanId, Session, TICK};
use crate::roster::{MachineId, Name, Roster};
use crate::snapshot::PlayedTick;

/// The silence from one machine that stops a session.
const SILENCE: Duration = Duration::from_secs(1);
/// The stall that stops a session though everyone is heard. It is longer than [`SILENCE`]: when a
/// link breaks, the machines at its ends stall the rest, and must get to say why first.
pub(super) const STALL: Duration = Duration::from_millis(1500);
/// Sessions that were begun but never known to be established. Older ones are forgotten.
const MAX_ATTEMPTS: usize = 8;

impl Match {
    /// Adds the next confirmed row of the session `id` to the log, unless that session has stopped.
    pub fn confirm(&mut self, id: PlanId, played: &PlayedTick) {
        if self.running && self.history.standing_id() == id {
            self.history.push(played);
            self.stall = self.stall.saturating_sub(2 * TICK);
        }
    }

    /// Begins a session at once. If another machine derived a different plan, nothing is ever
    /// confirmed under this one, and the next round tries again.
    pub(super) fn begin(&mut self, plan: Plan, adopted: Vec<PlayedTick>) {
        if self.sessions.len() > MAX_ATTEMPTS {
            self.sessions.remove(1);
        }
        let session = Session::new(plan, self.me, &self.history, adopted);
        self.sessions.push(session);
        self.running = true;
        self.stall = Duration::ZERO;
        self.establish_if_all_begun();
    }

    pub(super) fn establish_if_all_begun(&mut self) {
        let is_new = |session: &Session| session.id() != self.history.standing_id();
        if (self.session()).is_some_and(|s| is_new(s) && s.exchange.lock().all_begun()) {
            self.establish(self.sessions.len() - 1);
        }
    }

    /// Makes the plan of `sessions[index]` the standing one: all its machines have begun it.
    pub(super) fn establish(&mut self, index: usize) {
        let mut session = self.sessions.swap_remove(index);
        for played in std::mem::take(&mut session.adopted) {
            self.history.push(&played);
        }
        let before = self.history.standing().roster.clone();
        self.history.push_plan(session.plan().clone());
        self.announce_changes(&before);
        self.sessions = vec![session];
        self.gather = None;
        self.stopped_at = None;
        self.stop_following();
    }

    pub(super) fn announce_changes(&mut self, before: &Roster) {
        let after = &self.history.standing().roster;
        let missing = |from, there: &Roster| {
            let people = Roster::present(from).map(|(_, person)| person);
            let missing = people.filter(|person| !there.has(person.machine));
            missing
                .map(|person| person.name.clone())
                .collect::<Vec<_>>()
        };
        let left = missing(before, after).into_iter().map(Notice::Left);
        let joined = missing(after, before).into_iter().map(Notice::Joined);
        self.notices.extend(left.chain(joined));
    }

    /// Stops the running session if it cannot go on as it is.
    pub(super) fn watch_session(&mut self) {
        let Some(session) = self.session() else {
            return;
        };
        let standing = self.history.standing_id();
        let is_established = session.id() == standing;
        let mut partners = session.plan().roster.machines();
        partners.retain(|&machine| machine != self.me);
        let is_lost = |machine| {
            self.others.get(machine).is_none_or(|other| {
                other.is_gone() || other.silence(self.now) > SILENCE || other.is_refused(standing)
            })
        };

        if partners.iter().any(is_lost) || is_established && !self.knockers().is_empty() {
            self.stop(self.round.next(), &[]);
        } else if self.stall > STALL && !partners.is_empty() {
            // One session that never starts can be bad luck with a second failure.
            let attempts = self.sessions.iter().filter(|s| s.id() != standing);
            let blamed = match attempts.count() {
                1 => Vec::new(),
                _ => session.laggards(),
            };
            for &machine in &blamed {
                self.charge(machine, Disturbance::Stall);
            }
            self.stop(self.round.next(), &blamed);
        }
    }

    /// The machines that are ready to be let in, and that there is room for.
    pub(super) fn knockers(&self) -> Vec<MachineId> {
        let (roster, standing) = (&self.history.standing().roster, self.history.standing_id());
        let has_room = |machine| {
            with_seats(roster, &self.fixture.setup, machine, &[Name::default()]).is_some()
        };
        (self.others.iter())
            .filter(|(_, other)| {
                (other.status).is_some_and(|p| p.role == Role::Knocking && p.standing == standing)
                    && other.is_heard(self.now)
                    && !other.is_refused(standing)
                    && other.next_invitation <= self.now
            })
            .map(|(&machine, _)| machine)
            .filter(|&machine| has_room(machine))
            .collect()
    }

    /// The latest round that one of the machines we play with has moved on to, and who that is.
    pub(super) fn later_round(&self) -> Option<(Round, MachineId)> {
        let standing = self.history.standing();
        let plan = self.session().map_or(standing, Session::plan);
        let is_known = |id| {
            id == self.history.standing_id()
                || id == standing.parent
                || self.sessions.iter().any(|session| session.id() == id)
        };
        (self.others.iter())
            .filter(|&(&machine, other)| !other.is_gone() && plan.roster.has(machine))
            .filter_map(|(&machine, other)| Some((other.report.as_ref()?, machine)))
            .filter(|(report, _)| report.as_member().is_some() && is_known(report.standing))
            .map(|(report, machine)| (report.round, machine))
            .filter(|&(round, _)| self.round.may_advance_to(round))
            .max()
    }
}
