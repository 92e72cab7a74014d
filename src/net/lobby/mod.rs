//! The room between matches. It has no host: each machine sends the others its profile, and all of
//! them work out the same line-up from those profiles.

pub(super) mod quick;
mod removal;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::membership::fixture::FixtureId;
use super::signalling::Occupancy;
use super::wire::Offence;
use super::{Fixture, InputDelay};
use crate::roster::{Billing, Kit, Look, MachineId, Name, Occupant, Person, Roster, Round};
use crate::sim::{Character, Options, Seat, Setup, SetupError, Team, Tuning};
pub use removal::RemovalVote;
use removal::{MAX_VOTES, Participant};

/// The most people who can play on one machine.
pub const MAX_LOCAL_PLAYERS: usize = crate::sim::MAX_SEATS;
/// The most that a peer's counter may exceed ours, because a huge jump could overflow it.
const MAX_JUMP: u32 = 10_000;

/// One person's choices in the lobby.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerChoice {
    /// What they are called.
    pub name: Name,
    /// Their side, or `None` for the one with fewer people.
    pub team: Option<Team>,
    /// Their character, or `None` for the seat's usual one.
    pub character: Option<Character>,
    /// Their skin and hair.
    pub look: Look,
    /// What their side is called, if they are the first on it to have a name for it.
    pub team_name: Option<Name>,
}

/// The room's settings. Any player may change them, and the latest change stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomSettings {
    /// The match to play.
    pub options: Options,
    /// The numbers that the rules use.
    pub tuning: Tuning,
    /// The first match's seed. Each rematch adds one.
    pub seed: u64,
    /// The input delay, or `None` for each machine to choose its own.
    pub delay: Option<InputDelay>,
    /// The teams' colours, by [`Team::index`].
    pub kits: [Kit; 2],
    /// If set, the first match kicks off once this many playing machines are in, ready or not.
    pub machines: Option<u8>,
    /// If set, everyone plays together against that round's rivals.
    pub round: Option<Round>,
}

impl RoomSettings {
    /// Settings for `options`, with defaults for everything else.
    pub fn new(options: Options, seed: u64) -> Self {
        Self {
            options,
            tuning: Tuning::default(),
            seed,
            delay: None,
            kits: Kit::defaults(),
            machines: None,
            round: None,
        }
    }

    /// The setup of the room's match `number`, or an error if a setting is out of range.
    pub fn setup(&self, number: u32) -> Result<Setup, SetupError> {
        let options = self
            .round
            .map_or(self.options, |it| it.options(self.options));
        let mut setup = Setup::new(options, self.seed.wrapping_add(number.into()))?;
        setup.tuning = self.tuning.clone();
        if let Some(rivals) = self.round.map(Round::rivals) {
            for seat in Vec::from_iter(setup.seats_of(Team::Away)) {
                setup.set_character(seat, rivals.characters[usize::from(setup.place(seat))]);
            }
        }
        setup.validate().map(|()| setup)
    }

    /// How many people can play.
    pub fn seats(&self) -> usize {
        usize::from(self.options.size) * if self.round.is_some() { 1 } else { 2 }
    }
}

/// Orders changes to the settings, like a Lamport clock: a counter, then the author to break ties.
type Revision = (u32, MachineId);

/// What one machine tells the others about itself and its view of the lobby.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Profile {
    /// The people at the machine. A spectator has none.
    choices: Vec<PlayerChoice>,
    /// The newest room settings that it knows. A newcomer has none until a peer sends them.
    settings: Option<(Revision, RoomSettings)>,
    /// Its place in the order of arrival, which decides who gets seats, and the last place taken.
    arrival: u32,
    last_arrival: u32,
    /// How many matches it knows the room to have begun.
    matches: u16,
    ready: bool,
    /// The machines that it wants removed.
    votes: Vec<MachineId>,
    /// The fixture that it has agreed to. It kicks off once everyone in that fixture agrees too.
    agreed: Option<FixtureId>,
}

