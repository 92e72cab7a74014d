//! Deriving the next plan from the machines' reports. Every machine runs this same function.
//!
//! The machines that stay are the largest group of members who all hear each other. They reach the
//! same plan with no leader and no second exchange, because each holds the reports of all the
//! others, and no machine can see a larger group than really exists.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::fixture::{Fixture, Plan, PlanId, Round};
use crate::net::{InputDelay, MAX_LOCAL_PLAYERS};
use crate::replay::PackedRows;
use crate::roster::{MachineId, Name, Occupant, Person, Roster};
use crate::sim::{Setup, Team};
use crate::snapshot::LogPosition;

/// How many of its newest rows a report carries. Members' logs differ by at most the prediction
/// window plus the input delay. The rest is slack for a joiner whose copy of the log is behind.
pub(in crate::net) const TAIL_ROWS: usize = 64;

/// What a machine tells its peers after it stops confirming rows. It never changes within a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) struct Report {
    pub round: Round,
    /// The plan that the sender was playing under, which the next plan will replace.
    pub standing: PlanId,
    /// The machines that it hears and is willing to play with.
    pub hears: Vec<MachineId>,
    /// Its slowest round trip to any of them.
    pub ping_ms: u16,
    pub claim: Claim,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) enum Claim {
    Member(Box<MemberClaim>),
    /// The sender wants seats for these people. Its log is never chosen as the longest.
    Joiner(Vec<Name>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) struct MemberClaim {
    pub end: LogPosition,
    /// The last rows before `end`.
    pub tail: PackedRows,
    /// Members that said goodbye or were thrown out. They do not count toward the quorum.
    pub gone: Vec<MachineId>,
    /// Machines that have asked the sender to let them join.
    pub invites: Vec<MachineId>,
    /// The sender has waited long enough for a quorum, and will play on without one.
    pub impatient: bool,
}

impl Report {
    /// Whether its lists are no longer than a real room's. Longer ones would slow the agreement.
    pub fn is_bounded(&self) -> bool {
        let lists = self
            .as_member()
            .map_or(0, |c| c.gone.len() + c.invites.len());
        self.hears.len() + lists <= 4 * crate::net::MAX_ROOM_MACHINES
    }

    pub fn as_member(&self) -> Option<&MemberClaim> {
        match &self.claim {
            Claim::Member(claim) => Some(claim),
            Claim::Joiner(_) => None,
        }
    }
}

/// The reports of one round about one standing plan, including this machine's own.
pub(in crate::net) type Reports<'a> = BTreeMap<MachineId, &'a Report>;

/// The next plan, as far as the reports that have arrived decide it.
pub(in crate::net) struct Derived<'a> {
    pub plan: Plan,
    /// The report with the longest log, which the plan starts from.
    pub longest: &'a MemberClaim,
    /// Invited joiners whose reports have not arrived.
    pub awaited: Vec<MachineId>,
    /// Whether the plan leaves out a member that one of the staying machines still hears.
    pub is_contested: bool,
}

