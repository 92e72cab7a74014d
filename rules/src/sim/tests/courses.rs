//! Course files, and running what they describe.

use proptest::prelude::*;

use super::properties::{config, setups};
use super::scene::*;

const GATE: &str = "title T\nstart -5,0\ngate 5,-2 5,2\n";

fn run_right(text: &str, ticks: u32) -> (State, Setup) {
    let setup = Setup::for_trial(text.parse::<Course>().unwrap());
    let (mut state, mut row) = (State::new(&setup), Row::default());
    row[Trial::RUNNER] = Input::default().with_direction(Some(Direction::new(0)));
    (0..ticks).for_each(|_| _ = step(&mut state, &setup, &row));
    (state, setup)
}

#[test]
fn each_built_in_course_reads_back_from_what_it_writes() {
    for course in Trial::ALL.into_iter().flat_map(Trial::courses) {
        assert_eq!(course.to_string().parse().as_ref(), Ok(course));
    }
    assert!(Track::from(Trial::Tour).checkpoints().count() <= Course::MAX_CHECKPOINTS);
}

#[test]
fn records_are_filed_under_the_layout_alone_and_under_the_same_name_for_ever() {
    let key = |text: &str| Track::from(text.parse::<Course>().unwrap()).key();
    assert_eq!(key(GATE), "course-b578b7d50fb56462");
    assert_eq!(key(GATE), key(&(GATE.replace('T', "U") + "author 3")));
    assert_ne!(key(GATE), key(&format!("{GATE}cone 0,0")));
}

#[test]
fn a_file_as_people_type_it_reads_as_the_clean_one() {
    let typed = "\u{feff}# Mine\r\n  TITLE\tT \r\n\r\nStart -5, 0.0#here\rGATE +5 -2  5 , 2 \r\n";
    assert_eq!(typed.parse::<Course>(), GATE.parse());
}

#[test]
fn a_mistake_is_named_by_its_line() {
    for (line, complaint) in [
        ("gate 1,2 3", "but the line ends"),
        ("gate 1,5,2 3,4", "expected the end of the line"),
        ("gaet 1,2 3,4", "but found \"gaet\""),
        ("cone 19,0", "19,0 is off the pitch"),
        ("cone -32768,0", "is off the pitch"),
        ("wall 0,0 0,0.5", "at least 1 m apart"),
        ("bank 0,0 0,2 board 0,8 4,8 wall 1,1 1,3", "along a side"),
        ("defender 0,0 0,2", "expected `within`"),
        ("target 0,0 0,2 above 3", "`above` is from 0 to 2 m"),
        ("medals 10 20 30", "from slowest to quickest"),
        ("start 0,0", "line 2 has it too"),
        ("instruction a\u{1b}[2J", "an instruction is one line"),
    ] {
        let error = format!("{GATE}{line}").parse::<Course>().unwrap_err();
        let error = error.to_string();
        assert!(error.starts_with("line 4: "), "{error}");
        assert!(error.contains(complaint), "{error}");
    }
    let crowded = format!("{GATE}{}", "defender 0,0 0,2 within 5\n".repeat(10));
    let error = crowded.parse::<Course>().unwrap_err().to_string();
    assert_eq!(error, "line 13: a course has at most 9 defenders");
}

#[test]
fn a_wall_stops_the_runner_and_a_cone_slows_them() {
    let time = |more: &str| {
        let (state, setup) = run_right(&format!("{GATE}{more}"), 600);
        state.run(&setup).unwrap().time()
    };
    assert_eq!(time("wall 0,-8 0,8"), None);
    assert!(time("").is_some() && time("cone 0,0") > time(""));
}

#[test]
fn an_endless_course_starts_again_and_never_finishes() {
    let (state, setup) = run_right(&format!("{GATE}endless"), 200);
    let run = state.run(&setup).unwrap();
    assert!(state.player(Trial::RUNNER).position.x > Fx::from_int(6));
    assert_eq!((run.status(), run.splits()), (RunStatus::Running, &[][..]));
}

/// Any valid course. Half of its points are on the edges of the pitch.
fn any_course(dice: &mut fastrand::Rng) -> Course {
    let mut text = String::from("title T\nkeeper\n");
    for _ in 0..dice.usize(..40) {
        let line = *dice
            .choice(&[
                "start P",
                "endless",
                "cone P",
                "wall P P",
                "gate P P",
                "keeper from P",
                "target P P",
                "curler P P wall P P from P",
                "defender P P within 3",
                "bank P P board -18,8.5 18,8.5 wall P P",
            ])
            .unwrap();
        let word = |word: &str| match (word, dice.bool()) {
            ("P", true) => format!("{},{}.5", dice.i8(-1..=1) * 18, dice.i8(-1..=1) * 8),
            ("P", false) => format!("{},{}", dice.i8(-18..=18), dice.i8(-8..=8)),
            _ => word.into(),
        };
        let longer = Vec::from_iter(line.split(' ').map(word)).join(" ") + "\n" + &text;
        if longer.parse::<Course>().is_ok() {
            text = longer;
        }
    }
    text.parse().unwrap()
}

fn mash(state: &mut State, setup: &Setup, dice: &mut fastrand::Rng, ticks: u32) {
    let mut row = Row::default();
    for _ in 0..ticks {
        row.0[dice.usize(..MAX_SEATS)] = Input::from_bits(dice.u16(..));
        step(state, setup, &row);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_course_makes_a_run_overflow(wild in setups()) {
        let mut dice = fastrand::Rng::with_seed(wild.seed);
        let course = any_course(&mut dice);
        prop_assert_eq!(course.to_string().parse::<Course>(), Ok(course.clone()));
        let checkpoint = dice.usize(..course.checkpoints.len());
        let mut setup = Setup::for_trial(course);
        setup.tuning = wild.tuning;
        mash(&mut State::lined_up_for(&setup, checkpoint), &setup, &mut dice, 2000);
    }

    #[test]
    fn a_real_state_is_accepted_from_outside_and_no_accepted_one_overflows(setup in setups()) {
        let (mut dice, mut state) = (fastrand::Rng::with_seed(setup.seed), State::new(&setup));
        while !state.is_over() && state.tick < Tick(900) {
            prop_assert_eq!(State::from_outside(state.bytes_in_use(), &setup), Some(state));
            let mut forged = state;
            for _ in 0..dice.usize(1..400) {
                let mut bytes = bytemuck::bytes_of(&forged).to_vec();
                let (at, value) = (dice.usize(..bytes.len() - 1), [0, 255, dice.u8(..)]);
                bytes[at..at + dice.usize(1..=2)].fill(value[dice.usize(..3)]);
                forged = State::from_outside(&bytes, &setup).unwrap_or(forged);
            }
            mash(&mut forged, &setup, &mut dice, 200);
            mash(&mut state, &setup, &mut dice, 90);
        }
    }
}
