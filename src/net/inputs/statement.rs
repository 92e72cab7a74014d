//! Signed copies of a machine's inputs and votes.
//!
//! Signing every datagram would triple the traffic, so twice a second each machine signs what it
//! has said since last time. If that is not what it sent us, we know that it lied. If it signs
//! different things for different peers, the two statements prove that to everyone.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use ed25519_dalek::Signature;
use serde::{Deserialize, Serialize};

use super::exchange::InputExchange;
use super::record::{ACCOUNT_TICKS, Account, Record, Said};
use crate::net::membership::fixture::FixtureId;
use crate::net::wire::identity::PublicKey;
use crate::net::{Identity, Offence};
use crate::roster::MachineId;
use crate::sim::{TICKS_PER_SECOND, Tick};

const PURPOSE: &str = "dragback statement";
const INTERVAL: Duration = Duration::from_millis(500);
/// A peer that has gone this long without a statement gets one with every beacon.
const OVERDUE_TICKS: u32 = 4 * TICKS_PER_SECOND;
/// A peer that has left this much unsigned is not listened to until it signs.
const MAX_UNSIGNED_TICKS: usize = 10 * TICKS_PER_SECOND as usize;
/// How many of each machine's statements are kept as evidence.
const KEPT: usize = 24;
/// A machine that restarts has forgotten what it said, which can reach this far past the ledger.
pub(in crate::net) const AMNESTY_TICKS: u32 = 256;

/// All that a machine has said, or ever will, about some ticks that it has decided.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) struct Statement {
    pub fixture: FixtureId,
    /// It is not bound by earlier ticks, because it may have spoken of them before a restart.
    pub binding_from: Tick,
    pub account: Account,
    pub end: Tick,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::net) struct SignedStatement {
    pub statement: Statement,
    signature: Signature,
}

impl Statement {
    pub fn sign(self, identity: &Identity) -> SignedStatement {
        SignedStatement {
            signature: identity.sign(PURPOSE, &self),
            statement: self,
        }
    }

    fn is_valid(&self) -> bool {
        self.account.is_valid() && self.end.since(self.account.first) <= ACCOUNT_TICKS
    }

    fn binding(&self) -> Range<Tick> {
        self.account.first.max(self.binding_from)..self.end
    }

    /// Whether `heard` has something that this leaves out or changes.
    fn contradicts(&self, heard: &Record) -> bool {
        let (signed, Range { start, end }) = (self.account.unpack(), self.binding());
        (start.until(end)).any(|tick| !heard.at(tick).is_part_of(signed.at(tick)))
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        let (own, theirs) = (self.binding(), other.binding());
        let (start, end) = (own.start.max(theirs.start), own.end.min(theirs.end));
        start < end && self.fixture == other.fixture && {
            let [own, theirs] = [self, other].map(|it| it.account.unpack());
            start.until(end).any(|tick| own.at(tick) != theirs.at(tick))
        }
    }
}

impl SignedStatement {
    fn is_by(&self, key: PublicKey) -> bool {
        key.has_signed(PURPOSE, &self.statement, &self.signature)
    }
}

/// The statements between this machine and one other.
#[derive(Default)]
struct Correspondence {
    /// Its newest statements to us.
    received: VecDeque<SignedStatement>,
    signed_until: Tick,
    /// From its first statement since it started. It may not move this later.
    binding_from: Option<Tick>,
    next_to_send: Duration,
}

/// Makes this machine's statements, and checks its peers'.
pub(in crate::net) struct Statements {
    fixture: FixtureId,
    /// `None` until this machine has begun to play.
    pub binding_from: Option<Tick>,
    peers: BTreeMap<MachineId, Correspondence>,
    /// The last that we signed. Most peers want the same ticks, so it is often used again.
    newest: Option<SignedStatement>,
}

impl Statements {
    pub fn new(fixture: FixtureId) -> Self {
        Self {
            fixture,
            binding_from: None,
            peers: BTreeMap::new(),
            newest: None,
        }
    }

    /// Our statement for a peer that wants one `from` that tick, if it is time for one.
    pub fn due(
        &mut self,
        (to, from): (MachineId, Tick),
        exchange: &InputExchange,
        identity: &Identity,
        now: Duration,
    ) -> Option<SignedStatement> {
        let (peer, decided) = (self.peers.entry(to).or_default(), exchange.ledger.end());
        let end = decided.min(from.after(ACCOUNT_TICKS));
        if end <= from || now < peer.next_to_send && decided.since(from) < OVERDUE_TICKS {
            return None;
        }
        peer.next_to_send = now + INTERVAL;
        let statement = Statement {
            fixture: self.fixture,
            binding_from: self.binding_from?,
            account: exchange.own.account(from..end),
            end,
        };
        self.newest.take_if(|it| it.statement != statement);
        let signed = self.newest.get_or_insert_with(|| statement.sign(identity));
        Some(signed.clone())
    }

