//! Comparing another machine's log with ours, and taking the rows that ours lacks.

use super::Match;
use crate::net::Session;
use crate::net::membership::agreement::{MemberClaim, TAIL_ROWS};
use crate::net::rollback::session::as_sent;
use crate::net::wire::Offence;
use crate::sim::{Row, Tick};
use crate::snapshot::PlayedTick;

/// Why another machine's log cannot continue ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Objection {
    /// One of us is wrong, or a third machine told us different things. The majority decides.
    Differs,
    /// It says something about our own seats that we know to be false.
    Lie,
}

impl Match {
    /// Checks the members' new reports. Returns whether our own now names a machine that we refuse.
    pub(super) fn check_reports(&mut self) -> bool {
        let standing = self.history.standing_id();
        for machine in self.members() {
            let other = self.others.get(&machine).filter(|o| !o.report_checked);
            let report = other.and_then(|other| other.report.as_ref());
            let Some(claim) = report
                .filter(|r| r.standing == standing)
                .and_then(|r| r.as_member())
            else {
                continue;
            };
            let objection = match self.history.contains(claim.end) {
                Some(same) => (!same).then_some(Objection::Differs),
                None => self.rows_to_reach(claim).err(),
            };
            self.other(machine).report_checked = true;
            match objection {
                Some(Objection::Differs) => self.differ_from(&[machine]),
                Some(Objection::Lie) => self.convict(machine, Offence::FalseLog),
                None => {}
            }
        }
        let mut named = self.gather.iter().flat_map(|gather| &gather.report.hears);
        named.any(|machine| {
            let other = &self.others[machine];
            other.expelled || other.is_refused(standing)
        })
    }

    /// The ticks that take our log to the end of the one that `claim` describes.
    pub(super) fn rows_to_reach(&self, claim: &MemberClaim) -> Result<Vec<PlayedTick>, Objection> {
        let tail = claim.tail.unpack(TAIL_ROWS).ok_or(Objection::Lie)?;
        let lacking = claim.end.tick.0.checked_sub(self.history.end().tick.0);
        let lacking = lacking.ok_or(Objection::Differs)? as usize;
        let skipped = tail.len().checked_sub(lacking).ok_or(Objection::Lie)?;

        let (setup, mut snapshot) = (self.history.setup(), *self.history.head());
        let mut adopted = Vec::new();
        for &row in &tail[skipped..] {
            let played = if self.follow.is_some() {
                snapshot.replay(setup, row)
            } else {
                // The bots choose again here, so a row that misstates one comes out different.
                snapshot.advance(setup, self.as_witnessed(snapshot.state.tick, row)?)
            };
            let played = played.filter(|played| played.row == row);
            adopted.push(played.ok_or(Objection::Differs)?);
        }
        let arrived = snapshot.position() == claim.end;
        arrived.then_some(adopted).ok_or(Objection::Differs)
    }

    /// `row`, offered for `tick`, with every input that we know first-hand put in its place.
    fn as_witnessed(&self, tick: Tick, row: Row) -> Result<Row, Objection> {
        let is_standing = |session: &&Session| session.id() == self.history.standing_id();
        let session = self.sessions.iter().find(is_standing);
        let session = session.ok_or(Objection::Lie)?;
        let frame = (tick.0 - session.plan().start.tick.0) as usize;

        let mut ours = session.plan().roster.seats_of(self.me);
        if ours.any(|seat| session.known(frame, seat) != Some(as_sent(row[seat]))) {
            return Err(Objection::Lie);
        }
        let mut witnessed = Row::default();
        for seat in self.history.setup().seats() {
            witnessed[seat] = session.known(frame, seat).unwrap_or(row[seat]);
        }
        Ok(witnessed)
    }
}
