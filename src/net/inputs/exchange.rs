//! One machine's side of the voting: it holds everyone's records, casts our ballots, and adds each
//! tick to the ledger once the votes on it are in.

use std::collections::BTreeMap;
use std::time::Duration;

use super::hearsay::Hearsay;
use super::record::{ACCOUNT_TICKS, Account, Record, Said};
use super::seats::SeatSet;
use super::tally::{MAX_ROUNDS, Next, Tally, Verdict, Voter};
use super::{DEADLINE_TICKS, PREDICTION_WINDOW, RUN_AHEAD_TICKS};
use crate::net::InputDelay;
use crate::net::membership::ledger::{Decision, Ledger};
use crate::net::membership::seating::{Electorate, Holder, Motion, NOTICE_TICKS};
use crate::net::wire::runs::Runs;
use crate::roster::MachineId;
use crate::sim::{Input, Row, Seat, Tick};

/// How long a split vote waits for the ballots that are missing.
const SPLIT_WAIT: Duration = Duration::from_millis(80);
/// Nobody waits for the deadline of a machine whose inputs are this far behind.
const HOPELESS_TICKS: u32 = 30;
/// How far behind our ledger an account may begin. A peer that is further back fetches the rows.
const RESEND_TICKS: u32 = 32;

/// An input that is likely to count, and that we lack.
pub(in crate::net) struct Missing {
    pub owner: MachineId,
    pub tick: Tick,
    /// The machines that voted that they had it.
    pub witnesses: Vec<MachineId>,
}

/// The inputs and votes of one match, and the ledger that they have decided.
pub(in crate::net) struct InputExchange {
    me: MachineId,
    pub ledger: Ledger,
    /// Our own record is kept whole, because a peer may ask us to sign any part of it.
    pub own: Record,
    pub others: BTreeMap<MachineId, Record>,
    pub hearsay: Hearsay,
    /// The machines that will vote no more.
    pub gone: Vec<MachineId>,
    /// The first tick on which we may vote.
    pub votes_from: Tick,
    /// What to move with our next input that may carry a motion.
    pub motion: Option<Motion>,
    /// Whether this machine decides alone, because it is cut off from the room.
    is_private: bool,
    /// For each tick whose vote is split: the round, and when we found it to be.
    splits: BTreeMap<Tick, (usize, Duration)>,
}

impl InputExchange {
    pub fn new(me: MachineId, ledger: Ledger) -> Self {
        Self {
            me,
            own: Record::starting_at(ledger.end()),
            ledger,
            others: BTreeMap::new(),
            hearsay: Hearsay::default(),
            gone: Vec::new(),
            votes_from: Tick(0),
            motion: None,
            is_private: false,
            splits: BTreeMap::new(),
        }
    }

    /// A copy of the ledger that only this machine adds to. Every other seat is late in it.
    pub fn private_copy(&self) -> Self {
        Self {
            is_private: true,
            ..Self::new(self.me, self.ledger.clone())
        }
    }

    /// The seats that this machine holds at the end of the ledger.
    pub fn own_seats(&self) -> SeatSet {
        self.ledger.electorate().seats_of(self.me)
    }

    /// Gives our inputs up to and including `tick`. `pressed` is not called if they are all given.
    pub fn press(&mut self, tick: Tick, mut pressed: impl FnMut(Seat) -> Input) {
        let (first, end) = (self.own.inputs_end.max(self.ledger.end()), tick.after(1));
        if first < end {
            let inputs = Vec::from_iter(self.own_seats().iter().map(&mut pressed));
            for tick in first.until(end) {
                let motion = self.motion.take_if(|_| Motion::is_due(tick));
                let said = self.own.at_mut(tick);
                (said.inputs, said.motion) = (inputs.clone(), motion.map(Box::new));
            }
            self.own.inputs_end = end;
        }
    }

    /// What to send to a peer whose ledger ends at `decided`, and that has our inputs up to `acked`.
    pub fn account_from(&self, decided: Tick, acked: Tick) -> Account {
        let end = self.ledger.end();
        let first = decided.clamp(end.before(RESEND_TICKS), end.after(ACCOUNT_TICKS));
        (self.own).account_without_inputs_before(acked, first..first.after(ACCOUNT_TICKS))
    }

    /// Takes in a valid `account`, apart from what it says about the ticks before `first`.
    pub fn receive(&mut self, from: MachineId, account: &Account, first: Tick) {
        let end = self.ledger.end();
        let record = self.others.entry(from);
        let record = record.or_insert_with(|| Record::starting_at(end));
        record.merge(account, first.max(end)..end.after(ACCOUNT_TICKS));
    }

