//! An adversary: a search for the tricks that nobody has thought of yet.
//!
//! It keeps a pool of policies. Each round it tries changed copies of the best, and tries the best
//! again, because one lucky result proves little. The winner is then measured on other seeds.

mod breed;
mod game;
mod hands;
mod objective;
mod policy;

use dragback::bot::Style;
use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::series::Format;
use crate::table::Table;
use breed::Breeder;
pub use objective::Objective;
use policy::Policy;

/// How many policies are kept, tried again in each round, and made in each round.
const POOL: usize = 24;
const RETRIED: usize = 4;
const BRED: usize = 12;
/// The search draws its seeds from here up, and the table's seeds are all below.
const SEARCH_SEEDS: u64 = 1 << 40;

/// A trick that once beat its target. Each search starts from these, and a test plays them all.
#[derive(Serialize, Deserialize)]
struct Find {
    objective: Objective,
    format: Format,
    policy: Policy,
}

fn finds() -> impl Iterator<Item = Find> {
    let lines = include_str!("found.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).expect("each line is as the search printed it"))
}

/// The tricks that have ever won matches, each in each format, and how well it has paid of late.
pub struct WinningTricks(Vec<Threat>);

struct Threat {
    policy: Policy,
    format: Format,
    /// Its lead at the end of a short match, as a moving average.
    lead: f64,
}

impl WinningTricks {
    pub fn of(formats: &[Format]) -> Self {
        let threats = formats.iter().flat_map(|&format| {
            finds()
                .filter(|it| it.objective == Objective::Win)
                .filter(move |it| (it.format.size == 1) == (format.size == 1))
                .map(move |Find { policy, .. }| Threat {
                    policy,
                    format,
                    lead: 0.0,
                })
        });
        Self(threats.collect())
    }

    /// The number of one of them. There is most to learn from those that pay best.
    pub fn pick(&self, random: &mut Rng) -> Option<usize> {
        let luck = self.0.iter().map(|it| it.lead + random.f64());
        let best = luck.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(number, _)| number)
    }

    /// The goals by which a trick wins a short match, when all else is played by hard bots of `style`.
    pub fn lead(&self, number: usize, style: &Style, seed: u64) -> f64 {
        let Threat { policy, format, .. } = &self.0[number];
        let start = Objective::Win.search_start(*format, seed);
        Objective::Win.fitness(policy, &start.with_style(style))
    }

    pub fn note(&mut self, number: usize, lead: f64) {
        let average = &mut self.0[number].lead;
        *average += (lead - *average) / 50.0;
    }
}

/// A policy, and how it has done so far.
struct Candidate {
    policy: Policy,
    total: f64,
    tries: u64,
}

/// How much work a search of one objective does.
struct Effort {
    rounds: u64,
    /// The seeds that a policy is tried on at a time.
    tries: u64,
    /// The seeds that the winner is measured on, for each of `--matches`.
    measures: u64,
}

impl Effort {
    fn of(objective: Objective) -> Self {
        let (rounds, tries, measures) = match objective {
            Objective::KickOff => (300, 8, 5),
            Objective::Throw => (80, 6, 2),
            Objective::Stall => (60, 6, 1),
            Objective::Win => (30, 10, 5),
            Objective::OwnGoals => (12, 3, 1),
        };
        Self {
            rounds,
            tries,
            measures,
        }
    }
}

/// Searches every format for the best way to `objective`, and adds a row for each. A trick that
/// beats its target is printed on standard error, as a line for `found.jsonl`.
pub fn run(
    objective: Objective,
    formats: &[Format],
    scale: f64,
    (seed, matches): (u64, u64),
    table: &mut Table,
) {
    let (effort, (what, unit, target)) = (Effort::of(objective), objective.row());
    let rounds = (effort.rounds as f64 * scale).ceil() as u64;
    let matches = matches * effort.measures;
    for &format in formats {
        let policy = search(objective, format, rounds, effort.tries, seed);
        let value = objective.measure(&policy, format, seed..seed + matches);
        table.row(&format!("{what}, {format}"), matches, value, unit, target);
        if !target.is_met_by(value) {
            let find = Find {
                objective,
                format,
                policy,
            };
            eprintln!("{}", serde_json::json!(find));
        }
    }
}

fn search(objective: Objective, format: Format, rounds: u64, tries: u64, seed: u64) -> Policy {
    let mut breeder = Breeder {
        random: Rng::with_seed(seed + u64::from(format.size)),
        is_blind: objective.is_blind(),
    };
    let untried = |policy| Candidate {
        policy,
        total: 0.0,
        tries: 0,
    };
    let known =
        finds().filter(|it| it.objective == objective && it.format.size.abs_diff(format.size) <= 1);
    let mut pool = Vec::from_iter(known.map(|it| untried(it.policy)));
    // The last rounds breed nothing, and only tell the best few apart.
    for round in 0..rounds + rounds.div_ceil(3).max(4) {
        let ranked = pool.iter().take_while(|it| it.tries > 0).count();
        for _ in 0..if round < rounds { BRED } else { 0 } {
            // Most ideas are new at first, and most are refinements by the end.
            let is_new = ranked == 0 || breeder.random.u64(..rounds * 5 / 4) > round + rounds / 8;
            let rank = breeder
                .random
                .usize(..=ranked)
                .min(breeder.random.usize(..ranked.max(1)));
            let policy = if is_new {
                breeder.invent()
            } else {
                breeder.vary(&pool[rank / 2].policy)
            };
            pool.push(untried(policy));
        }
        let first = breeder.random.u64(SEARCH_SEEDS..2 * SEARCH_SEEDS);
        let seeds = (first..first + tries).into_par_iter();
        let starts: Vec<_> = seeds
            .map(|seed| objective.search_start(format, seed))
            .collect();
        let ranked = pool.par_iter_mut().with_max_len(1).enumerate();
        ranked
            .filter(|(rank, it)| *rank < RETRIED || it.tries == 0)
            .for_each(|(_, it)| {
                it.total += starts
                    .iter()
                    .map(|start| objective.fitness(&it.policy, start))
                    .sum::<f64>();
                it.tries += tries;
            });
        // Each is taken to have had one poor try too, so a long record outranks a lucky start.
        let poor = if objective == Objective::Win {
            -0.3
        } else {
            0.0
        } * tries as f64;
        let merit = |it: &Candidate| (it.total + poor) / (it.tries + tries) as f64;
        pool.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        pool.truncate(POOL);
    }
    pool.swap_remove(0).policy
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tools/balance search` measures these properly. A few seeds catch one that pays again.
    #[test]
    fn no_trick_that_was_ever_found_pays_today() {
        for Find {
            objective,
            format,
            policy,
        } in finds()
        {
            let (seeds, most) = match objective {
                Objective::KickOff | Objective::Throw => (100, 16.0),
                Objective::Stall => (15, 15.0),
                Objective::Win => (30, 70.0),
                Objective::OwnGoals => (6, 2.0),
            };
            let value = objective.measure(&policy, format, 0..seeds);
            assert!(
                value <= most,
                "{value} for {objective:?} in {format}: {policy:?}"
            );
        }
    }
}