impl Profile {
    pub(super) fn tuning(&self) -> Option<&Tuning> {
        self.settings.as_ref().map(|(_, settings)| &settings.tuning)
    }

    fn is_valid(&self) -> bool {
        let has_valid = |(_, settings): &(_, RoomSettings)| {
            settings.setup(0).is_ok() && Kit::are_allowed(settings.kits)
        };
        self.choices.len() <= MAX_LOCAL_PLAYERS
            && self.votes.len() <= MAX_VOTES
            && self.settings.as_ref().is_none_or(has_valid)
    }
}

/// A machine in the lobby, as a screen shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Which machine it is.
    pub machine: MachineId,
    /// Its people. A spectator has none.
    pub choices: Vec<PlayerChoice>,
    /// Whether it wants to kick off.
    pub ready: bool,
    /// How near it is to being removed.
    pub removal: RemovalVote,
    /// The round trip to it, once measured.
    pub ping: Option<Duration>,
}

/// The lobby, as one machine sees it.
pub struct Lobby {
    me: MachineId,
    own: Profile,
    others: BTreeMap<MachineId, Profile>,
    /// The peers that we have heard from lately, with their pings.
    present: BTreeMap<MachineId, Option<Duration>>,
    had_other_players: bool,
    /// The last few fixtures that we agreed to, because a peer may have kicked off any of them.
    recently_agreed: Vec<Fixture>,
    /// The people on the pitch, during a match.
    participants: Vec<Participant>,
}

impl Lobby {
    pub(super) fn new(
        me: MachineId,
        choices: Vec<PlayerChoice>,
        settings: Option<RoomSettings>,
    ) -> Self {
        Self {
            me,
            own: Profile {
                choices,
                settings: settings.map(|settings| ((0, me), settings)),
                ..Profile::default()
            },
            others: BTreeMap::new(),
            present: BTreeMap::new(),
            had_other_players: false,
            recently_agreed: Vec::new(),
            participants: Vec::new(),
        }
    }

    /// The room's settings, once they have arrived.
    pub fn settings(&self) -> Option<&RoomSettings> {
        self.own.settings.as_ref().map(|(_, settings)| settings)
    }

    /// Changes the room's settings, unless they are invalid or would leave someone without a seat.
    /// Everyone has to say again that they are ready.
    pub fn set_settings(&mut self, settings: RoomSettings) {
        let (Some(((count, _), _)), Some(fixture)) = (&self.own.settings, self.line_up()) else {
            return;
        };
        let fits = fixture.roster.present().count() <= settings.seats();
        let changed = Profile {
            settings: Some(((count.saturating_add(1), self.me), settings)),
            ready: false,
            ..self.own.clone()
        };
        if fits && changed.is_valid() && !self.own.choices.is_empty() {
            self.own = changed;
        }
    }

    /// The people at this machine.
    pub fn choices(&self) -> &[PlayerChoice] {
        &self.own.choices
    }

    /// The people at another machine.
    pub(super) fn choices_at(&self, machine: MachineId) -> &[PlayerChoice] {
        self.others.get(&machine).map_or(&[], |it| &it.choices)
    }

    /// The people at this machine, to change their choices.
    pub fn choices_mut(&mut self) -> &mut [PlayerChoice] {
        &mut self.own.choices
    }

    /// Adds a person to this playing machine. Returns false if there is no seat for them.
    pub fn add_choice(&mut self, choice: PlayerChoice) -> bool {
        let seats = self.settings().map_or(0, RoomSettings::seats);
        let has_room = |fixture: Fixture| fixture.roster.present().count() < seats;
        let fits = !self.own.choices.is_empty() && self.line_up().is_some_and(has_room);
        if fits {
            self.own.choices.push(choice);
        }
        fits
    }

    /// Removes a person other than the first.
    pub fn remove_choice(&mut self, index: std::num::NonZeroUsize) {
        if index.get() < self.own.choices.len() {
            self.own.choices.remove(index.get());
        }
    }

