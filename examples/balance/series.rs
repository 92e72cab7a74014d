//! Playing many seeded matches and adding them up.

use std::fmt;

use dragback::bot::{Strategy, play_out};
use dragback::replay::Stats;
use dragback::sim::{
    Character, EventKind, Fx, Level, Mode, Options, Phase, Setup, TICKS_PER_SECOND, Team,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub const NORMAL: Strategy = Strategy::Level(Level::Normal);

/// A team size and a mode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Format {
    pub size: u8,
    pub mode: Mode,
}

impl Format {
    pub const ALL: [Self; 10] = {
        let (mut all, mut index) = (
            [Self {
                size: 1,
                mode: Mode::Brawl,
            }; 10],
            0,
        );
        while index < all.len() {
            all[index] = Self {
                size: 1 + index as u8 % 5,
                mode: Mode::ALL[index / 5],
            };
            index += 1;
        }
        all
    };

    pub fn options(self) -> Options {
        Options {
            size: self.size,
            mode: self.mode,
            ..Options::default()
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{0}v{0} {1}", self.size, self.mode)
    }
}

/// A challenger against an opponent.
#[derive(Clone, Copy)]
pub struct Fixture {
    pub options: Options,
    pub challenger: Strategy,
    pub opponent: Strategy,
    /// Whom the whole challenging team plays as, in place of the default mix.
    pub character: Option<Character>,
}

/// What came of a fixture.
#[derive(Default)]
pub struct Series {
    pub matches: u64,
    pub challenger_wins: u64,
    pub home_wins: u64,
    /// Goals by whoever leads the challenger's attack, and the matches in which there was one.
    pub leader_goals: u64,
    pub leader_scored_in: u64,
    pub fouls: u64,
    pub stats: Stats,
    pub longest_still_seconds: f64,
    pub golden_goal_seconds: Vec<f64>,
}

impl Fixture {
    pub fn between(challenger: Strategy, opponent: Strategy) -> Self {
        Self {
            options: Options::default(),
            challenger,
            opponent,
            character: None,
        }
    }

    /// Plays a match for each seed, on all cores. The challenger is at home for the even ones.
    pub fn play(self, seeds: std::ops::Range<u64>) -> Series {
        seeds
            .into_par_iter()
            .map(|seed| self.play_one(seed))
            .reduce(Series::default, Series::plus)
    }

    fn play_one(self, seed: u64) -> Series {
        let side = Team::ALL[(seed % 2) as usize];
        let mut setup = Setup::new(self.options, seed).expect("every fixture has valid options");
        let seats: Vec<_> = setup.seats_of(side).collect();
        if let Some(character) = self.character {
            seats
                .iter()
                .for_each(|&seat| setup.set_character(seat, character));
        }

        let strategies = Team::ALL.map(|team| {
            if team == side {
                self.challenger
            } else {
                self.opponent
            }
        });
        let (mut stats, mut still, mut longest_still, mut fouls) = (Stats::default(), 0, 0, 0);
        let end = play_out(&setup, strategies, |_, state, events| {
            stats.record(&setup, state, events);
            fouls += events
                .iter()
                .filter(|it| it.kind() == EventKind::Foul)
                .count() as u64;
            let is_loose = state.phase() == Phase::Play && state.carrier().is_none();
            let is_still = is_loose && state.ball.velocity.shorter_than(Fx::ratio(1, 10));
            still = if is_still { still + 1 } else { 0 };
            longest_still = longest_still.max(still);
        });

        let seconds = |ticks: u32| f64::from(ticks) / f64::from(TICKS_PER_SECOND);
        let leader_goals = stats.of(seats[0].into()).goals;
        Series {
            matches: 1,
            challenger_wins: u64::from(end.leader() == Some(side)),
            home_wins: u64::from(end.leader() == Some(Team::Home)),
            leader_goals,
            leader_scored_in: leader_goals.min(1),
            fouls,
            stats,
            longest_still_seconds: seconds(longest_still),
            golden_goal_seconds: Vec::from_iter(
                end.is_golden_goal()
                    .then(|| seconds(end.clock_ticks(&setup))),
            ),
        }
    }
}

impl Series {
    fn plus(mut self, other: Self) -> Self {
        self.matches += other.matches;
        self.challenger_wins += other.challenger_wins;
        self.home_wins += other.home_wins;
        self.leader_goals += other.leader_goals;
        self.leader_scored_in += other.leader_scored_in;
        self.fouls += other.fouls;
        self.stats += &other.stats;
        self.longest_still_seconds = self.longest_still_seconds.max(other.longest_still_seconds);
        self.golden_goal_seconds.extend(other.golden_goal_seconds);
        self
    }

    pub fn goals(&self) -> u64 {
        self.stats.goal_styles().values().sum()
    }

    pub fn per_match(&self, count: u64) -> f64 {
        count as f64 / self.matches as f64
    }

    pub fn win_percent(&self) -> f64 {
        percent(self.challenger_wins, self.matches)
    }
}

pub fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole as f64
}
