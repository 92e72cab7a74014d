//! A tiny game with a bug that shows late: a ship's third boost uses a count that no rollback restores.
//!
//! Run it to see the bug named and its run shrunk. With `--cost`, it times a passing test instead.

use std::error::Error;
use std::time::{Duration, Instant};

use ggrs::{GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};
use ggrs_synctest::{Failure, Run, SyncTest};
use serde::Serialize;

const BOOST: u8 = 7;
const CHECK_DISTANCE: usize = 7;

struct Config;

impl ggrs::Config for Config {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = State;
    type Address = ();
}

#[derive(Clone, Default, Serialize)]
struct Ship {
    position: f32,
    speed: f32,
    boosts: u32,
}

#[derive(Clone, Serialize)]
struct State {
    ships: Vec<Ship>,
}

struct Game {
    state: State,
    /// The bug: this belongs in the state.
    bonus: f32,
    has_checksum: bool,
}

impl Game {
    fn new(ships: usize) -> Self {
        let ships = vec![Ship::default(); ships];
        Self {
            state: State { ships },
            bonus: 0.0,
            has_checksum: false,
        }
    }

    fn advance(&mut self, inputs: impl Iterator<Item = u8> + Clone) {
        for (ship, input) in self.state.ships.iter_mut().zip(inputs.cycle()) {
            ship.boosts += u32::from(input == BOOST);
            if input == BOOST && ship.boosts >= 3 {
                self.bonus += 0.5;
                ship.speed += self.bonus;
            }
            ship.speed = 0.9 * ship.speed + f32::from(input % 2);
            ship.position += ship.speed;
        }
    }

    fn checksum(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_64(
            &postcard::to_stdvec(&self.state).expect("it has a known length"),
        )
        .into()
    }

    fn handle(&mut self, requests: Vec<GgrsRequest<Config>>) {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(
                        frame,
                        Some(self.state.clone()),
                        self.has_checksum.then(|| self.checksum()),
                    );
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.state = cell.load().expect("it was saved")
                }
                GgrsRequest::AdvanceFrame { inputs } => self.advance(inputs.iter().map(|it| it.0)),
            }
        }
    }
}

/// Two players who fidget, the second of whom boosts every so many frames.
fn session(frames: usize, boost_every: usize) -> Run<u8> {
    let inputs = |frame: usize| {
        let second = if frame.is_multiple_of(boost_every) {
            BOOST
        } else {
            (frame / 9 % 4) as u8
        };
        vec![(frame / 5 % 3) as u8, second]
    };
    Run {
        check_distance: CHECK_DISTANCE,
        frames: (1..=frames).map(inputs).collect(),
    }
}

fn play(run: &Run<u8>) -> Option<Failure<u8>> {
    let mut game = Game::new(2);
    SyncTest::play(run, |requests| game.handle(requests)).expect("ggrs takes the run")
}

fn play_plainly(run: &Run<u8>, game: &mut Game) -> Result<(), GgrsError> {
    let builder = SessionBuilder::new().with_check_distance(run.check_distance);
    let mut session = builder.start_synctest_session()?;
    for inputs in &run.frames {
        (inputs.iter().enumerate())
            .try_for_each(|(player, &it)| session.add_local_input(player, it))?;
        game.handle(session.advance_frame()?);
    }
    Ok(())
}

/// Times ggrs's own test with a checksum, and this one without and with, by turns.
fn show_cost() -> Result<(), GgrsError> {
    for ships in [2, 50, 5000] {
        let (run, mut least) = (
            session(200_000 / (ships + 50), usize::MAX),
            [Duration::MAX; 3],
        );
        for turn in (0..3).cycle().take(45) {
            let mut game = Game {
                has_checksum: turn != 1,
                ..Game::new(ships)
            };
            let start = Instant::now();
            match turn {
                0 => play_plainly(&run, &mut game)?,
                _ => assert!(SyncTest::play(&run, |requests| game.handle(requests))?.is_none()),
            }
            least[turn] = least[turn].min(start.elapsed());
        }
        let [alone, both] = [least[1], least[2]].map(|it| it.div_duration_f64(least[0]));
        println!(
            "{ships} ships: {alone:.2} times a plain test, or {both:.2} with the checksum kept as well"
        );
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::args().any(|it| it == "--cost") {
        return Ok(show_cost()?);
    }
    let failure = play(&session(10_000, 3000)).ok_or("the bug was not found")?;
    let short = failure.shrink(play).ok_or("the bug did not show again")?;
    println!(
        "{failure}\nIts {} frames shrink to {:?}",
        failure.run.frames.len(),
        short.frames
    );
    Ok(())
}

#[test]
fn the_bug_is_named_where_ggrs_has_only_a_frame_and_shrinks_to_three_boosts() {
    let run = session(10_000, 3000);
    let failure = play(&run).unwrap();
    assert_eq!(
        (failure.mismatch.frame, &*failure.mismatch.fields[1].field),
        (8999, "ships[1].speed")
    );
    let mut game = Game {
        has_checksum: true,
        ..Game::new(2)
    };
    assert!(play_plainly(&run, &mut game).is_err());
    let short = failure.shrink(play).unwrap();
    let boosts = short.frames.iter().filter(|it| it[1] == BOOST).count();
    assert!(
        boosts == 3 && short.frames.len() <= CHECK_DISTANCE + 2,
        "{short:?}"
    );
}
