//! Counting the votes on whether one machine's input for one tick is late.
//!
//! In each round every voter says "on time" or "late". Even rounds can only decide "on time", and
//! odd rounds can only decide "late": each needs a majority of all the voters. A voter takes into
//! the next round the value that this one might have decided, unless so many voted against it that
//! it cannot have been. So once a value is decided, every later ballot has that value, whichever
//! votes were lost and whoever has crashed. Nobody leads, and nobody's vote is essential.
//!
//! An input that most machines had is decided in round 0, and one that most lacked in round 1. A
//! split vote with a silent voter takes a round or two more.

use super::seats::SeatSet;
use crate::net::membership::seating::Holder;
use crate::roster::MachineId;

/// Far more rounds than a vote takes.
pub(super) const MAX_ROUNDS: usize = 64;

/// Whether an input counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    OnTime,
    Late,
}

impl Verdict {
    /// The only verdict that `round` can give.
    fn of_round(round: usize) -> Self {
        [Self::OnTime, Self::Late][round % 2]
    }

    fn in_ballot(ballot: SeatSet, holder: &Holder) -> Self {
        Self::of_round(ballot.overlaps(holder.seats).into())
    }
}

/// One voter's ballots on a tick, as far as they have reached us.
pub(super) struct Voter<'a> {
    pub machine: MachineId,
    pub ballots: &'a [SeatSet],
    /// It has said goodbye, so it is no part of any round that it has not voted in.
    pub is_gone: bool,
}

/// The votes of one round on one input.
struct Count {
    voters: usize,
    /// The ballots for and against the round's own verdict.
    ayes: usize,
    noes: usize,
    /// Whether the input's owner is among the noes.
    owner_objects: bool,
}

/// What a voter should do after a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    /// Too few ballots are in.
    Wait,
    Vote(Verdict),
    /// Most ballots are in, and they are split. Vote this way, unless more come soon.
    VoteSoon(Verdict),
}

/// The ballots on one tick.
pub(super) struct Tally<'a>(pub Vec<Voter<'a>>);

impl Tally<'_> {
    /// The verdict on `holder`'s input, if one of the first `rounds` has given it.
    pub fn verdict(&self, holder: &Holder, rounds: usize) -> Option<Verdict> {
        let held = self.0.iter().map(|voter| voter.ballots.len()).max()?;
        let is_decisive = |&round: &usize| {
            let count = self.count(round, holder);
            2 * count.ayes > count.voters
        };
        let decisive = (0..held.min(rounds)).find(is_decisive);
        decisive.map(Verdict::of_round)
    }

    /// How to vote on `holder`'s input in the round after `round`.
    pub fn next(&self, holder: &Holder, round: usize) -> Next {
        if let Some(verdict) = self.verdict(holder, MAX_ROUNDS) {
            return Next::Vote(verdict);
        }
        let (this, other) = (Verdict::of_round(round), Verdict::of_round(round + 1));
        let count = self.count(round, holder);
        // Half of the voters are enough to rule out a majority. But one of two must not be able to
        // call the other late.
        let needed = match this {
            Verdict::OnTime if count.voters == 2 => 2,
            // A voter that missed a goodbye counts one more. If it needed more noes than we did, the
            // two halves of a tie could swap sides for ever.
            _ if (3..self.0.len()).contains(&count.voters) => count.voters / 2 + 1,
            _ => count.voters.div_ceil(2).max(1),
        };
        // Where there are enough others, the owner is not heard, so it cannot keep a tie going.
        let ignored = usize::from(count.owner_objects && count.voters >= 4);
        if count.noes - ignored >= needed {
            Next::Vote(other)
        } else if 2 * (count.ayes + count.noes) <= count.voters {
            Next::Wait
        } else if count.ayes > 0 {
            Next::VoteSoon(this)
        } else {
            Next::VoteSoon(other)
        }
    }

    fn count(&self, round: usize, holder: &Holder) -> Count {
        let mut count = Count {
            voters: 0,
            ayes: 0,
            noes: 0,
            owner_objects: false,
        };
        for voter in &self.0 {
            let ballot = voter.ballots.get(round);
            count.voters += usize::from(ballot.is_some() || !voter.is_gone);
            match ballot.map(|&ballot| Verdict::in_ballot(ballot, holder)) {
                Some(vote) if vote == Verdict::of_round(round) => count.ayes += 1,
                Some(_) => {
                    count.noes += 1;
                    count.owner_objects |= voter.machine == holder.machine;
                }
                None => {}
            }
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Seat;

    /// Runs a vote in which ballots arrive in any order, and fewer than half of the voters stop at
    /// any moment. Returns each verdict that anyone reached, and whether all the rest reached one.
    fn vote(seed: u64) -> (Vec<Verdict>, bool) {
        let mut random = fastrand::Rng::with_seed(seed);
        let voters = random.usize(1..=10);
        let holder = Holder {
            machine: MachineId(0),
            seats: SeatSet::from_iter([Seat::ALL[0]]),
        };
        let ballot = |verdict| [SeatSet::default(), holder.seats][verdict as usize];
        let first = |_| vec![ballot(Verdict::of_round(random.usize(..2)))];
        let mut cast = Vec::from_iter((0..voters).map(first));
        let stopping = random.usize(..voters.div_ceil(2));
        let stops_at = Vec::from_iter((0..voters).map(|it| match it < stopping {
            true => random.usize(..100),
            false => usize::MAX,
        }));
        // How many of each voter's ballots each other has received.
        let mut received = vec![vec![0; voters]; voters];
        let mut verdicts = vec![None; voters];
        for step in 0..2000 {
            let me = random.usize(..voters);
            for from in (0..voters).filter(|&from| step < stops_at[from]) {
                if from == me || random.usize(..4) == 0 {
                    received[me][from] = cast[from].len();
                }
            }
            let voter = |from: usize| Voter {
                machine: MachineId(from as u64),
                ballots: &cast[from][..received[me][from]],
                is_gone: false,
            };
            let tally = Tally((0..voters).map(voter).collect());
            verdicts[me] = verdicts[me].or(tally.verdict(&holder, MAX_ROUNDS));
            if let Next::Vote(next) | Next::VoteSoon(next) = tally.next(&holder, cast[me].len() - 1)
                && step < stops_at[me]
                && cast[me].len() < MAX_ROUNDS
            {
                cast[me].push(ballot(next));
            }
            if verdicts[stopping..].iter().all(Option::is_some) {
                break;
            }
        }
        let is_settled = verdicts[stopping..].iter().all(Option::is_some);
        (verdicts.into_iter().flatten().collect(), is_settled)
    }

    #[test]
    fn every_voter_reaches_the_same_verdict_whatever_the_order_and_whoever_stops() {
        for seed in 0..5000 {
            let (verdicts, is_settled) = vote(seed);
            assert!(is_settled, "seed {seed}");
            assert!(verdicts.iter().all(|it| *it == verdicts[0]), "seed {seed}");
        }
    }
}