/// The plan that follows `standing`, or `None` without a quorum, which is a majority of the members
/// that are not gone. With `including`, only groups that hold that machine count.
pub(in crate::net) fn derive<'a>(
    fixture: &Fixture,
    standing: &Plan,
    reports: &Reports<'a>,
    including: Option<MachineId>,
) -> Option<Derived<'a>> {
    let members = standing.roster.machines();
    let claim_of = |machine: &MachineId| reports.get(machine).and_then(|r| r.as_member());
    let reporting: Vec<_> = members.iter().filter(|m| claim_of(m).is_some()).collect();
    let hears = |a, b| reports[&a].hears.contains(&b);
    let mutual = |a, b| a == b || hears(a, b) && hears(b, a);
    let mut staying = largest_group(&reporting, mutual, including)?;
    let claims: Vec<_> = staying.iter().filter_map(claim_of).collect();

    // A member that reports as a joiner has given up its log, so it cannot be in a rival quorum.
    let is_gone = |member: &&MachineId| {
        claims.iter().any(|claim| claim.gone.contains(member))
            || reports.get(member).is_some_and(|r| r.as_member().is_none())
    };
    let others = members.iter().filter(|m| !staying.contains(m));
    let others: Vec<_> = others.filter(|m| !is_gone(m)).collect();
    let is_contested = (others.iter()).any(|&&other| staying.iter().any(|&m| hears(m, other)));
    let has_quorum = staying.len() > others.len();
    if !has_quorum && !claims.iter().any(|claim| claim.impatient) {
        return None;
    }

    let mut roster = keep_only(&standing.roster, &staying);
    let mut invited: Vec<_> = claims.iter().flat_map(|c| c.invites.clone()).collect();
    invited.sort_unstable();
    invited.dedup();
    invited.retain(|joiner| staying.iter().all(|&member| hears(member, *joiner)));
    let mut awaited = Vec::new();
    for joiner in invited {
        match reports.get(&joiner).map(|report| &report.claim) {
            Some(Claim::Joiner(names)) if staying.iter().all(|&m| mutual(m, joiner)) => {
                if let Some(seated) = with_seats(&roster, &fixture.setup, joiner, names) {
                    roster = seated;
                    staying.push(joiner);
                }
            }
            Some(_) => {}
            None => awaited.push(joiner),
        }
    }

    let slowest = staying.iter().map(|m| reports[m].ping_ms).max()?;
    let for_ping = InputDelay::for_ping(Duration::from_millis(slowest.into()));
    let longest = *claims.iter().max_by_key(|claim| claim.end.tick)?;
    let mut plan = Plan {
        parent: standing.id(),
        side: standing.side,
        round: reports[&staying[0]].round,
        start: longest.end,
        delay: match staying.len() {
            1 => InputDelay::NONE,
            _ => fixture.delay.unwrap_or(for_ping).max(InputDelay::LEAST),
        },
        roster,
    };
    if !has_quorum {
        plan.side = plan.id();
    }
    Some(Derived {
        plan,
        longest,
        awaited,
        is_contested,
    })
}

/// The largest group of `machines` in which every pair is `mutual`. It tries every group, because
/// there are at most ten machines. A tie goes the same way whatever else is in the list.
fn largest_group(
    machines: &[&MachineId],
    mutual: impl Fn(MachineId, MachineId) -> bool,
    including: Option<MachineId>,
) -> Option<Vec<MachineId>> {
    let mask = |wanted: &dyn Fn(MachineId) -> bool| -> u32 {
        let chosen = machines.iter().enumerate().filter(|&(_, &&m)| wanted(m));
        chosen.map(|(bit, _)| 1 << bit).sum()
    };
    let neighbours: Vec<_> = (machines.iter())
        .map(|&&a| mask(&|b| mutual(a, b)))
        .collect();
    let required = mask(&|machine| Some(machine) == including);
    let bits = |group: u32| (0..machines.len()).filter(move |bit| group >> bit & 1 == 1);
    let best = (1..1u32 << machines.len())
        .filter(|&group| group & required == required)
        .filter(|&group| bits(group).all(|bit| neighbours[bit] & group == group))
        .max_by_key(|&group| (group.count_ones(), group))?;
    Some(bits(best).map(|bit| *machines[bit]).collect())
}

/// `roster`, with everyone who is not on one of `machines` marked absent, so that a bot plays.
pub(super) fn keep_only(roster: &Roster, machines: &[MachineId]) -> Roster {
    let mut kept = roster.clone();
    for (seat, person) in roster.present() {
        if !machines.contains(&person.machine) {
            kept.seats[seat.index()] = Occupant::Absent(person.clone());
        }
    }
    kept
}

/// `roster` with `machine` playing: in its own seats if it has any, or else in bots' seats on the
/// side with fewer people. `None` if there is no room.
pub(super) fn with_seats(
    roster: &Roster,
    setup: &Setup,
    machine: MachineId,
    names: &[Name],
) -> Option<Roster> {
    let mut roster = roster.clone();
    if roster.name_of(machine).is_some() {
        for occupant in &mut roster.seats {
            if let Some(person) = occupant.person().filter(|p| p.machine == machine) {
                *occupant = Occupant::Present(person.clone());
            }
        }
        return Some(roster);
    }
    if !(1..=MAX_LOCAL_PLAYERS).contains(&names.len()) {
        return None;
    }
    for name in names.iter().cloned() {
        let people_on = |team: Team| roster.present().filter(|p| setup.team(p.0) == team).count();
        let seat = (setup.seats())
            .filter(|&seat| *roster.occupant(seat) == Occupant::Bot)
            .min_by_key(|&seat| people_on(setup.team(seat)))?;
        roster.seats[seat.index()] = Occupant::Present(Person { name, machine });
    }
    Some(roster)
}
