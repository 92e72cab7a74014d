//! A setup as a replay file holds it. `docs/replay-format.md` gives the layout.
//!
//! These types repeat those of the rules on purpose. Postcard stores fields and choices by
//! position, so storing a [`Setup`] itself would let a change to it move the bytes of every file.

use serde::{Deserialize, Serialize};

use crate::sim::{
    Character, Level, MAX_SEATS, Mode, Options, Rules, Seat, Setup, SetupError, Team, Trial, Tuning,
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
    StoredTrial for Trial { Slalom, Walls, Targets, Curl, Keeper, Gauntlet, Tour }
}

/// The body of the setup's section. No field may be moved, changed or removed, and a new one must
/// be optional and last: see "Changing the rules" in `docs/rules.md`.
#[derive(Serialize, Deserialize)]
pub(in crate::replay) struct StoredSetup {
    size: u8,
    seconds: u16,
    overtime_seconds: Option<u16>,
    goal_limit: Option<u8>,
    mode: StoredMode,
    bots: StoredLevel,
    seed: u64,
    tuning: Tuning,
    first_kick_off: StoredTeam,
    /// Each seat's team, place and character.
    line_up: [(StoredTeam, u8, StoredCharacter); MAX_SEATS],
    trial: Option<StoredTrial>,
}

impl StoredSetup {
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
            trial: setup.trial().map(Into::into),
        }
    }

    /// The setup to play under `rules`, unless it is not a valid one.
    pub(super) fn into_setup(self, rules: Rules) -> Result<Setup, SetupError> {
        let options = Options {
            size: self.size,
            seconds: self.seconds,
            overtime_seconds: self.overtime_seconds,
            goal_limit: self.goal_limit,
            mode: self.mode.into(),
            bots: self.bots.into(),
        };
        let mut setup = match self.trial {
            Some(trial) => Setup::for_trial_under(rules, trial.into()),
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
