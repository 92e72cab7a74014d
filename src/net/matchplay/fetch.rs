//! Getting what we have missed from other machines. That is decided rows, after an absence, as a
//! spectator, or to replace a log that the room has overruled. Or it is an input that counts.
//!
//! The asker keeps all the state, and asks again until it has what it needs. In a room of four or
//! more it wants everything from two machines, so that one liar cannot deceive it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::Match;
use super::phase::Phase;
use crate::net::membership::ledger::{Decision, LedgerPiece, PIECE_TICKS};
use crate::net::node::company::{Company, Participant};
use crate::net::wire::{Answer, Request};
use crate::net::{Offence, Rate, RateLimiter};
use crate::roster::MachineId;
use crate::sim::Tick;

/// The shortest and longest time between requests. A player waits the shortest before the first,
/// because the votes that it lacks are usually on their way.
const ASK_INTERVAL: Range<Duration> = Duration::from_millis(50)..Duration::from_millis(250);
/// After this long with no progress, every player is asked.
const ASK_ALL_AFTER: Duration = Duration::from_millis(300);
/// After this long, a row or an input is taken from the only machine that offers it.
const LONE_WITNESS_WAIT: Duration = Duration::from_millis(600);
/// The longest to wait for an answer.
const ANSWER_WAIT: Duration = Duration::from_secs(3);
/// The most pieces sent for one request, which is over a minute of play.
const PIECES_A_REQUEST: u32 = 16;
const PIECE_RATE: Rate = Rate {
    interval: Duration::from_millis(15),
    burst: 4 * PIECES_A_REQUEST,
};

/// Part of the log being fetched again, from the machines that have overruled ours.
pub(super) struct Refetch {
    pub ticks: Range<Tick>,
    pub fetched: Vec<Decision>,
    sources: Vec<MachineId>,
    progressed_at: Duration,
}

#[derive(Default)]
pub(super) struct Fetcher {
    /// The decisions that each machine has offered, and that are still wanted.
    offers: BTreeMap<MachineId, BTreeMap<Tick, Decision>>,
    /// When each machine was last asked for rows. Nobody can offer any unasked.
    asked_at: BTreeMap<MachineId, Duration>,
    /// Machines that have offered a false row.
    distrusted: Vec<MachineId>,
    refetch: Option<Refetch>,
    /// The end of the ledger, and when it got there.
    progress: (Tick, Duration),
    /// The next tick that is wanted and how many players are heard, with when either last changed.
    standstill: ((Tick, usize), Duration),
    /// When rows, and when inputs, may next be asked for.
    next_row_request: Duration,
    next_input_request: Duration,
    /// How much each machine has asked of us.
    served: BTreeMap<MachineId, RateLimiter>,
}

impl Fetcher {
    /// Returns whether the ledger has grown since the last call.
    pub fn note_progress(&mut self, end: Tick, now: Duration) -> bool {
        let has_grown = end > self.progress.0;
        if has_grown {
            self.progress = (end, now);
        }
        has_grown
    }

    pub fn is_refetching(&self) -> bool {
        self.refetch.is_some()
    }

    pub fn refetch(&mut self, ticks: Range<Tick>, sources: Vec<MachineId>, now: Duration) {
        self.offers.clear();
        self.distrusted.retain(|it| !sources.contains(it));
        self.refetch = Some(Refetch {
            ticks,
            fetched: Vec::new(),
            sources,
            progressed_at: now,
        });
    }

    /// The refetch, once it has all of its ticks.
    pub fn take_refetched(&mut self) -> Option<Refetch> {
        self.refetch.take_if(|it| it.next_tick() >= it.ticks.end)
    }

    /// The decision on `tick` that most machines offer, with how many do.
    fn best_offer(&self, tick: Tick) -> Option<(usize, &Decision)> {
        let offers = self.offers.values().filter_map(|offers| offers.get(&tick));
        let witnesses = |offer| offers.clone().filter(|&other| other == offer).count();
        let counted = offers.clone().map(|offer| (witnesses(offer), offer));
        counted.max_by_key(|&(witnesses, _)| witnesses)
    }

    /// Stops listening to each machine whose offer for `tick` is false.
    fn distrust(&mut self, tick: Tick, is_false: impl Fn(&Decision) -> bool) {
        let has_lied =
            |_: &_, offers: &mut BTreeMap<_, _>| offers.get(&tick).is_some_and(&is_false);
        let liars = self.offers.extract_if(.., has_lied);
        self.distrusted.extend(liars.map(|(machine, _)| machine));
    }

