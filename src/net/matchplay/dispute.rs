//! Noticing that logs differ, and settling whose stands. Play goes on meanwhile.
//!
//! Logs differ when a machine's simulation is faulty, or when a liar has told machines different
//! things. Either way, whoever is outvoted fetches the disputed rows again and plays them afresh.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::phase::{Change, Phase};
use super::{Ending, Match};
use crate::net::membership::ledger::Ledger;
use crate::net::node::company::Company;
use crate::net::{History, Notice};
use crate::roster::MachineId;
use crate::sim::Tick;
use crate::snapshot::LogPosition;

/// The ticks between the positions that machines compare.
const CHECKPOINT_TICKS: u32 = 30;
/// How many of each peer's checkpoints are kept.
const KEPT: usize = 8;
/// How long after a peer's log first differs it is sent our evidence. By then a liar has had to
/// sign for the ticks that it lied about.
const EVIDENCE_WAIT: Duration = Duration::from_millis(1000);
/// How long a tie lasts before it is broken. By then everyone has been heard, and the evidence has
/// unmasked a liar.
const TIE_WAIT: Duration = Duration::from_millis(1500);
/// The most desync reports in a match, so that a liar cannot fill the disk.
const MAX_REPORTS: u8 = 3;

/// How one peer's log compares with ours.
#[derive(Default)]
struct Comparison {
    checkpoints: VecDeque<LogPosition>,
    /// The latest tick on which it was the same as ours.
    agreed_until: Tick,
    /// The latest checkpoint that we could compare, if that differed.
    differs_at: Option<Tick>,
    evidence_due: Option<Duration>,
}

#[derive(Default)]
pub(super) struct Disputes {
    peers: BTreeMap<MachineId, Comparison>,
    /// A tick at which no log had a majority, and when we saw that.
    tie: Option<(Tick, Duration)>,
    /// Whether our log has been outvoted before, though our rows were right.
    has_been_faulty: bool,
    reports: u8,
}

/// The position that `history` offers for comparison.
pub(super) fn checkpoint(history: &History) -> LogPosition {
    let end = history.end();
    let tick = end.tick.before(end.tick.0 % CHECKPOINT_TICKS);
    let regular = history
        .position_at(tick)
        .filter(|_| !history.state().is_over());
    regular.unwrap_or(end)
}

/// The digest of `history` at `tick`. A log that has ended keeps its last for ever.
fn digest_at(history: &History, tick: Tick) -> Option<u64> {
    let last = history.state().is_over().then(|| history.end());
    history.position_at(tick).or(last).map(|it| it.digest)
}

impl Disputes {
    pub fn hear(&mut self, machine: MachineId, checkpoint: LogPosition) {
        let checkpoints = &mut self.peers.entry(machine).or_default().checkpoints;
        if checkpoints.back() != Some(&checkpoint) {
            checkpoints.retain(|earlier| earlier.tick < checkpoint.tick);
            if checkpoints.len() == KEPT {
                checkpoints.pop_front();
            }
            checkpoints.push_back(checkpoint);
        }
    }

    pub fn differs(&self, machine: MachineId) -> bool {
        (self.peers.get(&machine)).is_some_and(|peer| peer.differs_at.is_some())
    }

    /// The peers that should now be sent our evidence.
    pub fn take_evidence_due(&mut self, now: Duration) -> Vec<MachineId> {
        let is_due = |peer: &mut Comparison| peer.evidence_due.take_if(|at| *at <= now).is_some();
        let peers = self.peers.iter_mut();
        Vec::from_iter(peers.filter_map(|(&machine, peer)| is_due(peer).then_some(machine)))
    }

    /// Compares each of `players` with `history`, and returns those that have begun to differ.
    fn compare(
        &mut self,
        players: &[MachineId],
        history: &History,
        now: Duration,
    ) -> Vec<MachineId> {
        let mut differing = Vec::new();
        for (machine, peer) in self.peers.iter_mut().filter(|it| players.contains(it.0)) {
            let compared =
                |it: &LogPosition| Some((it.tick, digest_at(history, it.tick)? == it.digest));
            match peer.checkpoints.iter().rev().find_map(compared) {
                Some((tick, true)) => (peer.agreed_until, peer.differs_at) = (tick, None),
                Some((tick, false)) => {
                    if peer.differs_at.replace(tick).is_none() {
                        differing.push(*machine);
                        peer.evidence_due.get_or_insert(now + EVIDENCE_WAIT);
                    }
                    // Its log may have been replaced since it last agreed.
                    peer.agreed_until = peer.agreed_until.min(tick.before(CHECKPOINT_TICKS));
                }
                None => {}
            }
        }
        differing
    }

    /// The `players` whose log at `tick` is known, grouped by that log. Ours is under `own`.
    fn camps(&self, players: &[MachineId], tick: Tick, own: u64) -> BTreeMap<u64, Vec<MachineId>> {
        let mut camps = BTreeMap::<_, Vec<_>>::new();
        for &machine in players {
            let digest = self.peers.get(&machine).and_then(|peer| {
                let theirs = peer.checkpoints.iter().find(|it| it.tick == tick);
                let agrees = peer.agreed_until >= tick;
                agrees.then_some(own).or(theirs.map(|it| it.digest))
            });
            digest
                .into_iter()
                .for_each(|it| camps.entry(it).or_default().push(machine));
        }
        camps
    }
}

