//! This machine's part in the room's decisions: whom it still waits for, and what it moves.

use std::time::Duration;

use super::Match;
use crate::net::membership::seating::{Holder, Motion, support_needed};
use crate::net::node::company::Company;
use crate::net::wire::{Role, Stage};
use crate::net::{InputDelay, Notice, Offence, RUN_AHEAD_TICKS};
use crate::roster::MachineId;

impl Match {
    /// Votes, and adds to the room's ledger whatever the votes or the other machines settle.
    pub(super) fn update_ledger(&mut self, company: &Company) {
        self.room.exchange.gone = self.gone(company);
        self.review_abstention(company);
        let witnesses = self.update_witnesses_needed(company);
        self.room.exchange.hearsay.witnesses_needed = witnesses;
        self.room.exchange.motion = self.wanted_motion(company);
        let exchange = &mut self.room.exchange;
        if self.statements.binding_from.is_some() && !exchange.own_seats().is_empty() {
            exchange.vote(self.now);
        }
        exchange.decide();
        self.take_fetched_rows(company, witnesses);

        let exchange = &mut self.room.exchange;
        self.statements.tidy(exchange);
        // A machine that decides alone can be paused, which is not being cut off. But if its inputs
        // go on and its ledger does not, it needs something that only those who left had.
        let decides_alone = !exchange.own_seats().is_empty()
            && exchange.limit(InputDelay::NONE).is_none()
            && exchange.own.inputs_end.since(exchange.ledger.end()) <= RUN_AHEAD_TICKS;
        if self.fetcher.note_progress(exchange.ledger.end(), self.now) || decides_alone {
            self.stuck_for = Duration::ZERO;
        }
        self.heed_accusations(company);
    }

    /// Bans each machine that the room has expelled, or that enough voters have banned. Their word
    /// comes sooner than the motion, and still comes when the whistle leaves no time for one.
    fn heed_accusations(&mut self, company: &Company) {
        let ledger = &self.room.exchange.ledger;
        let voters = &ledger.electorate().voters;
        let accusations = company
            .lately_heard()
            .filter(|it| !it.status.banned.is_empty());
        let accusations = accusations.filter(|it| voters.contains(&it.machine));
        let is_condemned = |holder: &&Holder| {
            let accusers = accusations
                .clone()
                .filter(|it| it.status.banned.overlaps(holder.seats));
            accusers.count() >= support_needed(voters.len())
        };
        let condemned = ledger.electorate().holders.iter().filter(is_condemned);
        let guilty =
            (condemned.map(|it| it.machine)).chain(ledger.seating.expelled.iter().copied());
        let news = guilty.filter(|&it| it != self.me && !company.has_banned(it));
        (self.notices).extend(news.map(|machine| Notice::Dropped(machine, Offence::Expelled)));
    }

    /// The voters that will vote no more. One that only we ignore may still be voting with others,
    /// unless there are no others.
    fn gone(&self, company: &Company) -> Vec<MachineId> {
        let electorate = self.room.exchange.ledger.electorate();
        let holders = electorate.holders.iter().map(|holder| holder.machine);
        Vec::from_iter(holders.filter(|&machine| {
            company.has_given_up(machine)
                || company.has_banned(machine) && electorate.voters.len() <= 2
        }))
    }

    /// The most pressing change to the seating that we have not yet supported.
    fn wanted_motion(&self, company: &Company) -> Option<Motion> {
        let seating = &self.room.exchange.ledger.seating;
        let holders = seating.planned().holders.iter().map(|it| it.machine);
        let banned = holders.clone().filter(|&it| company.has_banned(it));
        let departed = holders.filter(|&it| company.has_given_up(it));
        let applicants = company.heard().filter_map(|peer| {
            let applies = peer.status.role == Role::Applicant && peer.status.stage != Stage::GaveUp;
            applies.then(|| Motion::Admit(peer.machine, company.names_at(peer.machine)))
        });
        (banned.map(Motion::Expel))
            .chain(departed.map(Motion::Release))
            .chain(applicants)
            .find(|it| it.is_valid() && seating.needs_support(it, self.me, &self.fixture.setup))
    }
}
