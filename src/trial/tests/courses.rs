use super::*;
use crate::sim::{Button, Input};

#[test]
fn each_authors_ghost_earns_gold_with_the_standard_rules_and_says_that_it_is_a_scripts() {
    for trial in Trial::ALL {
        let ghost = Ghost::author(trial).unwrap();
        let rules = ghost.setup().rules();
        assert_eq!(ghost.setup(), &Setup::for_trial_under(rules, trial));
        assert_eq!(ghost.result().medal(), Some(Medal::Gold), "{trial}");
        assert_eq!(
            ghost.result().time(),
            Track::from(trial).author(),
            "{trial}"
        );
        assert!(!ghost.result().is_standard());
    }
}

#[test]
fn each_authors_ghost_keeps_to_a_keyboard_and_holds_each_input_for_a_tenth_of_a_second() {
    for trial in Trial::ALL {
        let ghost = Ghost::author(trial).unwrap();
        // The finish cuts the last hold short, on each course of the tour too.
        let holds = ghost.replay().rows().chunk_by(|a, b| a == b);
        let short = holds.clone().filter(|hold| hold.len() < 6).count();
        assert!(short <= trial.courses().len(), "{trial}");
        let mut directions = holds.filter_map(|hold| hold[0][Trial::RUNNER].direction());
        assert!(directions.all(|direction| direction.index() % 4 == 0));
    }
}

#[test]
fn a_clumsy_script_always_finishes_mostly_with_bronze_and_seldom_with_gold() {
    const RUNS: usize = 100;
    for trial in Trial::ALL.into_iter().filter(|&trial| trial <= Trial::Tour) {
        let time = |seed| {
            result(&run(trial, seed))
                .time()
                .expect("it is never stranded")
        };
        let mut times = Vec::from_iter((0..RUNS as u64).map(time));
        times.sort();
        let earning =
            |medal: Medal| times.partition_point(|&time| Some(time) <= medal.time(&trial.into()));
        let [bronze, silver, gold, _] = Medal::ALL.map(earning);
        let median = Clock(times[RUNS / 2]);
        println!("{trial}: median {median}; {bronze} bronze, {silver} silver, {gold} gold");
        assert!(bronze >= 70 && gold <= 2, "{trial}");
    }
}

#[test]
fn without_its_button_no_course_gets_past_its_first_checkpoint() {
    for (trial, button) in [
        (Trial::Walls, Button::Pass),
        (Trial::Targets, Button::Shoot),
        (Trial::Curl, Button::Shoot),
        (Trial::Gauntlet, Button::Skill),
    ] {
        for seed in 0..20 {
            let mut dice = fastrand::Rng::with_seed(seed);
            let mut rows = [fast_run(trial), run(trial, seed)][seed as usize % 2]
                .rows()
                .to_vec();
            for hold in rows.chunks_mut(12) {
                let other = dice.choice(Button::ALL).filter(|_| dice.u8(..4) == 0);
                for input in hold.iter_mut().map(|row| &mut row[Trial::RUNNER]) {
                    *input = other
                        .map_or(*input, |other| input.with(other))
                        .without(button);
                }
            }
            let spoiled = result(&replayed(&Setup::for_trial(trial), rows));
            assert_eq!(spoiled.splits(), [], "{trial}");
        }
    }
}

#[test]
fn the_tour_takes_as_long_as_the_same_runs_of_its_courses() {
    let time = |trial| Ghost::author(trial).unwrap().result().time().unwrap();
    let courses = Trial::ALL.into_iter().filter(|&trial| trial < Trial::Tour);
    assert_eq!(
        courses.map(time).reduce(|a, b| a + b),
        Some(time(Trial::Tour))
    );
}

#[test]
fn a_medal_is_earned_on_its_tick_and_not_on_the_next() {
    for track in &Trial::ALL.map(Track::from) {
        let mut easier = None;
        for medal in Medal::ALL {
            let time = medal.time(track).unwrap();
            assert_eq!(Medal::earned(track, time), Some(medal));
            assert_eq!(Medal::earned(track, time + Ticks(1)), easier);
            assert_eq!(
                Medal::next(track, Some(time + Ticks(1))),
                Some((medal, time))
            );
            easier = Some(medal);
        }
        assert_eq!(Medal::next(track, Some(Ticks(1))), None);
    }
}

#[test]
fn a_ghost_keeps_to_the_clock_however_long_it_waited_and_goes_back_for_a_restart() {
    let prompt = fast_run(Trial::Slalom);
    let idle = [Row::default(), Row([Input::BOT; 10])].repeat(100);
    let late = replayed(
        prompt.setup(),
        idle.into_iter().chain(prompt.rows().iter().copied()),
    );
    assert_eq!(result(&late), result(&prompt));

    let mut positions = vec![State::new(prompt.setup()).ball.position];
    (prompt.play(|state, _| positions.push(state.ball.position))).unwrap();
    let mut ghost = Ghost::new(late).unwrap();
    for elapsed in [0, 1, 2, 300, 0, 40, 30_000] {
        ghost.follow(Ticks(elapsed));
        let expected = positions.get(usize::from(elapsed)).or(positions.last());
        assert_eq!(Some(&ghost.state().ball.position), expected);
    }
}

#[test]
fn a_ghost_in_the_tour_is_beside_a_runner_only_on_the_same_course() {
    let (mut ghost, setup) = (
        Ghost::author(Trial::Tour).unwrap(),
        Setup::for_trial(Trial::Tour),
    );
    let state = State::new(&setup);
    assert!(ghost.is_beside(&state.run(&setup).unwrap()));
    ghost.follow(ghost.result().splits()[12]);
    assert!(!ghost.is_beside(&state.run(&setup).unwrap()));
}
