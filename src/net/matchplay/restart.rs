//! Beginning to play in mid-match. This machine may have played before a restart, and has forgotten
//! what it said then. It must not now say otherwise, or the room could decide one tick twice.

use super::Match;
use crate::net::inputs::statement::AMNESTY_TICKS;
use crate::net::node::company::Company;

impl Match {
    /// Whether we hear enough voters that any input of ours that counted has reached one of them.
    pub(super) fn may_bind(&self, company: &Company) -> bool {
        let (voters, heard) = self.voters_heard(company);
        self.statements.binding_from.is_some()
            || heard >= voters.div_ceil(2)
            || self.hears_all(company)
    }

    /// Goes on after the inputs that the players have from before. Unless we hear every voter, one
    /// may have used a ballot that we have forgotten, so we cast none on the ticks in doubt.
    pub(super) fn bind(&mut self, company: &Company) {
        if self.statements.binding_from.is_some() {
            return;
        }
        let (hears_all, exchange) = (self.hears_all(company), &mut self.room.exchange);
        let binding_from = exchange.ledger.end().after(AMNESTY_TICKS);
        let sent = company.players().map(|it| it.status.your_inputs_end).max();
        exchange.own.inputs_end = sent.unwrap_or_default().min(binding_from);
        if !hears_all {
            exchange.votes_from = binding_from;
        }
        self.statements.binding_from = Some(binding_from);
    }

    /// Votes on the ticks in doubt after all, once we hear every voter and none has decided them. If
    /// half of the voters have restarted, nothing can be decided otherwise.
    pub(super) fn review_abstention(&mut self, company: &Company) {
        let end = self.room.exchange.ledger.end();
        if self.room.exchange.votes_from > end
            && self.hears_all(company)
            && company.players().all(|it| it.status.decided <= end)
        {
            self.room.exchange.votes_from = end;
        }
    }

    fn hears_all(&self, company: &Company) -> bool {
        let (voters, heard) = self.voters_heard(company);
        let electorate = self.room.exchange.ledger.electorate();
        heard + usize::from(electorate.voters.contains(&self.me)) == voters
    }

    /// How many voters have not left, and how many of the others among them we hear.
    fn voters_heard(&self, company: &Company) -> (usize, usize) {
        let exchange = &self.room.exchange;
        let voters = exchange.ledger.electorate().voters.iter();
        let voters = voters.filter(|it| !exchange.gone.contains(it));
        let is_heard = |&&voter: &&_| company.players().any(|it| it.machine == voter);
        (voters.clone().count(), voters.filter(is_heard).count())
    }
}
