//! A setup as a replay file holds it. `docs/replay-format.md` gives the layout.
//!
//! These types repeat those of the rules on purpose. Postcard stores fields and choices by
//! position, so storing a [`Setup`] itself would let a change to it move the bytes of every file.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::sim::{
    Character, Course, Level, MAX_SEATS, Mode, Options, Rules, Seat, Setup, SetupError, Team,
    Track, Trial, Tuning,
};

/// Declares the order in which a file numbers the choices of one of the rules' enums.
macro_rules! stored_choices {
    ($($stored:ident for $live:ident { $($choice:ident),+ })+) => {$(
        #[derive(Clone, Copy, Serialize, Deserialize)]
        enum $stored {
            $($choice,)+
        }

        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                match live {
                    $($live::$choice => Self::$choice,)+
                }
            }
        }

        impl From<$stored> for $live {
            fn from(stored: $stored) -> Self {
                match stored {
                    $($stored::$choice => Self::$choice,)+
                }
            }
        }
    )+};
}

// A new choice goes at the end of its line, wherever it stands in the rules' own enum.
stored_choices! {
    StoredMode for Mode { Brawl, Classic }
    StoredLevel for Level { Easy, Normal, Hard, Expert }
    StoredTeam for Team { Home, Away }
    StoredCharacter for Character { Winger, Bruiser, Playmaker, Defender }
}

/// Stands for a course that is in the file. Each of the game's own trials has a lower number.
const CUSTOM: u8 = 127;
/// The number of each of those is its place here.
const TRIALS: [Trial; Trial::ALL.len()] = {
    use Trial::*;
    [
        Slalom, Walls, Targets, Curl, Keeper, Gauntlet, Tour, Hairpins, Needle, Pinball, Sniper,
        Ambush, Counter,
    ]
};

/// A trial's number, or [`CUSTOM`] and then the text of a course's file.
#[derive(Clone)]
struct StoredTrack(Track);

impl Serialize for StoredTrack {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Track::Custom(course) => (CUSTOM, course.to_string()).serialize(serializer),
            Track::BuiltIn(trial) => {
                let number = TRIALS.iter().position(|it| it == trial);
                (number.expect("every trial is listed") as u8).serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for StoredTrack {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(2, TrackVisitor)
    }
}

struct TrackVisitor;

impl<'de> de::Visitor<'de> for TrackVisitor {
    type Value = StoredTrack;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a time trial")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<StoredTrack, A::Error> {
        let track = match fields.next_element()? {
            Some(CUSTOM) => (fields.next_element::<&str>()?)
                .and_then(|text| text.parse::<Course>().ok())
                .map(Track::from),
            number => number.and_then(|it| Some(Track::from(*TRIALS.get(usize::from(it))?))),
        };
        (track.map(StoredTrack)).ok_or_else(|| de::Error::custom("an unknown time trial"))
    }
}

/// The body of the setup's section. No field may be moved, changed or removed, and a new one must
/// be optional and last: see "Changing the rules" in `docs/rules.md`.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::replay) struct StoredSetup<T = Tuning> {
    size: u8,
    seconds: u16,
    overtime_seconds: Option<u16>,
    goal_limit: Option<u8>,
    mode: StoredMode,
    bots: StoredLevel,
    seed: u64,
    tuning: T,
    first_kick_off: StoredTeam,
    /// Each seat's team, place and character.
    line_up: [(StoredTeam, u8, StoredCharacter); MAX_SEATS],
    trial: Option<StoredTrack>,
}

impl<T> StoredSetup<T> {
    fn map_tuning<U>(self, change: impl FnOnce(T) -> U) -> StoredSetup<U> {
        StoredSetup {
            size: self.size,
            seconds: self.seconds,
            overtime_seconds: self.overtime_seconds,
            goal_limit: self.goal_limit,
            mode: self.mode,
            bots: self.bots,
            seed: self.seed,
            tuning: change(self.tuning),
            first_kick_off: self.first_kick_off,
            line_up: self.line_up,
            trial: self.trial,
        }
    }
}

impl StoredSetup<Option<Tuning>> {
    /// Undoes [`StoredSetup::without_standard_tuning`].
    pub(in crate::replay) fn with_tuning(self, rules: Rules) -> StoredSetup {
        self.map_tuning(|tuning| tuning.unwrap_or_else(|| Tuning::standard(rules)))
    }
}

impl StoredSetup {
    /// The shorter form that a link has.
    pub(in crate::replay) fn without_standard_tuning(
        self,
        rules: Rules,
    ) -> StoredSetup<Option<Tuning>> {
        self.map_tuning(|tuning| Some(tuning).filter(|it| *it != Tuning::standard(rules)))
    }

    /// Everything in `setup` but its rules, which are in the file's header.
    pub(in crate::replay) fn new(setup: &Setup) -> Self {
        // Every option is named, so that a new one does not compile until it is stored.
        let Options {
            size,
            seconds,
            overtime_seconds,
            goal_limit,
            mode,
            bots,
        } = setup.options;
        let entry = |seat| {
            let (team, character) = (setup.team(seat), setup.character(seat));
            (team.into(), setup.place(seat), character.into())
        };
        Self {
            size,
            seconds,
            overtime_seconds,
            goal_limit,
            mode: mode.into(),
            bots: bots.into(),
            seed: setup.seed,
            tuning: setup.tuning.clone(),
            first_kick_off: setup.first_kick_off().into(),
            line_up: Seat::ALL.map(entry),
            trial: setup.trial().cloned().map(StoredTrack),
        }
    }

    /// The setup to play under `rules`, unless it is not a valid one.
    pub(in crate::replay) fn into_setup(self, rules: Rules) -> Result<Setup, SetupError> {
        let options = Options {
            size: self.size,
            seconds: self.seconds,
            overtime_seconds: self.overtime_seconds,
            goal_limit: self.goal_limit,
            mode: self.mode.into(),
            bots: self.bots.into(),
        };
        let mut setup = match self.trial {
            Some(trial) => Setup::for_trial_under(rules, trial.0),
            None => Setup::under(rules, options, self.seed)?,
        };
        (setup.options, setup.seed, setup.tuning) = (options, self.seed, self.tuning);
        setup.set_first_kick_off(self.first_kick_off.into());
        for (seat, (team, place, character)) in Seat::ALL.into_iter().zip(self.line_up) {
            setup.set_place(seat, team.into(), place);
            setup.set_character(seat, character.into());
        }
        setup.validate().map(|()| setup)
    }
}
