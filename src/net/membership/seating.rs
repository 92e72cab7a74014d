//! Who holds the seats and who votes. Both follow from the ledger alone, so every machine works out
//! the same, and play never stops for a change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::net::{Fixture, MAX_LOCAL_PLAYERS, SeatSet};
use crate::roster::{MachineId, Name, Occupant, Person, Roster};
use crate::sim::{Seat, Setup, TICKS_PER_SECOND, Team, Tick};

/// A change takes effect this long after the tick that decided it. Votes are cast only this far
/// past the ledger, so everyone who votes on a tick agrees on who else does.
pub(in crate::net) const NOTICE_TICKS: u32 = 80;
/// A late seat holds its last input for this long, and then a bot plays.
pub const HOLD_TICKS: u32 = TICKS_PER_SECOND / 2;
/// A machine that has been late for this long is away, and has no vote until it is back.
const AWAY_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// The ticks between a machine's chances to make a motion.
pub(in crate::net) const MOTION_INTERVAL_TICKS: u32 = 30;
/// The most motions that wait for more support. Past this, the oldest is dropped.
const MAX_PENDING: usize = 64;

/// A change to the seating. It travels with a machine's input, and needs the support of several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) enum Motion {
    /// Gives seats to the people at this machine.
    Admit(MachineId, Vec<Name>),
    /// This machine said goodbye, so newcomers may take its seats.
    Release(MachineId),
    /// This machine broke the protocol or was voted out. It loses its seats for good.
    Expel(MachineId),
}

impl Motion {
    /// Whether an input for `tick` may carry a motion.
    pub fn is_due(tick: Tick) -> bool {
        tick.0.is_multiple_of(MOTION_INTERVAL_TICKS)
    }

    pub fn is_valid(&self) -> bool {
        !matches!(self, Self::Admit(_, names) if !(1..=MAX_LOCAL_PLAYERS).contains(&names.len()))
    }
}

/// How many of the `voters` it takes to change the seating: over a third, and two at least, so that
/// one liar can do nothing.
pub(in crate::net) fn support_needed(voters: usize) -> usize {
    (voters / 3 + 1).max(2)
}

/// A machine that has seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::net) struct Holder {
    pub machine: MachineId,
    pub seats: SeatSet,
}

/// Whose inputs are voted on for some ticks, and by whom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::net) struct Electorate {
    pub holders: Vec<Holder>,
    /// The holders that are not away.
    pub voters: Vec<MachineId>,
    /// The people in the holders' seats, all marked present.
    people: Roster,
}

impl Electorate {
    fn new(people: Roster, voters: Vec<MachineId>) -> Self {
        let holders = people.machines().into_iter().map(|machine| Holder {
            machine,
            seats: people.seats_of(machine).collect(),
        });
        Self {
            holders: holders.collect(),
            voters,
            people,
        }
    }

    pub fn seats_of(&self, machine: MachineId) -> SeatSet {
        let holder = self.holders.iter().find(|it| it.machine == machine);
        holder.map(|holder| holder.seats).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Default)]
struct Attendance {
    /// How many of its inputs in a row have been late.
    late_ticks: u32,
    is_released: bool,
}

impl Attendance {
    fn is_away(self) -> bool {
        self.late_ticks >= AWAY_TICKS || self.is_released
    }
}

/// The seating at the end of a ledger, with the changes that are on their way.
#[derive(Clone)]
pub(in crate::net) struct Seating {
    /// Each electorate, with its first tick. The last may not have begun yet.
    electorates: Vec<(Tick, Electorate)>,
    attendance: BTreeMap<MachineId, Attendance>,
    /// The motions that need more support, each with its supporters.
    pending: Vec<(Motion, Vec<MachineId>)>,
    pub expelled: Vec<MachineId>,
}

