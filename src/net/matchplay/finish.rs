//! The end of a match: collecting the players' signatures, and saying how it ended.

use std::collections::BTreeMap;
use std::time::Duration;

use ed25519_dalek::Signature;

use super::phase::{Change, GIVE_UP, Phase};
use super::{Branch, Match};
use crate::net::membership::ledger::Ledger;
use crate::net::node::company::Company;
use crate::net::wire::Stage;
use crate::replay::{Note, ResultDigest, ResultSignature};
use crate::roster::MachineId;
use crate::sim::Tick;

/// How long to wait after the whistle for machines that have not reached it.
const LINGER: Duration = Duration::from_secs(2);

/// How a match ended on this machine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    /// The room's match reached its final whistle. These machines signed the same log, or are this
    /// one.
    #[error("the match is over")]
    Whistle(Vec<MachineId>),
    /// This machine finished against bots, and never heard from most of the room again.
    #[error("not the room's result: this machine was cut off, and finished against bots")]
    CutOff,
    /// Checksums differed between the only two machines.
    #[error(
        "the match is void: the machines' checksums differ, and no majority agrees with this one"
    )]
    Void,
    /// This machine's checksums differed from the majority's for the second time.
    #[error("out of the match: this machine's checksums differed from the others' twice")]
    Outvoted,
    /// Every seat is held or kept for someone else.
    #[error("the room is full: every seat is taken, but there is room to watch")]
    NoSeat,
    /// Every machine that could be followed has gone.
    #[error("the players left before the final whistle")]
    Abandoned,
    /// The people at this machine left.
    #[error("left before the final whistle")]
    Left,
}

pub(super) struct Finishing {
    since: Duration,
    whistle: Tick,
    result: ResultDigest,
    /// The signatures of our log, with our own if we hold seats.
    signed: BTreeMap<MachineId, ResultSignature>,
    /// Signatures of some other log, which need not be checked again.
    refused: BTreeMap<MachineId, Signature>,
    /// Whether anyone else has been in the room. A match with no network is not signed.
    has_company: bool,
}

pub(super) struct Ended {
    pub ending: Ending,
    /// What this machine played instead of the room's match.
    pub private: Option<Branch>,
    /// What our beacons say from now on.
    pub stage: Stage,
}

impl Finishing {
    pub fn new(game: &Match, company: &Company) -> Self {
        let result = game.room.history.replay().result_digest();
        let own = (!game.own_seats().is_empty()).then(|| company.identity.sign_result(result));
        Self {
            since: game.now,
            whistle: game.room.history.end().tick,
            result,
            signed: own.map(|own| (game.me, own)).into_iter().collect(),
            refused: BTreeMap::new(),
            has_company: company.is_real(),
        }
    }

    pub fn stage(&self, me: MachineId) -> Stage {
        Stage::Finished(self.signed.get(&me).map(|own| own.signature))
    }

    pub fn collect(&mut self, ledger: &Ledger, company: &Company) {
        for holder in &ledger.electorate_at(self.whistle).holders {
            let machine = holder.machine;
            if let Some(peer) = company.participant(machine)
                && let Stage::Finished(Some(signature)) = peer.status.stage
                && !self.signed.contains_key(&machine)
                && self.refused.insert(machine, signature) != Some(signature)
                && let claimed = ResultSignature::claimed(peer.key.0, signature)
                && claimed.is_of(self.result)
            {
                self.signed.insert(machine, claimed);
            }
        }
    }

    /// How the match ends, once there is nothing more to wait for.
    pub fn ending(&self, game: &Match, company: &Company) -> Option<Ending> {
        let exchange = &game.room.exchange;
        let voters = &exchange.ledger.electorate_at(self.whistle).voters;
        let unsigned = voters.iter().filter(|it| !self.signed.contains_key(it));
        let awaited = unsigned.clone().filter(|it| !exchange.gone.contains(it));
        let awaited = awaited.filter(|&&it| !company.has_banned(it) && !company.has_left(it));
        let is_needed = || company.heard().any(|peer| !peer.status.is_over());
        let wait = match awaited.count() {
            // Without us, the others may have no way to learn how their match ended.
            awaited
                if awaited >= self.signed.len().max(1) && self.signed.contains_key(&game.me) =>
            {
                GIVE_UP
            }
            0 if !is_needed() => Duration::ZERO,
            _ => LINGER,
        };
        if game.now < self.since + wait || game.fetcher.is_refetching() {
            return None;
        }
        let differs = |&&it: &&MachineId| game.disputes.differs(it) && !company.has_banned(it);
        Some(match unsigned.filter(differs).count() {
            dissenters if dissenters >= self.signed.len().max(1) => Ending::Void,
            _ => self.whistle(game.me),
        })
    }

    fn whistle(&self, me: MachineId) -> Ending {
        let mut machines = Vec::from_iter(self.signed.keys().copied().chain([me]));
        machines.sort_unstable();
        machines.dedup();
        Ending::Whistle(machines)
    }
}

impl Match {
    /// Ends the match here because the people are leaving, unless it has ended already.
    pub(in crate::net) fn leave(&mut self, company: &Company) {
        let ending = match &self.phase {
            Phase::Ended(_) => return,
            Phase::Finishing(finishing) => finishing.whistle(self.me),
            Phase::Alone(alone) if alone.branch.history.state().is_over() => Ending::CutOff,
            _ => Ending::Left,
        };
        self.change(Change::Ended(ending), company);
    }

    /// Completes the log of the phase that went `before` the end.
    pub(super) fn conclude(&mut self, ending: Ending, before: Phase) -> Ended {
        let (mut private, mut stage) = (None, Stage::GaveUp);
        match (before, &ending) {
            (Phase::Finishing(finishing), Ending::Whistle(machines)) => {
                stage = finishing.stage(self.me);
                self.room.history.note(Note::ConfirmedBy(machines.clone()));
                if finishing.has_company {
                    let signatures = finishing.signed.into_values().collect();
                    self.room.history.note(Note::Signed(signatures));
                }
            }
            (Phase::Alone(alone), _) => private = Some(alone.branch),
            _ => {}
        }
        private.as_mut().unwrap_or(&mut self.room).history.seal();
        Ended {
            ending,
            private,
            stage,
        }
    }
}
