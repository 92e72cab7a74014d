//! Telling a copy of a run from another person's run of the same course.
//!
//! Two people take much the same line, but do not hold each direction for the same number of ticks,
//! many times in a row. A copy does, even once it has been renamed, trimmed or touched up.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Ghost;
use crate::replay::Replay;
use crate::sim::{Button, Input, Trial};

/// A shorter hold is a slip, or was put in to hide a copy, and counts as part of the one before.
const SLIP_TICKS: usize = 3;
/// A phrase is this many holds in a row.
const PHRASE_HOLDS: usize = 4;
/// A near copy shares this many phrases with another run, and this percentage of the shorter one's.
const LEAST_SHARED: usize = 4;
const SHARED_PERCENT: usize = 50;

/// The timing of a run's inputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// A hash of every hold.
    whole: u64,
    /// A hash of each phrase, in ascending order.
    phrases: Vec<u64>,
}

/// What counts of an input: the nearest of eight directions, and the kicks. The rest can often be
/// changed with no effect on the run.
fn gist(input: Input) -> u32 {
    let eighth = input.direction().map_or(8, |it| (it.index() + 2) / 4 % 8);
    let kicks = [Button::Pass, Button::Shoot].map(|it| u32::from(input.holds(it)));
    u32::from(eighth) << 2 | kicks[0] << 1 | kicks[1]
}

impl Fingerprint {
    /// The fingerprint of the runner's inputs.
    pub fn of(run: &Replay) -> Self {
        let gists = Vec::from_iter(run.rows().iter().map(|row| gist(row[Trial::RUNNER])));
        let idle = gist(Input::default());
        let mut holds = Vec::<[u32; 2]>::new();
        for hold in gists.chunk_by(u32::eq).skip_while(|hold| hold[0] == idle) {
            match holds.last_mut() {
                Some([last, ticks]) if *last == hold[0] || hold.len() < SLIP_TICKS => {
                    *ticks += hold.len() as u32;
                }
                _ => holds.push([hold[0], hold.len() as u32]),
            }
        }
        let hash = |holds: &[[u32; 2]]| xxh3_64(bytemuck::cast_slice(holds));
        let mut phrases = Vec::from_iter(holds.windows(PHRASE_HOLDS).map(hash));
        phrases.sort_unstable();
        phrases.dedup();
        Self {
            whole: hash(&holds),
            phrases,
        }
    }

    /// A few numbers to file it under. A near copy all but certainly has one of the same.
    pub fn index_keys(&self) -> impl Iterator<Item = u64> {
        self.phrases.iter().copied().take(8).chain([self.whole])
    }

    /// Whether one of the two runs is a copy, or a near copy, of all or part of the other.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_shared = |phrase: &&u64| other.phrases.binary_search(phrase).is_ok();
        let shared = self.phrases.iter().filter(is_shared).count();
        let shorter = self.phrases.len().min(other.phrases.len());
        self.whole == other.whole || shared >= LEAST_SHARED.max(shorter * SHARED_PERCENT / 100)
    }

    /// Whether it is like one of the ghosts that come with the game.
    pub fn is_like_an_authors(&self) -> bool {
        static AUTHORS: LazyLock<Vec<Fingerprint>> = LazyLock::new(|| {
            let ghosts = Trial::ALL.into_iter().flat_map(Ghost::author);
            ghosts.map(|it| Fingerprint::of(it.replay())).collect()
        });
        AUTHORS.iter().any(|author| self.is_like(author))
    }
}