impl Seating {
    pub fn new(fixture: &Fixture) -> Self {
        let (people, machines) = (fixture.roster.clone(), fixture.roster.machines());
        Self {
            attendance: (machines.iter().map(|&it| (it, Attendance::default()))).collect(),
            electorates: vec![(Tick(0), Electorate::new(people, machines))],
            pending: Vec::new(),
            expelled: Vec::new(),
        }
    }

    pub fn electorate_at(&self, tick: Tick) -> &Electorate {
        let begun = self.electorates.partition_point(|it| it.0 <= tick);
        &self.electorates[begun - 1].1
    }

    /// The electorate once every change that has been decided has taken effect.
    pub fn planned(&self) -> &Electorate {
        self.electorate_at(Tick(u32::MAX))
    }

    /// The seats that are held on `tick`, or are due to be after it.
    pub fn held_from(&self, tick: Tick) -> SeatSet {
        let coming = self.electorates.iter().rev().take_while(|it| it.0 > tick);
        let electorates = coming.map(|it| &it.1).chain([self.electorate_at(tick)]);
        let holders = electorates.flat_map(|electorate| &electorate.holders);
        holders.fold(SeatSet::default(), |seats, holder| seats | holder.seats)
    }

    /// Whether a bot plays for `machine`, because it has been late for too long or said goodbye.
    pub fn is_played_by_bot(&self, machine: MachineId) -> bool {
        let attendance = self.attendance[&machine];
        attendance.late_ticks > HOLD_TICKS || attendance.is_released
    }

    /// Who holds each seat on `tick`, which is the one that was applied last.
    pub fn roster(&self, tick: Tick) -> Roster {
        let mut roster = self.electorate_at(tick).people.clone();
        for occupant in &mut roster.seats {
            let is_away = |person: &&Person| self.attendance[&person.machine].is_away();
            if let Some(person) = occupant.person().filter(is_away) {
                *occupant = Occupant::Absent(person.clone());
            }
        }
        roster
    }

    /// Whether `motion` would change anything, and still needs the support of `machine`.
    pub fn needs_support(&self, motion: &Motion, machine: MachineId, setup: &Setup) -> bool {
        let mut pending = self.pending.iter();
        !pending.any(|it| it.0 == *motion && it.1.contains(&machine)) && self.is_live(motion, setup)
    }

    /// Whether there are seats for `people` newcomers.
    pub fn has_room_for(&self, people: usize, setup: &Setup) -> bool {
        setup.seats().filter(|&seat| self.is_open(seat)).count() >= people
    }

    /// Takes in the decision on `tick`. Returns whether the roster may have changed.
    pub fn apply(
        &mut self,
        (tick, late): (Tick, SeatSet),
        motions: &[(MachineId, Motion)],
        setup: &Setup,
    ) -> bool {
        let index = self.electorates.partition_point(|it| it.0 <= tick) - 1;
        let (begins, electorate) = &self.electorates[index];
        let mut has_changed = *begins == tick || !motions.is_empty();
        for holder in &electorate.holders {
            let attendance = self.attendance.entry(holder.machine).or_default();
            let was_away = attendance.is_away();
            match late.overlaps(holder.seats) {
                true => attendance.late_ticks += 1,
                false => *attendance = Attendance::default(),
            }
            has_changed |= attendance.is_away() != was_away;
        }
        if has_changed {
            let voters = electorate.voters.clone();
            for (mover, motion) in motions.iter().filter(|it| voters.contains(&it.0)) {
                if self.is_live(motion, setup) && self.support(*mover, motion, &voters) {
                    self.carry(tick, motion, setup);
                }
            }
            self.plan(tick, self.planned().people.clone());
        }
        has_changed
    }

    fn is_live(&self, motion: &Motion, setup: &Setup) -> bool {
        let has_seats = |machine| self.planned().people.has(machine);
        match motion {
            Motion::Admit(machine, names) => {
                !has_seats(*machine)
                    && !self.expelled.contains(machine)
                    && self.has_room_for(names.len(), setup)
            }
            Motion::Release(machine) => {
                has_seats(*machine) && !self.attendance[machine].is_released
            }
            Motion::Expel(machine) => has_seats(*machine),
        }
    }