    /// The input that `seat` is expected to have on `tick`, if we can tell yet. An input that we
    /// have called late is held back until it is decided, so that it cannot rewrite the picture.
    pub fn expected(&self, tick: Tick, seat: Seat) -> Option<Input> {
        if let Some(row) = self.ledger.row(tick) {
            return Some(row[seat]);
        }
        let holders = &self.ledger.electorate_at(tick).holders;
        let Some(holder) = holders.iter().find(|it| it.seats.contains(seat)) else {
            return Some(Input::BOT);
        };
        if holder.machine != self.me && self.looks_late(holder, tick) {
            return None;
        }
        let mut inputs = holder
            .seats
            .iter()
            .zip(&self.pressed_by_any_account(holder, tick)?.inputs);
        inputs.find(|it| it.0 == seat).map(|(_, &input)| input)
    }

    /// The tick that this machine must not run past, if other machines are what holds it back.
    pub fn limit(&self, delay: InputDelay) -> Option<Tick> {
        let end = self.ledger.end();
        let unbounded = Tick(u32::MAX);
        let frontier = self.frontier(self.ledger.electorate(), unbounded).max(end);
        // A distant machine has a long delay, and gets the others' inputs that much later too.
        let reach = frontier.after(RUN_AHEAD_TICKS + delay.ticks().saturating_sub(6));
        (frontier != unbounded).then(|| reach.min(end.after(PREDICTION_WINDOW)))
    }

    /// The voters whose inputs have not reached `tick`.
    pub fn laggards(&self, tick: Tick) -> impl Iterator<Item = MachineId> {
        let voters = self.voters(self.ledger.electorate());
        voters.filter(move |&it| it != self.me && !self.is_gone(it) && self.inputs_end(it) < tick)
    }

    /// The first input of each machine that is likely to count, and that we lack.
    pub fn missing(&self) -> Vec<Missing> {
        let end = self.ledger.end();
        let voted = end.until(self.own.span().end);
        let voted = voted.take_while(|&tick| !self.own.at(tick).ballots.is_empty());
        let missing = |holder: &Holder| {
            let tick = voted.clone().find(|&tick| {
                self.pressed_by_any_account(holder, tick).is_none()
                    && self.ledger.electorate_at(tick).holders.contains(holder)
                    && !self.looks_late(holder, tick)
            })?;
            let had_it = self.others.iter().filter(|&(&machine, record)| {
                let ballot = record.at(tick).ballots.first();
                machine != holder.machine && ballot.is_some_and(|late| !late.overlaps(holder.seats))
            });
            Some(Missing {
                owner: holder.machine,
                tick,
                witnesses: had_it.map(|(&machine, _)| machine).collect(),
            })
        };
        self.ledger
            .electorate()
            .holders
            .iter()
            .filter_map(missing)
            .collect()
    }

    /// The inputs that `owner` has sent us from `first` on, for a peer that lacks them.
    pub fn testimony(&self, owner: MachineId, first: Tick) -> Option<Account> {
        let record = self.others.get(&owner).filter(|it| first < it.inputs_end)?;
        let ballots = Runs::new([]);
        let account = record.account(first..record.inputs_end);
        Some(Account { ballots, ..account })
    }

    /// Casts every ballot that is due.
    pub fn vote(&mut self, now: Duration) {
        let end = self.ledger.end();
        for tick in end.max(self.votes_from).until(end.after(NOTICE_TICKS)) {
            while let Some(ballot) = self.next_ballot(tick, now) {
                self.own.at_mut(tick).ballots.push(ballot);
            }
            if self.own.at(tick).ballots.is_empty() {
                break;
            }
        }
    }

    /// Adds to the ledger each next tick whose verdicts are in, along with the inputs that count.
    pub fn decide(&mut self) {
        while let Some(decision) = self.decision(self.ledger.end()) {
            self.ledger.push(decision);
        }
        let end = self.ledger.end();
        self.splits.retain(|&tick, _| tick >= end);
        self.hearsay.forget_before(end);
    }

    /// Whether another machine's `decision` on `tick` goes against what we know that we said.
    pub fn refutes(&self, tick: Tick, decision: &Decision) -> bool {
        let electorate = self.ledger.electorate_at(tick);
        let (seats, said) = (electorate.seats_of(self.me), self.own.at(tick));
        // Of two voters, neither can decide without the other, or call the other late.
        let is_essential = electorate.voters.len() <= 2 && electorate.voters.contains(&self.me);
        if decision.late.overlaps(seats) {
            return is_essential && (!said.inputs.is_empty() || said.ballots.is_empty());
        }
        let sent = said.inputs.iter().map(|&input| Ledger::as_sent(input));
        !seats.is_empty() && !seats.iter().map(|seat| decision.row[seat]).eq(sent)
    }

    pub fn inputs_end(&self, machine: MachineId) -> Tick {
        self.record(machine).map_or(Tick(0), |it| it.inputs_end)
    }

    fn record(&self, machine: MachineId) -> Option<&Record> {
        match machine == self.me {
            true => Some(&self.own),
            false => self.others.get(&machine),
        }
    }

    fn said(&self, machine: MachineId, tick: Tick) -> &Said {
        self.record(machine).map_or(Said::NOTHING, |it| it.at(tick))
    }

