//! Everything about a match that is fixed before kick-off.

pub(super) mod character;
pub(super) mod options;
pub(super) mod pitch;
pub(super) mod rules;
pub(super) mod tuning;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Actor, Build, Character, CourseFault, MAX_SEATS, Mode, Options, Pitch, Rules, Seat, Team,
    Track, Tuning,
};

/// Why a setup cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// The team size is out of range.
    #[error("a team has 1 to 5 players, not {0}")]
    Size(u8),
    /// The length is out of range.
    #[error("a match lasts 1 to 3600 seconds, not {0}")]
    Seconds(u16),
    /// The goal limit is zero.
    #[error("a goal limit must be at least 1")]
    GoalLimit,
    /// A seat's number is out of range.
    #[error("seats are numbered 0 to 9, not {0}")]
    Seat(u8),
    /// The line-up does not match the team size.
    #[error("the line-up does not fill each of the {0} team's places once")]
    LineUp(Team),
    /// A time trial has options or a line-up of its own.
    #[error("a time trial's options and line-up cannot be changed")]
    Trial,
    /// A time trial's course is out of bounds.
    #[error(transparent)]
    Course(#[from] CourseFault),
    /// A tuning value is out of range.
    #[error("the tuning value {name} is outside its range, {range}")]
    Tuning {
        /// The field of [`Tuning`].
        name: &'static str,
        /// What it may be.
        range: &'static str,
    },
}

/// What the line-up says about one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LineUpEntry {
    pub(super) team: Team,
    /// The place in the formation. It is separate from the seat's number, so that number has no
    /// effect on play.
    pub(super) place: u8,
    pub(super) character: Character,
}

/// A match before its first row. With the log, it is all that a replay needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub(super) rules: Rules,
    /// The room's options.
    pub options: Options,
    /// Decides where pickups appear, and the bots' random choices.
    pub seed: u64,
    /// Every number in the rules.
    pub tuning: Tuning,
    pub(super) first_kick_off: Team,
    pub(super) line_up: [LineUpEntry; MAX_SEATS],
    /// The time trial, if this is one. It is never sent, so that no room can choose it.
    #[serde(skip)]
    pub(super) trial: Option<Track>,
}

impl Setup {
    /// A match under the current rules with their standard tuning, Home in the first seats, and the
    /// same mix of characters on both sides. The seed picks who kicks off.
    pub fn new(options: Options, seed: u64) -> Result<Self, SetupError> {
        Self::under(Rules::CURRENT, options, seed)
    }

    /// As [`Setup::new`], under any version of the rules.
    pub fn under(rules: Rules, options: Options, seed: u64) -> Result<Self, SetupError> {
        use Character::{Bruiser, Defender, Playmaker, Winger};
        options.validate()?;
        let size = usize::from(options.size);
        let line_up = std::array::from_fn(|seat| LineUpEntry {
            team: if seat < size { Team::Home } else { Team::Away },
            place: (seat % size) as u8,
            character: [Winger, Defender, Playmaker, Bruiser, Winger][seat % size],
        });
        Ok(Self {
            rules,
            options,
            seed,
            tuning: Tuning::standard(rules),
            first_kick_off: Team::ALL[(xxh3_64_with_seed(b"toss", seed) % 2) as usize],
            line_up,
            trial: None,
        })
    }

    /// Checks a setup that came from outside. One that passes is safe to step with any rows.
    pub fn validate(&self) -> Result<(), SetupError> {
        self.options.validate()?;
        self.tuning.validate()?;
        if let Some(trial) = &self.trial {
            trial
                .courses()
                .iter()
                .try_for_each(super::Course::validate)?;
            let standard = Self {
                seed: self.seed,
                tuning: self.tuning.clone(),
                ..Self::for_trial_under(self.rules, trial.clone())
            };
            return (*self == standard).then_some(()).ok_or(SetupError::Trial);
        }
        for team in Team::ALL {
            let is_filled = |place| self.seats_of(team).any(|seat| self.place(seat) == place);
            if !(0..self.options.size).all(is_filled) {
                return Err(SetupError::LineUp(team));
            }
        }
        Ok(())
    }

    /// The version of the rules that it is played under.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether the laws that came with [`Rules::V2`] apply. A time trial never has them.
    #[inline]
    pub(super) fn has_laws(&self) -> bool {
        self.rules >= Rules::V2 && self.trial.is_none()
    }

    /// Whether its tuning is the standard one of its own rules.
    pub fn has_standard_tuning(&self) -> bool {
        self.tuning == Tuning::standard(self.rules)
    }

    /// The seats in this match, in order. A time trial has only the first.
    #[inline]
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        (0..self.seat_count()).map(Seat)
    }

    /// Whether `seat` is in this match.
    #[inline]
    pub(super) fn has(&self, seat: Seat) -> bool {
        seat.0 < self.seat_count()
    }

    #[inline]
    fn seat_count(&self) -> u8 {
        match self.trial {
            Some(_) => 1,
            None => self.options.size.min(MAX_SEATS as u8 / 2) * 2,
        }
    }

    /// One team's seats, in order.
    #[inline]
    pub fn seats_of(&self, team: Team) -> impl Iterator<Item = Seat> + Clone {
        self.seats().filter(move |&seat| self.team(seat) == team)
    }

    /// The side that all of `seats` play for, if there is one.
    pub fn common_team(&self, seats: impl IntoIterator<Item = Seat>) -> Option<Team> {
        let mut teams = seats.into_iter().map(|seat| self.team(seat));
        let first = teams.next()?;
        teams.all(|team| team == first).then_some(first)
    }

    /// The team that a seat plays for.
    #[inline]
    pub fn team(&self, seat: Seat) -> Team {
        self.line_up[seat.index()].team
    }

    /// The team that a player or keeper plays for.
    pub fn team_of(&self, actor: Actor) -> Team {
        match actor {
            Actor::Seat(seat) => self.team(seat),
            Actor::Keeper(team) => team,
        }
    }

    /// A seat's place in its team's formation. Place 0 leads the attack, and is first to kick off.
    pub fn place(&self, seat: Seat) -> u8 {
        self.line_up[seat.index()].place
    }

    /// Moves a seat in the line-up. Each place must be filled once before the setup is played.
    pub fn set_place(&mut self, seat: Seat, team: Team, place: u8) {
        let entry = &mut self.line_up[seat.index()];
        (entry.team, entry.place) = (team, place);
    }

    /// The team that starts the match.
    pub fn first_kick_off(&self) -> Team {
        self.first_kick_off
    }

    /// Changes who starts the match.
    pub fn set_first_kick_off(&mut self, team: Team) {
        self.first_kick_off = team;
    }

    /// Who a seat plays as.
    pub fn character(&self, seat: Seat) -> Character {
        self.line_up[seat.index()].character
    }

    /// Changes who a seat plays as.
    pub fn set_character(&mut self, seat: Seat, character: Character) {
        self.line_up[seat.index()].character = character;
    }

    /// A seat's build in this mode.
    #[inline]
    pub fn build(&self, seat: Seat) -> Build {
        self.build_of(self.character(seat))
    }

    #[inline]
    pub(super) fn build_of(&self, character: Character) -> Build {
        if self.is_brawl() {
            character.build(&self.tuning)
        } else {
            Build::AVERAGE
        }
    }

    /// Whether punches, skills and pickups are on.
    pub fn is_brawl(&self) -> bool {
        self.options.mode == Mode::Brawl
    }

    /// The pitch, which grows with the teams.
    #[inline]
    pub fn pitch(&self) -> Pitch {
        Pitch::new(&self.tuning, self.options.size)
    }
}