    /// Adds `mover` to the supporters of `motion`, and returns whether they are now enough.
    fn support(&mut self, mover: MachineId, motion: &Motion, voters: &[MachineId]) -> bool {
        let index = self.pending.iter().position(|it| it.0 == *motion);
        let mut supporters = index.map_or_else(Vec::new, |index| self.pending.remove(index).1);
        if !supporters.contains(&mover) {
            supporters.push(mover);
        }
        let punctual = voters
            .iter()
            .filter(|it| self.attendance[it].late_ticks == 0);
        let needed = match (motion, support_needed(voters.len())) {
            (Motion::Expel(_), needed) => needed,
            (_, needed) => needed.min(punctual.count()),
        };
        let is_carried = supporters.len() >= needed;
        if !is_carried {
            if self.pending.len() == MAX_PENDING {
                self.pending.remove(0);
            }
            self.pending.push((motion.clone(), supporters));
        }
        is_carried
    }

    fn carry(&mut self, tick: Tick, motion: &Motion, setup: &Setup) {
        let mut people = self.planned().people.clone();
        match motion {
            Motion::Admit(machine, names) => {
                self.seat(&mut people, *machine, names, setup);
                // A bot keeps playing until the newcomer's first input arrives in time.
                let away = Attendance {
                    late_ticks: AWAY_TICKS,
                    is_released: false,
                };
                self.attendance.insert(*machine, away);
            }
            Motion::Release(machine) => {
                self.attendance.entry(*machine).or_default().is_released = true;
            }
            Motion::Expel(machine) => {
                unseat(&mut people, *machine);
                self.expelled.push(*machine);
            }
        }
        self.plan(tick, people);
    }

    /// Puts each of `names` on the side with fewer people, in a bot's seat before a released one.
    fn seat(&self, people: &mut Roster, machine: MachineId, names: &[Name], setup: &Setup) {
        let mut open = Vec::from_iter(setup.seats().filter(|&seat| self.is_open(seat)));
        for name in names {
            let taken_on = |team: Team| {
                let seats = setup.seats().filter(|&seat| setup.team(seat) == team);
                seats.filter(|seat| !open.contains(seat)).count()
            };
            let owner = |seat| people.occupant(seat).person().map(|it| it.machine);
            let preference = |seat: &Seat| (taken_on(setup.team(*seat)), owner(*seat).is_some());
            let Some(seat) = open.iter().copied().min_by_key(preference) else {
                return;
            };
            if let Some(released) = owner(seat) {
                unseat(people, released);
            }
            let seated = people.seats.iter().filter_map(Occupant::person);
            let name = name.apart_from(seated.map(|person| &person.name));
            people.seats[seat.index()] = Occupant::Present(Person { name, machine });
            open.retain(|&other| other != seat);
        }
    }

    fn is_open(&self, seat: Seat) -> bool {
        let person = self.planned().people.occupant(seat).person();
        person.is_none_or(|person| self.attendance[&person.machine].is_released)
    }

    /// Gives notice of an electorate with these `people`, in which those who are not away vote.
    fn plan(&mut self, tick: Tick, people: Roster) {
        let mut voters = people.machines();
        voters.retain(|machine| !self.attendance[machine].is_away());
        if voters.is_empty() {
            voters.clone_from(&self.planned().voters);
        }
        let (electorate, begins) = (Electorate::new(people, voters), tick.after(NOTICE_TICKS));
        if electorate != *self.planned() {
            self.electorates.pop_if(|last| last.0 == begins);
            self.electorates.push((begins, electorate));
        }
    }
}

fn unseat(people: &mut Roster, machine: MachineId) {
    for seat in Vec::from_iter(people.seats_of(machine)) {
        people.seats[seat.index()] = Occupant::Bot;
    }
}