    fn may_offer(&self, machine: MachineId) -> bool {
        !self.distrusted.contains(&machine)
            && (self.refetch.as_ref()).is_none_or(|it| it.sources.contains(&machine))
    }
}

impl Refetch {
    fn next_tick(&self) -> Tick {
        self.ticks.start.after(self.fetched.len() as u32)
    }
}

impl Match {
    pub(in crate::net) fn answer(&mut self, asker: MachineId, request: Request) -> Vec<Answer> {
        let (exchange, now) = (&self.room.exchange, self.now);
        let limiter = self.fetcher.served.entry(asker).or_default();
        let mut may_send = || limiter.spend(PIECE_RATE, now);
        match request {
            Request::Rows(first) => (0..PIECES_A_REQUEST)
                .map(|index| first.after(index * PIECE_TICKS))
                .take_while(|&first| first < exchange.ledger.end() && may_send())
                .filter_map(|first| Some(Answer::Rows(Box::new(exchange.ledger.piece(first)?))))
                .collect(),
            Request::InputsOf(owner, first) => {
                let account = may_send().then(|| exchange.testimony(owner, first));
                Vec::from_iter(account.flatten().map(|it| Answer::InputsOf(owner, it)))
            }
        }
    }

    pub(in crate::net) fn hear_answer(
        &mut self,
        from: &Participant,
        answer: &Answer,
    ) -> Result<(), Offence> {
        let exchange = &mut self.room.exchange;
        match answer {
            Answer::Rows(piece) => return self.receive_rows(from, piece),
            Answer::InputsOf(_, account) if !account.is_valid() => return Err(Offence::Malformed),
            Answer::InputsOf(owner, account) => {
                let has_seats = |it| !exchange.ledger.electorate().seats_of(it).is_empty();
                if from.machine != *owner && has_seats(from.machine) && has_seats(*owner) {
                    (exchange.hearsay).receive(
                        from.machine,
                        *owner,
                        account,
                        exchange.ledger.end(),
                    );
                }
            }
        }
        Ok(())
    }

    /// What to ask for now, and from whom.
    pub(in crate::net) fn requests(&mut self, company: &Company) -> Vec<(MachineId, Request)> {
        let mut requests = self.row_requests(company);
        if self.ending().is_none() && self.now >= self.fetcher.next_input_request {
            self.fetcher.next_input_request = self.now + ASK_INTERVAL.start;
            for missing in self.room.exchange.missing() {
                let witnesses = company
                    .players()
                    .filter(|it| missing.witnesses.contains(&it.machine));
                let request = Request::InputsOf(missing.owner, missing.tick);
                let asked = self.choose_sources(witnesses, self.now - self.fetcher.progress.1);
                requests.extend(asked.iter().map(|it| (it.machine, request)));
            }
        }
        requests
    }

    /// How many machines must vouch for a row or an input. It drops to one when we have long been
    /// able to ask, and no second has come forward.
    pub(super) fn update_witnesses_needed(&mut self, company: &Company) -> usize {
        let situation = (self.next_wanted(), company.players().count());
        if situation != self.fetcher.standstill.0 || situation.1 == 0 {
            self.fetcher.standstill = (situation, self.now);
        }
        let is_overdue = self.now - self.fetcher.standstill.1 > LONE_WITNESS_WAIT;
        if is_overdue {
            1
        } else {
            self.witnesses_needed()
        }
    }