/// How the players' logs divide at one tick.
struct Division {
    tick: Tick,
    /// The players that are heard, and how many of them have said what their log was then.
    players: usize,
    known: usize,
    /// The size of the largest camp, and its members unless it is ours.
    largest: usize,
    rivals: Option<Vec<MachineId>>,
}

impl Division {
    fn has_majority(&self) -> bool {
        2 * self.largest > self.players
    }
}

impl Match {
    /// Compares the players' logs with ours. Returns what must change, if ours has lost.
    pub(super) fn settle_disputes(&mut self, company: &Company) -> Option<Change> {
        if self.fetcher.is_refetching() {
            return self.adopt_refetched_rows();
        }
        let players = company.lately_heard().filter(|it| company.is_player(it));
        let players = Vec::from_iter(players.map(|it| it.machine));
        let (history, disputes) = (&self.room.history, &mut self.disputes);
        let was_calm = !players.iter().any(|&it| disputes.differs(it));
        let differing = disputes.compare(&players, history, self.now);
        if was_calm && !differing.is_empty() && disputes.reports < MAX_REPORTS {
            disputes.reports += 1;
            (self.notices).push(Notice::Desync(Box::new(history.desync_report(differing))));
        }

        let ticks = players
            .iter()
            .filter_map(|it| self.disputes.peers.get(it)?.differs_at);
        let divisions = ticks.filter_map(|tick| self.division(&players, tick));
        let (decided, tied): (Vec<_>, Vec<_>) = divisions.partition(Division::has_majority);
        if let Some(winners) = decided.into_iter().find_map(|it| it.rivals) {
            return self.refetch_from(winners);
        }
        let best_known = tied.iter().max_by_key(|it| it.known);
        self.disputes.tie = (self.disputes.tie).or(best_known.map(|it| (it.tick, self.now)));
        let (tick, _) = self
            .disputes
            .tie
            .take_if(|it| self.now - it.1 >= TIE_WAIT)?;
        let tie = self.division(&players, tick)?;
        if tie.largest == tie.known || 2 * tie.known <= tie.players {
            return None;
        }
        // Between two machines with no liar to blame, nothing says which is right.
        if tie.known == 2 && !company.has_banned_anyone() {
            let is_for_good = self.room.exchange.ledger.electorate().voters.len() <= 2;
            return is_for_good.then_some(Change::Ended(Ending::Void));
        }
        self.refetch_from(tie.rivals?)
    }

    fn holds_seats(&self) -> bool {
        !self.room.exchange.own_seats().is_empty()
    }

    fn division(&self, players: &[MachineId], tick: Tick) -> Option<Division> {
        let own = digest_at(&self.room.history, tick)?;
        let mut camps = self.disputes.camps(players, tick, own);
        if self.holds_seats() {
            camps.entry(own).or_default().push(self.me);
        }
        let known = camps.values().map(Vec::len).sum();
        // A tie in size goes to the camp with the lowest id, which is the same on every machine.
        let rank = |camp: &Vec<MachineId>| (camp.len(), Reverse(camp.iter().min().copied()));
        let (digest, largest) = camps.into_iter().max_by_key(|(_, camp)| rank(camp))?;
        Some(Division {
            tick,
            players: players.len() + usize::from(self.holds_seats()),
            known,
            largest: largest.len(),
            rivals: (digest != own).then_some(largest),
        })
    }

    fn refetch_from(&mut self, winners: Vec<MachineId>) -> Option<Change> {
        let peers = winners.iter().map(|machine| &self.disputes.peers[machine]);
        let agreed = peers.clone().map(|peer| peer.agreed_until).min()?;
        // They may have reached the whistle, and have no rows past their last checkpoint.
        let theirs = peers
            .filter_map(|it| it.checkpoints.back())
            .map(|it| it.tick);
        let end = theirs.min()?.min(self.room.exchange.ledger.end());
        self.fetcher
            .refetch(agreed.min(end)..end, winners, self.now);
        None
    }

    /// Puts the refetched rows in place of ours, once they are all in, and plays the match again.
    fn adopt_refetched_rows(&mut self) -> Option<Change> {
        let refetch = self.fetcher.take_refetched()?;
        let old = &self.room.exchange.ledger;
        let ours = |from: Tick, to| from.until(to).map(|tick| old.decision(tick));
        let (start, end) = (refetch.ticks.start, refetch.ticks.end);
        let had_right_rows = ours(start, end).eq(refetch.fetched.iter().cloned());
        let mut ledger = Ledger::new(&self.fixture);
        let spliced = (ours(Tick(0), start).chain(refetch.fetched)).chain(ours(end, old.end()));
        spliced.for_each(|decision| ledger.push(decision));

        let mut history = History::new(&self.fixture);
        history.catch_up(&ledger, u32::MAX);
        // If playing the same rows again changes nothing, the fault may well be the others'.
        let was_faulty = had_right_rows && history.contains(self.room.history.end()) != Some(true);
        let still_differs = had_right_rows && !was_faulty && start == Tick(0);
        if still_differs || was_faulty && self.disputes.has_been_faulty {
            return Some(Change::Ended(Ending::Outvoted));
        }
        (self.room.exchange.ledger, self.room.history) = (ledger, history);
        self.disputes.has_been_faulty |= was_faulty;
        self.disputes.tie = None;
        if had_right_rows && !was_faulty {
            // The difference is older than we thought, so next time fetch the whole log.
            (self.disputes.peers.values_mut()).for_each(|peer| peer.agreed_until = Tick(0));
        }
        (!matches!(self.phase, Phase::Alone(_))).then_some(Change::Overruled)
    }
}