    /// Whether this machine wants to kick off.
    pub fn is_ready(&self) -> bool {
        self.own.ready
    }

    /// Says whether this machine wants to kick off.
    pub fn set_ready(&mut self, ready: bool) {
        self.own.ready = ready;
    }

    /// Every machine here, this one included, in order of arrival. Later arrivals' names are
    /// numbered if they look like earlier ones.
    pub fn members(&self) -> Vec<Member> {
        let mut names = Vec::new();
        let member = |(machine, profile): (MachineId, &Profile)| {
            let mut choices = profile.choices.clone();
            for choice in &mut choices {
                choice.name = choice.name.apart_from(names.iter());
                names.push(choice.name.clone());
            }
            Member {
                machine,
                choices,
                ready: profile.ready,
                removal: self.removal_of(machine),
                ping: self.present.get(&machine).copied().flatten(),
            }
        };
        self.by_arrival().into_iter().map(member).collect()
    }

    /// How full the room is, once its settings have arrived.
    pub(super) fn occupancy(&self) -> Option<Occupancy> {
        let seats = self.settings()?.seats();
        let people: usize = self.players().map(|it| it.1.choices.len()).sum();
        Some(Occupancy {
            players: self.own.choices.len() as u8,
            is_full: people >= seats,
        })
    }

    /// The match that would kick off now. Machines get seats in order of arrival, while there is
    /// room for all their people.
    pub fn line_up(&self) -> Option<Fixture> {
        let (settings, number) = (self.settings()?, self.own.matches);
        let mut setup = settings.setup(number.into()).ok()?;
        let mut free: Vec<Seat> = match settings.round {
            Some(_) => setup.seats_of(Team::Home).collect(),
            None => setup.seats().collect(),
        };
        let mut people = Vec::new();
        for member in self.members() {
            if people.len() + member.choices.len() <= free.len() {
                people.extend(member.choices.into_iter().map(|it| (member.machine, it)));
            }
        }
        people.sort_by_key(|(_, choice)| choice.team.is_none());

        let mut roster = Roster {
            kits: settings.kits,
            ..Roster::default()
        };
        let mut billing = Billing {
            round: settings.round,
            ..Billing::default()
        };
        if let Some(rivals) = settings.round.map(Round::rivals) {
            roster.kits[Team::Away.index()] = rivals.kit;
            billing.names[Team::Away.index()] = rivals.name.parse().ok();
        }
        for (machine, choice) in people {
            let free_on = |team| free.iter().filter(|&&s| setup.team(s) == team).count();
            let preference = |seat: &Seat| {
                let team = setup.team(*seat);
                (choice.team != Some(team), std::cmp::Reverse(free_on(team)))
            };
            let seat = free.iter().copied().min_by_key(preference)?;
            free.retain(|&other| other != seat);
            let team_name = &mut billing.names[setup.team(seat).index()];
            *team_name = team_name.take().or(choice.team_name);
            billing.looks[seat.index()] = choice.look;
            let name = choice.name;
            roster.seats[seat.index()] = Occupant::Present(Person { name, machine });
            setup.set_character(seat, choice.character.unwrap_or(setup.character(seat)));
        }
        Some(Fixture {
            number,
            setup,
            roster,
            billing,
            delay: settings.delay,
        })
    }

    pub(super) fn own_profile(&self) -> &Profile {
        &self.own
    }

