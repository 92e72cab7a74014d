//! Tuning a level's numbers by self-play.
//!
//! Each pair of trials nudges every number at once, one way for one team and the opposite way for
//! the other. The numbers then move toward whichever scored more. This is known as SPSA.

use dragback::bot::{Bots, Style};
use dragback::sim::{Fx, Level, Options, Row, Setup, State, step};
use fastrand::Rng;
use rayon::prelude::*;

use crate::search::WinningTricks;
use crate::series::Format;

/// How far a number is nudged, as a share of its range.
const NUDGE: f64 = 0.12;
/// How far a goal of difference moves a number, as a share of the nudge.
const STEP: f64 = 0.007;
/// The matches between one move and the next.
const BATCH: u64 = 100;
/// A larger lead counts for no more, or one format in which a rout is possible would decide all.
const ROUT: f64 = 4.0;
const SECONDS: u16 = 60;

/// Each number, as a share of its range.
type Shares = Vec<f64>;

/// Tunes `level` over `matches` short matches of these formats, and prints the numbers.
pub fn run(
    level: Level,
    against: Option<Level>,
    formats: &[Format],
    matches: u64,
    first_seed: u64,
) {
    let ranges = || {
        Style::RANGES
            .iter()
            .map(|(_, range)| [range.start(), range.end()].map(float))
    };
    let size = formats[0].size;
    let start = Style::of(level, size).numbers().iter().zip(ranges());
    let mut shares =
        Shares::from_iter(start.map(|(it, [low, high])| (float(it) - low) / (high - low)));
    let style = |shares: &mut dyn Iterator<Item = f64>| {
        let mut style = *Style::of(level, size);
        for ((number, [low, high]), share) in
            style.numbers_mut().iter_mut().zip(ranges()).zip(shares)
        {
            let value = low + (high - low) * share.clamp(0.0, 1.0);
            *number = Fx::ratio((value * 100.0).round() as i32, 100);
        }
        style
    };

    let mut tricks = WinningTricks::of(formats);
    let batches = matches.div_ceil(BATCH);
    // The result is the mean of the second half, which evens out the luck of single matches.
    let (mut sums, halfway) = (vec![0.0; shares.len()], batches / 2);
    for batch in 0..batches {
        let trial = |number| {
            let seed = first_seed + batch * BATCH + number;
            let mut random = Rng::with_seed(seed);
            let nudges = Shares::from_iter(
                shares
                    .iter()
                    .map(|_| if random.bool() { NUDGE } else { -NUDGE }),
            );
            let styles = [1.0, -1.0].map(|way| {
                style(
                    &mut shares
                        .iter()
                        .zip(&nudges)
                        .map(|(it, nudge)| it + way * nudge),
                )
            });
            let format = formats[number as usize % formats.len()];
            let [up, down] = styles.each_ref().map(|style| (level, style));
            let play = |home, away| goal_difference([home, away], format, seed);
            if let Some(level) = against {
                let opponent = (level, Style::of(level, size));
                return (nudges, play(up, opponent) - play(down, opponent), None);
            }
            // Self-play alone forgets how to answer a way of playing that neither team uses.
            if level == Level::Hard
                && random.u8(..3) > 0
                && let Some(trick) = tricks.pick(&mut random)
            {
                let [up, down] = styles.map(|it| tricks.lead(trick, &it, seed).clamp(-ROUT, ROUT));
                return (nudges, down - up, Some((trick, up.midpoint(down))));
            }
            (nudges, play(up, down), None)
        };
        let trials: Vec<_> = (0..BATCH).into_par_iter().map(trial).collect();
        for (nudges, difference, trick) in trials {
            if let Some((trick, lead)) = trick {
                tricks.note(trick, lead);
            }
            for (share, nudge) in shares.iter_mut().zip(nudges) {
                *share = (*share + STEP * nudge * difference).clamp(0.0, 1.0);
            }
        }
        if batch >= halfway {
            sums.iter_mut()
                .zip(&shares)
                .for_each(|(sum, share)| *sum += share);
        }
    }
    let mut means = sums.into_iter().map(|sum| sum / (batches - halfway) as f64);
    for ((name, _), number) in Style::RANGES.iter().zip(style(&mut means).numbers()) {
        println!("{name} = {number:.2}");
    }
}

fn float(number: &Fx) -> f64 {
    number.to_fixed().to_num()
}

/// Home's goals less Away's, up to [`ROUT`].
fn goal_difference(teams: [(Level, &Style); 2], format: Format, seed: u64) -> f64 {
    let options = Options {
        seconds: SECONDS,
        overtime_seconds: Some(0),
        ..format.options()
    };
    let setup = Setup::new(options, seed).expect("every format has valid options");
    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    while !state.is_over() {
        let mut row = Row::BOTS;
        bots.fill_styled(teams, &state, &setup, &mut row);
        step(&mut state, &setup, &row);
    }
    (f64::from(state.score[0]) - f64::from(state.score[1])).clamp(-ROUT, ROUT)
}