    /// What `holder` said about `tick`, if that has an input for each of its seats.
    fn pressed(&self, holder: &Holder, tick: Tick) -> Option<&Said> {
        let said = self.said(holder.machine, tick);
        Some(said).filter(|said| said.has_inputs_for(holder.seats))
    }

    fn pressed_by_any_account(&self, holder: &Holder, tick: Tick) -> Option<&Said> {
        let hearsay = || self.hearsay.pressed(holder.machine, tick);
        (self.pressed(holder, tick).or_else(hearsay))
            .filter(|said| said.has_inputs_for(holder.seats))
    }

    /// Whether we have called `holder` late on `tick`, and not been overruled.
    fn looks_late(&self, holder: &Holder, tick: Tick) -> bool {
        let ballot = self.own.at(tick).ballots.last();
        ballot.is_some_and(|late| late.overlaps(holder.seats))
            && self.tally(tick).verdict(holder, MAX_ROUNDS) != Some(Verdict::OnTime)
    }

    fn is_gone(&self, machine: MachineId) -> bool {
        self.gone.contains(&machine) || self.is_private && machine != self.me
    }

    fn voters<'a>(&'a self, electorate: &'a Electorate) -> impl Iterator<Item = MachineId> {
        let voters = match self.is_private {
            true => std::slice::from_ref(&self.me),
            false => &electorate.voters,
        };
        voters.iter().copied()
    }

    /// The tick that the inputs of most voters have reached, if ours are taken to end at `own`.
    fn frontier(&self, electorate: &Electorate, own: Tick) -> Tick {
        let voters = self.voters(electorate).filter(|&it| !self.is_gone(it));
        let mut ends = Vec::from_iter(voters.map(|voter| match voter == self.me {
            true => own,
            false => self.inputs_end(voter),
        }));
        ends.sort_unstable_by(|a, b| b.cmp(a));
        ends.get(ends.len() / 2).copied().unwrap_or_default()
    }

    fn tally(&self, tick: Tick) -> Tally<'_> {
        let voters = self.voters(self.ledger.electorate_at(tick));
        Tally(Vec::from_iter(voters.map(|machine| Voter {
            machine,
            ballots: &self.said(machine, tick).ballots,
            is_gone: self.is_gone(machine),
        })))
    }

    /// The seats whose inputs we lack, once we have all the rest or the deadline has passed.
    fn first_ballot(&self, tick: Tick) -> Option<SeatSet> {
        let electorate = self.ledger.electorate_at(tick);
        let frontier = self.frontier(electorate, self.own.inputs_end);
        let mut late = SeatSet::default();
        for holder in &electorate.holders {
            if self.pressed(holder, tick).is_none() {
                let end = self.inputs_end(holder.machine);
                let may_come = end <= tick
                    && tick < end.after(HOPELESS_TICKS)
                    && !self.is_gone(holder.machine);
                if may_come && frontier <= tick.after(DEADLINE_TICKS) {
                    return None;
                }
                late = late | holder.seats;
            }
        }
        (frontier > tick).then_some(late)
    }

    fn next_ballot(&mut self, tick: Tick, now: Duration) -> Option<SeatSet> {
        let rounds = self.own.at(tick).ballots.len();
        if rounds == 0 {
            return self.first_ballot(tick);
        }
        let (tally, holders) = (self.tally(tick), &self.ledger.electorate_at(tick).holders);
        let is_settled = |holder| tally.verdict(holder, rounds).is_some();
        if rounds == MAX_ROUNDS || holders.iter().all(is_settled) {
            return None;
        }
        let (mut late, mut is_split) = (SeatSet::default(), false);
        for holder in holders {
            let next = tally.next(holder, rounds - 1);
            let (Next::Vote(verdict) | Next::VoteSoon(verdict)) = next else {
                return None;
            };
            is_split |= next == Next::VoteSoon(verdict);
            if verdict == Verdict::Late {
                late = late | holder.seats;
            }
        }
        if !is_split {
            return Some(late);
        }
        let split = self.splits.entry(tick).or_insert((rounds, now));
        if split.0 != rounds {
            *split = (rounds, now);
        }
        (now - split.1 >= SPLIT_WAIT).then_some(late)
    }

    fn decision(&self, tick: Tick) -> Option<Decision> {
        let (tally, holders) = (self.tally(tick), &self.ledger.electorate_at(tick).holders);
        let mut decision = Decision {
            row: Row::default(),
            late: SeatSet::default(),
            motions: Vec::new(),
        };
        for holder in holders {
            if tally.verdict(holder, MAX_ROUNDS)? == Verdict::Late {
                decision.late = decision.late | holder.seats;
                continue;
            }
            let said = self.pressed_by_any_account(holder, tick)?;
            for (seat, &input) in holder.seats.iter().zip(&said.inputs) {
                decision.row[seat] = input;
            }
            let motion = said.motion.as_deref().cloned();
            (decision.motions).extend(motion.map(|motion| (holder.machine, motion)));
        }
        (!holders.is_empty() && !self.ledger.is_full()).then_some(decision)
    }
}