    /// The nearest of `able` that are enough, or all of them if we have `waited` long. Askers spread
    /// themselves over those that are about as near.
    fn choose_sources<'a>(
        &self,
        able: impl Iterator<Item = Participant<'a>>,
        waited: Duration,
    ) -> Vec<Participant<'a>> {
        let mut sources = Vec::from_iter(able);
        sources.sort_by_key(|it| (it.distance, it.machine.0 ^ self.me.0));
        if waited < ASK_ALL_AFTER {
            sources.truncate(self.witnesses_needed());
        }
        sources
    }

    fn receive_rows(&mut self, from: &Participant, piece: &LedgerPiece) -> Result<(), Offence> {
        let decisions = piece.unpack().ok_or(Offence::Malformed)?;
        let first = self.next_wanted();
        let wanted = first..first.after(2 * PIECES_A_REQUEST * PIECE_TICKS);
        let asked_at = self.fetcher.asked_at.get(&from.machine);
        let was_asked = asked_at.is_some_and(|&at| self.now - at < ANSWER_WAIT);
        if was_asked && self.fetcher.may_offer(from.machine) {
            let offered = piece.first.until(wanted.end).zip(decisions);
            let offers = self.fetcher.offers.entry(from.machine).or_default();
            offers.extend(offered.filter(|(tick, _)| wanted.contains(tick)));
        }
        Ok(())
    }

    fn row_requests(&mut self, company: &Company) -> Vec<(MachineId, Request)> {
        let first = self.next_wanted();
        let progressed_at = match &self.fetcher.refetch {
            Some(refetch) => refetch.progressed_at,
            None => self.fetcher.progress.1,
        };
        let waited = self.now.saturating_sub(progressed_at);
        // Whoever is sent no inputs cannot know who is ahead soon enough, so asks all the time.
        let is_watching = self.room.exchange.own_seats().is_empty();
        let is_due = match self.phase {
            _ if self.now < self.fetcher.next_row_request => false,
            _ if self.fetcher.is_refetching() => true,
            Phase::Finishing(_) | Phase::Ended(_) => false,
            Phase::Joining | Phase::Following { .. } => true,
            _ => waited >= ASK_INTERVAL.start,
        };
        if !is_due {
            return Vec::new();
        }
        let able = company.players().filter(|it| {
            self.fetcher.may_offer(it.machine) && (is_watching || it.status.decided > first)
        });
        let sources = self.choose_sources(able, waited);
        if let Some(nearest) = sources.first() {
            let interval = match nearest.status.decided.since(first) > PIECE_TICKS {
                true => nearest.ping.unwrap_or_default() + ASK_INTERVAL.start,
                false => waited / 2,
            };
            let interval = interval.clamp(ASK_INTERVAL.start, ASK_INTERVAL.end);
            self.fetcher.next_row_request = self.now + interval;
        }
        (self.fetcher.asked_at).extend(sources.iter().map(|it| (it.machine, self.now)));
        Vec::from_iter(sources.iter().map(|it| (it.machine, Request::Rows(first))))
    }

    /// Takes each next decision that this many `witnesses` have offered.
    pub(super) fn take_fetched_rows(&mut self, company: &Company, witnesses: usize) {
        let (now, fetcher) = (self.now, &mut self.fetcher);
        (fetcher.refetch).take_if(|it| now - it.progressed_at > ANSWER_WAIT);
        fetcher.offers.retain(|&it, _| !company.has_banned(it));
        while let Some(decision) = self.next_fetched(witnesses) {
            match &mut self.fetcher.refetch {
                Some(refetch) => {
                    refetch.fetched.push(decision);
                    refetch.progressed_at = now;
                }
                None => {
                    self.room.exchange.ledger.push(decision);
                    self.room.exchange.decide();
                }
            }
        }

        let (next, fetcher) = (self.next_wanted(), &mut self.fetcher);
        for offers in fetcher.offers.values_mut() {
            *offers = offers.split_off(&next);
        }
    }

    fn next_fetched(&mut self, witnesses_needed: usize) -> Option<Decision> {
        let (tick, exchange) = (self.next_wanted(), &self.room.exchange);
        let is_complete = |refetch: &Refetch| tick >= refetch.ticks.end;
        if self.fetcher.refetch.as_ref().is_some_and(is_complete) || exchange.ledger.is_full() {
            return None;
        }
        if (self.statements.binding_from).is_some_and(|bound| tick >= bound) {
            (self.fetcher).distrust(tick, |offer| exchange.refutes(tick, offer));
        }
        let (witnesses, decision) = self.fetcher.best_offer(tick)?;
        let decision = decision.clone();
        if witnesses > 1 {
            self.fetcher.distrust(tick, |offer| *offer != decision);
        }
        (witnesses >= witnesses_needed).then_some(decision)
    }

    fn witnesses_needed(&self) -> usize {
        let others = match &self.fetcher.refetch {
            Some(refetch) => return refetch.sources.len().min(2),
            None => self.room.exchange.ledger.electorate().voters.iter(),
        };
        let is_there = |it: &&MachineId| **it != self.me && !self.room.exchange.gone.contains(it);
        if others.filter(is_there).count() >= 3 {
            2
        } else {
            1
        }
    }

    fn next_wanted(&self) -> Tick {
        let refetch = self.fetcher.refetch.as_ref();
        refetch.map_or(self.room.exchange.ledger.end(), Refetch::next_tick)
    }
}
