//! Voting a machine out. Most of the room can do it at any time, and during a match so can its own side.

use super::Lobby;
use crate::net::History;
use crate::roster::MachineId;
use crate::sim::Team;

pub(super) const MAX_VOTES: usize = 64;

/// How a vote to remove a machine stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RemovalVote {
    /// The machines that want it.
    pub votes: usize,
    /// How many it takes.
    pub needed: usize,
}

/// A seat that a person holds.
pub(super) struct Participant {
    machine: MachineId,
    team: Team,
    is_booked: bool,
}

impl Lobby {
    /// Whether this machine has voted to remove `machine`.
    pub fn has_voted(&self, machine: MachineId) -> bool {
        self.own.votes.contains(&machine)
    }

    /// Casts or withdraws a vote to remove `machine`.
    pub fn vote(&mut self, machine: MachineId, remove: bool) {
        self.own.votes.retain(|&voted| voted != machine);
        if remove && machine != self.me && self.own.votes.len() < MAX_VOTES {
            self.own.votes.push(machine);
        }
    }

    /// Notes who plays for whom in the match that is under way, if one is.
    pub(in crate::net) fn set_match(&mut self, history: Option<&History>) {
        self.participants.clear();
        if let Some(history) = history {
            let people = history
                .roster()
                .present()
                .map(|(seat, person)| Participant {
                    machine: person.machine,
                    team: history.setup().team(seat),
                    is_booked: history.state().is_booked(seat),
                });
            self.participants.extend(people);
        }
    }

    /// The machines that enough players want removed. This one may be among them.
    pub(in crate::net) fn voted_out(&self) -> Vec<MachineId> {
        if self.players().all(|(_, profile)| profile.votes.is_empty()) {
            return Vec::new();
        }
        let is_carried = |&machine: &MachineId| {
            let RemovalVote { votes, needed } = self.removal_of(machine);
            votes >= needed
        };
        Vec::from_iter(
            self.by_arrival()
                .into_iter()
                .map(|it| it.0)
                .filter(is_carried),
        )
    }

    /// The room's vote on `machine` or its side's, whichever is nearer to being carried.
    pub(super) fn removal_of(&self, machine: MachineId) -> RemovalVote {
        let votes = self.players().filter(|(_, it)| it.votes.contains(&machine));
        let room = RemovalVote {
            votes: votes.count(),
            needed: self.players().count() / 2 + 1,
        };
        let seats = self.participants.iter().filter(|it| it.machine == machine);
        let sides = seats.filter_map(|target| self.vote_of_side(target));
        let missing = |vote: &RemovalVote| vote.needed.saturating_sub(vote.votes);
        sides.chain([room]).min_by_key(missing).unwrap_or(room)
    }

    /// It takes more than half of the side's machines, counting the target's. So one player cannot
    /// remove another, unless that one has been booked, and then does not count.
    fn vote_of_side(&self, target: &Participant) -> Option<RemovalVote> {
        let is_mate = |machine| {
            let is_on_side = |it: &Participant| it.machine == machine && it.team == target.team;
            machine != target.machine && self.participants.iter().any(is_on_side)
        };
        let mates = Vec::from_iter(self.players().filter(|it| is_mate(it.0)));
        let needed = (mates.len() + usize::from(!target.is_booked)) / 2 + 1;
        let votes = mates
            .iter()
            .filter(|(_, it)| it.votes.contains(&target.machine));
        (needed <= mates.len()).then(|| RemovalVote {
            votes: votes.count(),
            needed,
        })
    }
}
