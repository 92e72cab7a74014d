//! Short matches and runs of every sort, one for each seed.

use dragback::bot::{Bots, Strategy};
use dragback::replay::{Note, Replay};
use dragback::sim::{
    Character, Input, Level, Mode, Options, Row, Setup, State, TICKS_PER_SECOND, Ticks, Trial, step,
};
use dragback::trial::Ghost;
use fastrand::Rng;

/// The first seeds are runs: two for each trial.
const RUNS: u64 = 2 * Trial::ALL.len() as u64;

/// The candidate for `seed`, and a name for it.
pub fn make(seed: u64) -> anyhow::Result<(String, Replay)> {
    let mut random = Rng::with_seed(seed);
    if seed >= RUNS {
        return any_match(seed, &mut random);
    }
    let trial = Trial::ALL[seed as usize / 2];
    let ghost = Ghost::author(trial)?.replay().clone();
    Ok(if seed.is_multiple_of(2) {
        (format!("run-{trial}"), ghost)
    } else {
        (format!("run-{trial}-fumbled"), fumble(&ghost, &mut random))
    })
}

fn any_match(seed: u64, random: &mut Rng) -> anyhow::Result<(String, Replay)> {
    let options = Options {
        size: random.u8(1..=5),
        seconds: 45,
        overtime_seconds: Some(pick(random, [0, 45])),
        goal_limit: pick(random, [None, None, Some(2)]),
        mode: pick(random, Mode::ALL),
        bots: pick(random, Level::ALL),
    };
    let mut setup = Setup::new(options, seed)?;
    for seat in setup.seats() {
        setup.set_character(seat, pick(random, Character::ALL));
    }
    if random.u8(..8) == 0 {
        setup.tuning.run_mps = setup.tuning.sprint_mps;
        setup.tuning.wall_bounce = setup.tuning.grass_bounce;
        setup.tuning.kick_windup_ticks = Ticks(2);
    }
    let strategies = [(); 2].map(|()| pick(random, Strategy::NAMED).1);
    let (mut bots, mut hands) = (Bots::default(), Row::BOTS);
    let replay = record(&setup, |state| {
        // Now and then someone grabs a bot's controls, and does what no bot would.
        for hand in &mut hands.0 {
            if random.u8(..if hand.is_bot() { 240 } else { 20 }) == 0 {
                *hand = [Input::BOT, any_input(random)][random.usize(..2)];
            }
        }
        let mut row = Row::default();
        setup.seats().for_each(|seat| row[seat] = hands[seat]);
        bots.fill_with(strategies, state, &setup, &mut row);
        row
    });
    let Options { mode, size, .. } = options;
    Ok((format!("{mode}-{size}v{size}-{seed}"), replay))
}

/// Follows the ghost halfway, mashes for two minutes, and then stands until the time is up.
fn fumble(ghost: &Replay, random: &mut Rng) -> Replay {
    let (half, mut row) = (ghost.end().0 / 2, Row::default());
    record(ghost.setup(), |state| {
        if state.tick.0 < half {
            row = ghost.rows()[state.tick.0 as usize];
        } else if state.tick.0 > half + 120 * TICKS_PER_SECOND {
            row = Row::default();
        } else if random.u8(..15) == 0 {
            row[Trial::RUNNER] = any_input(random);
        }
        row
    })
}

fn record(setup: &Setup, mut press: impl FnMut(&State) -> Row) -> Replay {
    let (mut state, mut replay) = (State::new(setup), Replay::new(setup.clone()));
    replay.note(Note::ToolAssisted);
    while !state.is_over() {
        let row = press(&state);
        step(&mut state, setup, &row);
        replay.push(row, &state);
    }
    replay
}

fn any_input(random: &mut Rng) -> Input {
    Input::from_bits(random.u16(..) & !Input::BOT.bits())
}

fn pick<T: Copy, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    choices[random.usize(..N)]
}
