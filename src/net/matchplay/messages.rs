//! What a match sends to each peer, and what it does with what they send.

use std::time::Duration;

use super::phase::Phase;
use super::{Match, dispute};
use crate::net::inputs::statement::SignedStatement;
use crate::net::node::company::{Company, Participant};
use crate::net::wire::identity::PublicKey;
use crate::net::wire::{MatchStatus, Play, Role, Stage};
use crate::net::{Offence, PREDICTION_WINDOW};
use crate::roster::MachineId;
use crate::sim::Tick;

impl Match {
    /// Where we have got to, for a beacon to `peer`.
    pub(in crate::net) fn status(&self, peer: MachineId, company: &Company) -> MatchStatus {
        let exchange = &self.room.exchange;
        let holders = exchange.ledger.electorate().holders.iter();
        let banned = holders.filter(|it| company.has_banned(it.machine));
        MatchStatus {
            fixture: self.fixture_id,
            role: match self.phase {
                Phase::Following { is_applicant: true } => Role::Applicant,
                _ if self.is_player() => Role::Player,
                _ => Role::Follower,
            },
            stage: match &self.phase {
                Phase::Playing(run) => run.clock.time().map_or(Stage::Waiting, |time| {
                    let clock_ms = time.as_millis() as u32;
                    Stage::Running { clock_ms }
                }),
                Phase::Finishing(finishing) => finishing.stage(self.me),
                Phase::Ended(ended) => ended.stage,
                _ => Stage::Waiting,
            },
            decided: exchange.ledger.end(),
            checkpoint: dispute::checkpoint(&self.room.history),
            banned: banned.flat_map(|it| it.seats.iter()).collect(),
            your_inputs_end: exchange.inputs_end(peer),
            your_unsigned_from: self.statements.unsigned_from(peer, exchange),
        }
    }

    /// Whether every datagram should have a beacon, because the others are waiting for our status.
    pub(in crate::net) fn has_urgent_status(&self) -> bool {
        matches!(self.phase, Phase::Starting { .. })
    }

    /// Whether the votes are so far behind that the picture is in danger of stalling.
    pub(in crate::net) fn has_urgent_ballots(&self) -> bool {
        self.inputs_end().since(self.room.exchange.ledger.end()) > PREDICTION_WINDOW / 2
    }

    /// The end of our inputs. A new one is worth a datagram at once.
    pub(in crate::net) fn inputs_end(&self) -> Tick {
        self.room.exchange.own.inputs_end
    }

    /// Our inputs and votes for `peer`, if it plays with us.
    pub(in crate::net) fn play(&self, peer: &Participant) -> Option<Play> {
        let (exchange, status) = (&self.room.exchange, peer.status);
        self.plays_with(peer).then(|| {
            let account = exchange.account_from(status.decided, status.your_inputs_end);
            Play {
                match_number: self.fixture.number as u8,
                decided_lead: exchange.ledger.end().0.wrapping_sub(account.first.0) as i32,
                account,
            }
        })
    }

    /// Our next signed statement for `peer`, if one is due.
    pub(in crate::net) fn statement(
        &mut self,
        peer: &Participant,
        company: &Company,
    ) -> Option<SignedStatement> {
        let wanted = (peer.machine, peer.status.your_unsigned_from);
        let is_wanted = self.plays_with(peer) && peer.is_heard;
        is_wanted.then(|| {
            (self.statements).due(wanted, &self.room.exchange, company.identity, self.now)
        })?
    }

    /// The peers whose logs have differed from ours, and so should now be sent our evidence.
    pub(in crate::net) fn take_evidence_due(&mut self) -> Vec<MachineId> {
        self.disputes.take_evidence_due(self.now)
    }

    /// The statements that `signer` has sent us lately.
    pub(in crate::net) fn evidence(&self, signer: MachineId) -> Vec<SignedStatement> {
        self.statements.evidence(signer)
    }

    /// Takes in the status from a new beacon, which has been `in_flight` for about this long.
    pub(in crate::net) fn hear_status(
        &mut self,
        peer: &Participant,
        in_flight: Option<Duration>,
        now: Duration,
    ) {
        let clock = match peer.status.stage {
            Stage::Running { clock_ms } => Some(Duration::from_millis(clock_ms.into())),
            _ => None,
        };
        let clock = clock.zip(in_flight).map(|(clock, flight)| clock + flight);
        self.clocks.sample(peer.machine, clock, now);
        self.disputes.hear(peer.machine, peer.status.checkpoint);
    }

    pub(in crate::net) fn hear_play(
        &mut self,
        from: MachineId,
        play: &Play,
    ) -> Result<(), Offence> {
        if !play.account.is_valid() {
            return Err(Offence::Malformed);
        }
        if self.holders_so_far().any(|it| it == from) {
            (self.statements).admit(from, &play.account, &mut self.room.exchange);
        }
        Ok(())
    }

    pub(in crate::net) fn hear_statement(
        &mut self,
        key: PublicKey,
        statement: SignedStatement,
    ) -> Result<(), Offence> {
        if self.holders_so_far().all(|it| it != key.machine()) {
            return Ok(());
        }
        (self.statements).receive(key, statement, &mut self.room.exchange)
    }

    /// Two statements that prove `key` to be a liar, if a peer's `evidence` gives them.
    pub(in crate::net) fn find_proof(
        &self,
        key: PublicKey,
        evidence: &[SignedStatement],
    ) -> Result<Option<[SignedStatement; 2]>, Offence> {
        self.statements.find_proof(key, evidence)
    }

    /// Notes that `machine` has been started again.
    pub(in crate::net) fn note_restart(&mut self, machine: MachineId) {
        self.statements.restart(machine);
    }

    /// The machines that hold seats or soon will, unless we are still fetching the log.
    pub(in crate::net) fn holders(&self) -> Option<Vec<MachineId>> {
        let holders = self.holders_so_far();
        (!matches!(self.phase, Phase::Joining)).then(|| holders.collect())
    }

    fn is_player(&self) -> bool {
        !self.room.exchange.own_seats().is_empty() && !matches!(self.phase, Phase::Joining)
    }

    fn plays_with(&self, peer: &Participant) -> bool {
        self.is_player() && peer.claims_to_play() && !peer.status.is_over()
    }

    fn holders_so_far(&self) -> impl Iterator<Item = MachineId> {
        let ledger = &self.room.exchange.ledger;
        let electorates = [ledger.electorate(), ledger.seating.planned()];
        let holders = electorates.into_iter().flat_map(|it| &it.holders);
        holders.map(|holder| holder.machine)
    }
}
