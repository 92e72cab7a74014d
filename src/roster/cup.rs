//! The cup: five matches, each against a stronger team of bots.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Kit;
use crate::sim::Character::{Bruiser, Defender, Playmaker, Winger};
use crate::sim::{Character, Level, Mode, Options};

/// One match of the cup. A career stores these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each is its name")]
pub enum Round {
    #[default]
    First,
    Second,
    QuarterFinal,
    SemiFinal,
    Final,
}

/// A team of bots. They play Away.
#[derive(Clone, Copy, Debug)]
pub struct Rivals {
    /// What they are called.
    pub name: &'static str,
    /// How they play, in a few words.
    pub style: &'static str,
    /// How well.
    pub level: Level,
    /// Their characters, by place in the formation.
    pub characters: [Character; 5],
    /// What they wear.
    pub kit: Kit,
}

impl Round {
    /// Every one, in order.
    pub const ALL: [Self; 5] = [
        Self::First,
        Self::Second,
        Self::QuarterFinal,
        Self::SemiFinal,
        Self::Final,
    ];

    /// The round after this one.
    pub fn next(self) -> Option<Self> {
        Self::ALL.into_iter().find(|&it| it > self)
    }

    /// Who it is against.
    pub fn rivals(self) -> Rivals {
        let mixed = [Playmaker, Bruiser, Winger, Defender, Winger];
        let (name, style, level, characters, kit) = match self {
            Self::First => (
                "Gulls",
                "All pace, and easy to knock over",
                Level::Easy,
                [Winger; 5],
                Kit::Navy,
            ),
            Self::Second => (
                "Brickies",
                "Slow, strong and rough",
                Level::Easy,
                [Bruiser; 5],
                Kit::Claret,
            ),
            Self::QuarterFinal => (
                "Limpets",
                "Walls in front of every shot",
                Level::Normal,
                [Defender; 5],
                Kit::Black,
            ),
            Self::SemiFinal => (
                "Magnets",
                "First to every loose ball",
                Level::Hard,
                [Playmaker; 5],
                Kit::Claret,
            ),
            Self::Final => (
                "Royals",
                "No weakness, and a move ahead",
                Level::Expert,
                mixed,
                Kit::Navy,
            ),
        };
        Rivals {
            name,
            style,
            level,
            characters,
            kit,
        }
    }

    /// `options`, with those that the cup decides: Brawl, the rivals' level, and no draw.
    pub fn options(self, options: Options) -> Options {
        Options {
            mode: Mode::Brawl,
            bots: self.rivals().level,
            overtime_seconds: None,
            ..options
        }
    }
}

impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::First => "first round",
            Self::Second => "second round",
            Self::QuarterFinal => "quarter-final",
            Self::SemiFinal => "semi-final",
            Self::Final => "final",
        })
    }
}