    pub(super) fn receive(&mut self, from: MachineId, profile: Profile) -> Result<(), Offence> {
        let is_newcomer = self.own.settings.is_none();
        let revision = |profile: &Profile| profile.settings.as_ref().map(|&(revision, _)| revision);
        let counts = |profile: &Profile| -> [u32; 3] {
            let changes = revision(profile).map_or(0, |(count, _)| count);
            [changes, profile.last_arrival, profile.matches.into()]
        };
        let mut pairs = std::iter::zip(counts(&self.own), counts(&profile));
        let jumps = pairs.any(|(own, theirs)| theirs.saturating_sub(own) > MAX_JUMP);
        if !profile.is_valid() || jumps && !is_newcomer {
            return Err(Offence::Malformed);
        }

        if revision(&profile) > revision(&self.own) && (is_newcomer || !profile.choices.is_empty())
        {
            self.own.settings.clone_from(&profile.settings);
            self.own.ready &= is_newcomer;
            if is_newcomer {
                self.own.arrival = profile.last_arrival.saturating_add(1);
            }
        }
        self.own.last_arrival =
            (self.own.last_arrival.max(profile.last_arrival)).max(self.own.arrival);
        self.own.matches = self.own.matches.max(profile.matches);
        self.others.insert(from, profile);
        Ok(())
    }

    pub(super) fn set_present(&mut self, present: BTreeMap<MachineId, Option<Duration>>) {
        self.present = present;
        // When the last other player leaves, we stop being ready, or we would kick off alone.
        let has_other_players = self.players().any(|(machine, _)| machine != self.me);
        self.own.ready &= has_other_players || !self.had_other_players;
        self.had_other_players = has_other_players;
    }

    pub(super) fn forget(&mut self, machine: MachineId) {
        self.others.remove(&machine);
    }

    /// Agrees to `fixture`, the current line-up, if it is ready to kick off. Returns whether every
    /// machine in it has agreed too. If `is_late`, it stops waiting for machines that are missing.
    pub(super) fn agree(&mut self, fixture: &Fixture, is_late: bool) -> bool {
        let machines = fixture.roster.machines();
        let others = || machines.iter().filter(|&&machine| machine != self.me);
        let wanted = self.settings().and_then(|settings| settings.machines);
        let is_ready = match wanted {
            // Machines with several people can fill the seats sooner.
            Some(wanted) if fixture.number == 0 => {
                let is_full = fixture.roster.present().count() == fixture.setup.seats().count();
                machines.len() >= usize::from(wanted) || is_full || is_late
            }
            _ => self.own.ready && others().all(|machine| self.others[machine].ready),
        };
        let knows_pings = self.present.values().all(Option::is_some);
        let agreed = (is_ready && knows_pings && fixture.roster.has(self.me)).then(|| fixture.id());
        if agreed.is_some() && agreed != self.own.agreed {
            self.recently_agreed.insert(0, fixture.clone());
            self.recently_agreed.truncate(8);
        }
        self.own.agreed = agreed;
        agreed.is_some() && others().all(|machine| self.others[machine].agreed == agreed)
    }

    /// The fixture with this id, if we agreed to it recently.
    pub(super) fn agreed_fixture(&self, id: FixtureId) -> Option<&Fixture> {
        self.recently_agreed.iter().find(|it| it.id() == id)
    }

    /// Notes that the room's match `number` has begun, and resets the lobby for the next.
    pub(super) fn note_kick_off(&mut self, number: u16) {
        self.own.matches = self.own.matches.max(number.saturating_add(1));
        self.own.ready = false;
        self.recently_agreed.clear();
    }

    fn present_profiles(&self) -> impl Iterator<Item = (MachineId, &Profile)> {
        let others = (self.present.keys()).filter_map(|&m| Some((m, self.others.get(&m)?)));
        let all = others.chain([(self.me, &self.own)]);
        all.filter(|(_, profile)| profile.settings.is_some())
    }

    fn players(&self) -> impl Iterator<Item = (MachineId, &Profile)> {
        self.present_profiles()
            .filter(|(_, profile)| !profile.choices.is_empty())
    }

    fn by_arrival(&self) -> Vec<(MachineId, &Profile)> {
        let mut profiles: Vec<_> = self.present_profiles().collect();
        profiles.sort_by_key(|&(machine, profile)| (profile.arrival, machine));
        profiles
    }
}
