//! Course files. One that parses must survive printing and parsing again, and be safe to run.

use dragback::replay::Replay;
use dragback::sim::{Course, Input, Row, Setup, State, Trial, step};
use dragback::trial::read_course;

pub fn run(input: &[u8]) {
    let Ok(course) = read_course(input).map_err(|error| error.to_string()) else {
        return;
    };
    assert_eq!(course.to_string().parse::<Course>(), Ok(course.clone()));
    let (checkpoint, setup) = (
        input.len() % course.checkpoints.len(),
        Setup::for_trial(course),
    );
    let replay = Replay::new(setup.clone());
    assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap(), replay);

    let mut state = State::lined_up_for(&setup, checkpoint);
    let (mut dice, mut row) = (fastrand::Rng::with_seed(input.len() as u64), Row::default());
    for _ in 0..20 {
        row[Trial::RUNNER] = Input::from_bits(dice.u16(..));
        (0..15).for_each(|_| _ = step(&mut state, &setup, &row));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let courses = Trial::ALL.into_iter().flat_map(Trial::courses);
    courses
        .map(|it| format!("{it}# a\r\nendless").into_bytes())
        .collect()
}
