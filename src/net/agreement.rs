//! Deriving the next plan from the machines' reports. Every machine runs this same function.
//!
//! Those who stay are the largest group of members who all hear each other. Each of them has the
//! report of every other, and no machine can see a larger group than there really is, so they all
//! arrive at the same plan with no leader and no second exchange.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::fixture::{Fixture, Plan, PlanId, Round};
use super::link::InputDelay;
use super::lobby::MAX_LOCAL_PLAYERS;
use super::moment::Mark;
use crate::replay::{MachineId, Name, Occupant, PackedRows, Person, Roster};
use crate::sim::{Setup, Team};

/// The rows that a report carries. Members' logs differ by at most the prediction window plus the
/// input delay, and the rest is slack for a joiner whose feed is late.
pub(super) const TAIL_ROWS: usize = 64;

/// What a machine says once it has stopped confirming. It never changes within a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Report {
    pub round: Round,
    pub standing: PlanId,
    /// The machines that it hears and is willing to play with.
    pub hears: Vec<MachineId>,
    /// Its slowest round trip to any of them.
    pub ping_ms: u16,
    pub claim: Claim,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Claim {
    Member(Box<MemberClaim>),
    /// It wants seats for these people. Its log never competes.
    Joiner(Vec<Name>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct MemberClaim {
    pub end: Mark,
    /// The last rows before `end`.
    pub tail: PackedRows,
    /// Members that said goodbye or were thrown out. A majority is counted without them.
    pub gone: Vec<MachineId>,
    /// Machines that it has heard knocking.
    pub invites: Vec<MachineId>,
    /// It has waited long enough for a majority, and will play on without one.
    pub impatient: bool,
}

impl Report {
    /// Whether its lists are no longer than a room can make them, so that deriving stays cheap.
    pub fn is_bounded(&self) -> bool {
        let lists = self
            .as_member()
            .map_or(0, |c| c.gone.len() + c.invites.len());
        self.hears.len() + lists <= 4 * super::MAX_ROOM_MACHINES
    }

    pub fn as_member(&self) -> Option<&MemberClaim> {
        match &self.claim {
            Claim::Member(claim) => Some(claim),
            Claim::Joiner(_) => None,
        }
    }
}

/// One round's reports about one standing plan, the deriving machine's own included.
pub(super) type Reports<'a> = BTreeMap<MachineId, &'a Report>;

/// What the reports so far lead to.
pub(super) struct Derived<'a> {
    pub plan: Plan,
    /// The report with the longest log, which the plan starts from.
    pub longest: &'a MemberClaim,
    /// Joiners that would be let in, had their reports arrived.
    pub awaited: Vec<MachineId>,
    /// Whether a member is left out though one of those who stay hears it.
    pub is_contested: bool,
}

/// The plan that follows `standing`, or `None` without a majority. With `including`, only groups
/// that hold that machine are considered.
pub(super) fn derive<'a>(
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

    // A member that reports as a joiner has given up its log, so it is no rival majority.
    let is_gone = |member: &&MachineId| {
        claims.iter().any(|claim| claim.gone.contains(member))
            || reports.get(member).is_some_and(|r| r.as_member().is_none())
    };
    let others = members.iter().filter(|m| !staying.contains(m));
    let others: Vec<_> = others.filter(|m| !is_gone(m)).collect();
    let is_contested = (others.iter()).any(|&&other| staying.iter().any(|&m| hears(m, other)));
    let majority = staying.len() > others.len();
    if !majority && !claims.iter().any(|claim| claim.impatient) {
        return None;
    }

    let mut roster = keeping(&standing.roster, &staying);
    let mut invited: Vec<_> = claims.iter().flat_map(|c| c.invites.clone()).collect();
    invited.sort_unstable();
    invited.dedup();
    invited.retain(|joiner| staying.iter().all(|&member| hears(member, *joiner)));
    let mut awaited = Vec::new();
    for joiner in invited {
        match reports.get(&joiner).map(|report| &report.claim) {
            Some(Claim::Joiner(names)) if staying.iter().all(|&m| mutual(m, joiner)) => {
                if let Some(with) = seating(&roster, &fixture.setup, joiner, names) {
                    roster = with;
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
    if !majority {
        plan.side = plan.id();
    }
    Some(Derived {
        plan,
        longest,
        awaited,
        is_contested,
    })
}

/// The largest group of `machines` in which every pair is `mutual`. There are ten at most, so all
/// groups are tried. Ties go the same way whichever other machines are in the list.
fn largest_group(
    machines: &[&MachineId],
    mutual: impl Fn(MachineId, MachineId) -> bool,
    including: Option<MachineId>,
) -> Option<Vec<MachineId>> {
    let mask = |wanted: &dyn Fn(MachineId) -> bool| -> u32 {
        let chosen = machines.iter().enumerate().filter(|&(_, &&m)| wanted(m));
        chosen.map(|(bit, _)| 1 << bit).sum()
    };
    let friends: Vec<_> = (machines.iter())
        .map(|&&a| mask(&|b| mutual(a, b)))
        .collect();
    let required = mask(&|machine| Some(machine) == including);
    let bits = |group: u32| (0..machines.len()).filter(move |bit| group >> bit & 1 == 1);
    let best = (1..1u32 << machines.len())
        .filter(|&group| group & required == required)
        .filter(|&group| bits(group).all(|bit| friends[bit] & group == group))
        .max_by_key(|&group| (group.count_ones(), group))?;
    Some(bits(best).map(|bit| *machines[bit]).collect())
}

/// `roster` with a bot keeping the seat of everyone who is not on one of `machines`.
pub(super) fn keeping(roster: &Roster, machines: &[MachineId]) -> Roster {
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
pub(super) fn seating(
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
