//! What a player has done over all their matches, and how far they are in the cup.
//!
//! It is kept apart from the replays, so deleting those changes nothing here.

mod file;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::roster::Round;
use crate::sim::{Character, Level};
pub use file::CareerError;

/// How many of the latest matches are listed.
const RECENT: usize = 10;

/// How a match ended for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is its name")]
pub enum Outcome {
    Won,
    Drawn,
    Lost,
}

/// One match that the player finished.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Appearance {
    /// How it ended.
    pub outcome: Outcome,
    /// Their side's goals, and the other's.
    pub score: [u8; 2],
    /// Whom they played as.
    pub character: Character,
    /// The level of the other side, if that was nothing but bots.
    pub bots: Option<Level>,
    /// The round of the cup that it was.
    pub round: Option<Round>,
    /// The goals that they scored.
    pub goals: u32,
    /// The goals that they set up.
    pub assists: u32,
    /// The slides with which they won the ball.
    pub tackles: u32,
}

/// Counts over some matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "each is what it counts")]
pub struct Totals {
    pub matches: u32,
    pub won: u32,
    pub drawn: u32,
    pub goals: u32,
    pub assists: u32,
    pub tackles: u32,
}

/// The player's run in the cup. A defeat is counted, and the round is played again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cup {
    /// The round to play next.
    pub round: Round,
    /// The defeats so far in this run.
    pub defeats: u32,
    /// How many times the final has been won.
    pub trophies: u32,
    /// The fewest defeats in a run that won it.
    pub fewest_defeats: Option<u32>,
}

/// The contents of `career.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Career {
    /// The wins since the last draw or defeat.
    pub streak: u32,
    /// The most there have been.
    pub best_streak: u32,
    /// The strongest side of bots that has been beaten.
    pub best_bots: Option<Level>,
    /// The cup.
    pub cup: Cup,
    /// Every match, by whom it was played as.
    pub characters: BTreeMap<Character, Totals>,
    /// The latest matches, the newest first.
    pub recent: Vec<Appearance>,
}

impl Totals {
    /// The matches that were neither won nor drawn.
    pub fn lost(self) -> u32 {
        self.matches
            .saturating_sub(self.won)
            .saturating_sub(self.drawn)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            matches: self.matches.saturating_add(other.matches),
            won: self.won.saturating_add(other.won),
            drawn: self.drawn.saturating_add(other.drawn),
            goals: self.goals.saturating_add(other.goals),
            assists: self.assists.saturating_add(other.assists),
            tackles: self.tackles.saturating_add(other.tackles),
        }
    }
}

impl Cup {
    /// Takes in a result of the round that was due.
    fn advance(&mut self, is_won: bool) {
        match (is_won, self.round.next()) {
            (false, _) => self.defeats = self.defeats.saturating_add(1),
            (true, Some(next)) => self.round = next,
            (true, None) => {
                *self = Self {
                    trophies: self.trophies.saturating_add(1),
                    fewest_defeats: self.fewest_defeats.into_iter().chain([self.defeats]).min(),
                    ..Self::default()
                }
            }
        }
    }
}

impl Career {
    /// The counts over every match.
    pub fn totals(&self) -> Totals {
        self.characters
            .values()
            .copied()
            .fold(Totals::default(), Totals::plus)
    }

    /// Counts a match. It moves the cup on only if it was the round that was due.
    pub fn add(&mut self, played: &Appearance) {
        let is_won = played.outcome == Outcome::Won;
        let totals = self.characters.entry(played.character).or_default();
        *totals = totals.plus(Totals {
            matches: 1,
            won: is_won.into(),
            drawn: (played.outcome == Outcome::Drawn).into(),
            goals: played.goals,
            assists: played.assists,
            tackles: played.tackles,
        });
        self.streak = if is_won {
            self.streak.saturating_add(1)
        } else {
            0
        };
        self.best_streak = self.best_streak.max(self.streak);
        if is_won {
            self.best_bots = self.best_bots.max(played.bots);
        }
        if played.round == Some(self.cup.round) {
            self.cup.advance(is_won);
        }
        self.recent.insert(0, played.clone());
        self.recent.truncate(RECENT);
    }
}
