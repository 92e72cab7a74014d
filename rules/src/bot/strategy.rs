//! The ways in which a whole team can be played, for matches between bots.

use std::fmt;
use std::str::FromStr;

use super::scripted::novice;
use super::{Bots, Difficulty, InputPlan, Trick, View, think};
use crate::sim::{Events, Input, Level, Row, Setup, State, step};

/// How a team plays: at one of the levels, or by a script that is used to measure balance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// The game's own bots.
    Level(Level),
    /// Normal bots that never pass.
    Dribbler,
    /// Everyone chases the ball and mashes the buttons.
    Masher,
    /// One slow player on a keyboard who knows only the basics, among the room's bots.
    Newcomer,
    /// Hard bots that try a cheap trick whenever they can.
    Trick(Trick),
}

/// The text named no [`Strategy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of: {}", Strategy::NAMED.map(|(name, _)| name).join(", "))]
pub struct UnknownStrategy;

impl Strategy {
    /// The strategies that can be asked for by name.
    pub const NAMED: [(&str, Self); 13] = [
        ("easy", Self::Level(Level::Easy)),
        ("normal", Self::Level(Level::Normal)),
        ("hard", Self::Level(Level::Hard)),
        ("expert", Self::Level(Level::Expert)),
        ("dribbler", Self::Dribbler),
        ("masher", Self::Masher),
        ("newcomer", Self::Newcomer),
        ("kick-off-shot", Self::Trick(Trick::KickOffShot)),
        ("fixed-shot", Self::Trick(Trick::FIXED_SHOT)),
        ("corner-hider", Self::Trick(Trick::HideInCorner)),
        ("dragback-chain", Self::Trick(Trick::ChainDragbacks)),
        ("keeper-stander", Self::Trick(Trick::StandOnKeeper)),
        ("respawn-camper", Self::Trick(Trick::CampRespawn)),
    ];

    pub(super) fn difficulty(self, setup: &Setup) -> Difficulty<'static> {
        match self {
            Self::Level(level) => Difficulty::of(level, setup),
            Self::Dribbler => Difficulty {
                passes: false,
                ..Difficulty::of(Level::Normal, setup)
            },
            Self::Masher => Difficulty::of(Level::Normal, setup),
            Self::Newcomer => Difficulty::of(setup.options.bots, setup),
            Self::Trick(Trick::FixedShot { .. }) => Difficulty {
                shoots: false,
                ..Difficulty::of(Level::Hard, setup)
            },
            Self::Trick(_) => Difficulty::of(Level::Hard, setup),
        }
    }

    /// The row with the scripted newcomer's bot bit cleared, so that other bots treat it as a
    /// person.
    pub(super) fn as_seen(strategies: [Self; 2], setup: &Setup, mut row: Row) -> Row {
        for seat in setup.seats().filter(|&seat| setup.place(seat) == 0) {
            if strategies[setup.team(seat).index()] == Self::Newcomer {
                row[seat] = Input::default();
            }
        }
        row
    }

    pub(super) fn think(self, view: &View) -> InputPlan {
        match self {
            Self::Masher => novice::mash(view),
            Self::Newcomer if view.is_human(view.seat) => novice::newcomer(view),
            Self::Trick(trick) => trick.plan(view).unwrap_or_else(|| think(view)),
            Self::Level(_) | Self::Dribbler | Self::Newcomer => think(view),
        }
    }
}

impl FromStr for Strategy {
    type Err = UnknownStrategy;

    fn from_str(text: &str) -> Result<Self, UnknownStrategy> {
        let named = Self::NAMED
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        named.map(|(_, strategy)| strategy).ok_or(UnknownStrategy)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMED
            .into_iter()
            .find(|(_, strategy)| strategy == self)
        {
            Some((name, _)) => formatter.pad(name),
            None => write!(formatter, "{self:?}"),
        }
    }
}

/// Plays a whole match between Home's and Away's strategies, and returns its final state.
///
/// `watch` is given each row, with the state and the events that it led to.
pub fn play_out(
    setup: &Setup,
    strategies: [Strategy; 2],
    mut watch: impl FnMut(&Row, &State, &Events),
) -> State {
    let (mut state, mut bots) = (State::new(setup), Bots::default());
    while !state.is_over() {
        let mut row = Row::BOTS;
        bots.fill_with(strategies, &state, setup, &mut row);
        let events = step(&mut state, setup, &row);
        watch(&row, &state, &events);
    }
    state
}