    /// Passes an unsigned `account` to the exchange, unless its sender has left too much unsigned.
    pub fn admit(&self, from: MachineId, account: &Account, exchange: &mut InputExchange) {
        let is_overdrawn = exchange.others.get(&from).is_some_and(|record| {
            let Range { start, end } = record.span();
            let held = start
                .until(end)
                .filter(|&it| record.at(it) != Said::NOTHING);
            end.since(start) as usize > MAX_UNSIGNED_TICKS && held.count() > MAX_UNSIGNED_TICKS
        });
        if !is_overdrawn {
            exchange.receive(from, account, self.signed_until(from));
        }
    }

    /// The first tick on which we hold something from `machine` that it has not signed.
    pub fn unsigned_from(&self, machine: MachineId, exchange: &InputExchange) -> Tick {
        let held = exchange.others.get(&machine).map(|it| it.span().start);
        (held.unwrap_or(exchange.ledger.end())).max(self.signed_until(machine))
    }

    /// Checks a peer's own statement against what it has sent us.
    pub fn receive(
        &mut self,
        key: PublicKey,
        signed: SignedStatement,
        exchange: &mut InputExchange,
    ) -> Result<(), Offence> {
        let (from, statement) = (key.machine(), &signed.statement);
        let wanted = self.unsigned_from(from, exchange);
        let latest_binding = exchange.ledger.end().after(2 * AMNESTY_TICKS);
        if statement.fixture != self.fixture
            || !(statement.account.first..statement.end).contains(&wanted)
            || statement.binding_from > latest_binding
        {
            return Ok(());
        }
        if !statement.is_valid() || !signed.is_by(key) {
            return Err(Offence::Malformed);
        }
        let peer = self.peers.entry(from).or_default();
        let heard = exchange.others.get(&from);
        if *peer.binding_from.get_or_insert(statement.binding_from) != statement.binding_from
            || heard.is_some_and(|heard| statement.contradicts(heard))
        {
            return Err(Offence::FalseStatement);
        }
        exchange.receive(from, &statement.account, peer.signed_until);
        peer.signed_until = statement.end;
        if peer.received.len() == KEPT {
            peer.received.pop_front();
        }
        peer.received.push_back(signed);
        Ok(())
    }

    /// Drops what the exchange holds about ticks that are both decided and signed.
    pub fn tidy(&self, exchange: &mut InputExchange) {
        let decided = exchange.ledger.end();
        for (&machine, record) in &mut exchange.others {
            let from = self.signed_until(machine).max(record.span().start);
            let mut unsigned = from.until(record.span().end);
            let first = unsigned.find(|&tick| record.at(tick) != Said::NOTHING);
            record.forget_before(first.map_or(decided, |first| first.min(decided)));
        }
    }

    /// Notes that `machine` has restarted, and so may be bound from a later tick.
    pub fn restart(&mut self, machine: MachineId) {
        self.peers.entry(machine).or_default().binding_from = None;
    }

    /// The statements that we keep from `machine`.
    pub fn evidence(&self, machine: MachineId) -> Vec<SignedStatement> {
        let peer = self.peers.get(&machine);
        Vec::from_iter(peer.iter().flat_map(|peer| &peer.received).cloned())
    }

    /// Looks for two conflicting statements by `key`, among those that a peer has `offered` and
    /// those that we keep. An error is the fault of that peer.
    pub fn find_proof(
        &self,
        key: PublicKey,
        offered: &[SignedStatement],
    ) -> Result<Option<[SignedStatement; 2]>, Offence> {
        if offered.len() > KEPT || !offered.iter().all(|it| it.statement.is_valid()) {
            return Err(Offence::Malformed);
        }
        let kept = self.evidence(key.machine());
        let mut pairs = offered.iter().enumerate().flat_map(|(index, one)| {
            let others = offered[..index].iter().chain(&kept);
            others.map(move |other| [one, other])
        });
        let is_proof = |[one, other]: &[&SignedStatement; 2]| {
            one.statement.fixture == self.fixture && one.statement.conflicts_with(&other.statement)
        };
        match pairs.find(is_proof) {
            Some(proof) if !proof.iter().all(|it| it.is_by(key)) => Err(Offence::Malformed),
            proof => Ok(proof.map(|proof| proof.map(Clone::clone))),
        }
    }

    fn signed_until(&self, machine: MachineId) -> Tick {
        (self.peers.get(&machine)).map_or(Tick(0), |peer| peer.signed_until)
    }
}
