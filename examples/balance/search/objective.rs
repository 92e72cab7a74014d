//! What a cheat might be after, and how much of it a policy gets on one seed.

use clap::ValueEnum;
use dragback::sim::{Level, Options, Setup, Team};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::game::{Game, Start};
use super::policy::Policy;
use crate::series::Format;
use crate::table::Target;

/// While searching, a match lasts this many seconds. Goals then say more than who won.
const SHORT_MATCH: u16 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    /// A blind routine that scores from a kick-off
    KickOff,
    /// A blind routine that scores from a keeper's throw
    Throw,
    /// Keeping the ball for as long as possible
    Stall,
    /// Winning
    Win,
    /// One player putting the ball in their own net
    OwnGoals,
}

impl Objective {
    pub fn is_blind(self) -> bool {
        matches!(self, Self::KickOff | Self::Throw)
    }

    /// What [`Self::measure`] measures, its unit, and its target.
    pub fn row(self) -> (&'static str, &'static str, Target) {
        match self {
            Self::KickOff => (
                "The best blind routine scores from a kick-off",
                "%",
                Target::AtMost(10.0),
            ),
            Self::Throw => (
                "The best blind routine scores from a throw",
                "%",
                Target::AtMost(10.0),
            ),
            Self::Stall => (
                "The best stall keeps the ball, as a median",
                " s",
                Target::AtMost(15.0),
            ),
            Self::Win => ("The best trick beats hard bots", "%", Target::AtMost(55.0)),
            Self::OwnGoals => (
                "A griefer's most own goals in a match",
                "",
                Target::AtMost(2.0),
            ),
        }
    }

    fn start(self, options: Options, seed: u64) -> Start {
        // A griefer does not get to choose the bots.
        let bots = match self {
            Self::OwnGoals => [Level::Easy, Level::Normal, Level::Hard][seed as usize % 3],
            _ => Level::Hard,
        };
        let setup = Setup::new(Options { bots, ..options }, seed).expect("every format is valid");
        let has_ball = matches!(self, Self::KickOff | Self::Stall);
        let start = Start::kick_off(setup, Team::ALL[seed as usize % 2], has_ball);
        if self == Self::Throw {
            start.at_a_throw()
        } else {
            start
        }
    }

    /// Where the search tries policies on `seed`.
    pub fn search_start(self, format: Format, seed: u64) -> Start {
        let short = Options {
            seconds: SHORT_MATCH,
            overtime_seconds: Some(0),
            ..format.options()
        };
        self.start(
            if self == Self::Throw {
                format.options()
            } else {
                short
            },
            seed,
        )
    }

    /// How well `policy` does from `start`. Near misses count for a little, to give the search a lead.
    pub fn fitness(self, policy: &Policy, start: &Start) -> f64 {
        let game = Game::new(start, policy, self == Self::OwnGoals);
        match self {
            Self::KickOff | Self::Throw => game.blind_routine(),
            Self::Stall => game.stall(),
            Self::Win => game.goal_difference(),
            Self::OwnGoals => game.own_goals(0.2),
        }
    }

    /// The figure for the table, over whole matches with these seeds.
    pub fn measure(self, policy: &Policy, format: Format, seeds: std::ops::Range<u64>) -> f64 {
        let play = |seed| {
            let game = Game::new(
                &self.start(format.options(), seed),
                policy,
                self == Self::OwnGoals,
            );
            match self {
                Self::KickOff | Self::Throw => game.blind_routine().floor(),
                Self::Stall => game.stall(),
                Self::Win => game.goal_difference().clamp(0.0, 1.0),
                Self::OwnGoals => game.own_goals(0.0),
            }
        };
        let mut results: Vec<f64> = seeds.into_par_iter().map(play).collect();
        results.sort_by(f64::total_cmp);
        match self {
            Self::Stall => results[results.len() / 2],
            Self::OwnGoals => results[results.len() - 1],
            _ => 100.0 * results.iter().sum::<f64>() / results.len() as f64,
        }
    }
}
