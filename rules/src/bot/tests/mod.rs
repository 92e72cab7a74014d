use std::collections::{BTreeSet, VecDeque};

mod habits;

use super::*;
use crate::sim::{
    Character, Direction, Event, EventKind, Events, Fx, Level, Mode, Options, Seat,
    TICKS_PER_SECOND, Team, Tick, fx, step,
};

const NORMAL: Strategy = Strategy::Level(Level::Normal);
const FIRST: Seat = Seat::new(0).unwrap();

fn setup(size: u8, seed: u64) -> Setup {
    Setup::new(
        Options {
            size,
            ..Options::default()
        },
        seed,
    )
    .unwrap()
}

/// Steps once, with bots in the seats of `row` that ask for one.
fn advance(state: &mut State, bots: &mut Bots, setup: &Setup, mut row: Row) -> Events {
    bots.fill(state, setup, &mut row);
    step(state, setup, &row)
}

fn with_person(input: Input) -> Row {
    let mut row = Row::BOTS;
    row[FIRST] = input;
    row
}

/// Home's wins in ten matches.
fn wins(home: Strategy, away: Strategy) -> usize {
    let is_won = |&seed: &u64| {
        play_out(&setup(5, seed), [home, away], |_, _, _| {}).leader() == Some(Team::Home)
    };
    (0..10).filter(is_won).count()
}

#[test]
fn bots_fill_only_the_seats_that_ask_and_keep_the_bot_bit() {
    let setup = setup(2, 0);
    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    let person = Input::default().with_direction(Some(Direction::new(3)));
    let mut have_moved = BTreeSet::new();
    for _ in 0..600 {
        let mut row = with_person(person);
        bots.fill(&state, &setup, &mut row);
        assert_eq!((row[FIRST], &row.0[4..]), (person, &Row::BOTS.0[4..]));
        assert!(row.0[1..].iter().all(|input| input.is_bot()));
        have_moved.extend(
            setup
                .seats()
                .filter(|&seat| row[seat].direction().is_some()),
        );
        step(&mut state, &setup, &row);
    }
    assert_eq!(have_moved.len(), 4);
}

#[test]
fn bots_that_are_rolled_back_press_the_same_buttons_again() {
    let setup = setup(5, 1);
    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    for _ in 0..300 {
        let (mut saved_state, mut saved_bots) = (state, bots);
        for (state, bots) in [(&mut state, &mut bots), (&mut saved_state, &mut saved_bots)] {
            for _ in 0..7 {
                advance(state, bots, &setup, Row::BOTS);
            }
        }
        assert_eq!((state, bots), (saved_state, saved_bots));
    }
}

#[test]
fn bots_play_on_when_their_memory_is_cleared_every_second() {
    let setup = setup(3, 2);
    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    while state.time_played() < setup.options.full_time() {
        if state.tick.0.is_multiple_of(TICKS_PER_SECOND) {
            bots = Bots::default();
        }
        advance(&mut state, &mut bots, &setup, Row::BOTS);
    }
    assert!(state.score[0] + state.score[1] >= 3, "{:?}", state.score);
}

#[test]
fn bots_pass_tackle_lob_and_use_every_ability() {
    let (mut kinds, mut abilities, mut lobs, mut off_the_wall) =
        (BTreeSet::new(), BTreeSet::new(), 0, 0);
    for seed in 0..6 {
        let mut setup = setup(5, seed);
        for (seat, character) in setup.seats().zip(Character::ALL.into_iter().cycle()) {
            setup.set_character(seat, character);
        }
        play_out(&setup, [NORMAL; 2], |_, _, events| {
            for &event in events {
                kinds.insert(event.kind());
                match event {
                    Event::Ability { character, .. } => _ = abilities.insert(character),
                    Event::Pass { lob: true, .. } => lobs += 1,
                    Event::Pass { to: None, .. } => off_the_wall += 1,
                    _ => {}
                }
            }
        });
    }
    use EventKind::{Dodge, Goal, Knockout, Pickup, Save, Tackle};
    assert!(
        kinds.is_superset(&[Dodge, Goal, Knockout, Pickup, Save, Tackle].into()),
        "{kinds:?}"
    );
    assert_eq!(abilities, Character::ALL.into());
    assert!(lobs > 0 && off_the_wall > 0);
}

#[test]
fn bots_hold_a_shape_and_do_not_swarm_the_ball() {
    let crowd = |strategy| {
        let (setup, mut near) = (setup(5, 3), 0);
        let end = play_out(&setup, [strategy; 2], |_, state, _| {
            let is_near = |&seat: &Seat| {
                state
                    .player(seat)
                    .position
                    .is_near(state.ball.position, fx!(4))
            };
            near += setup.seats().filter(is_near).count() as i32;
        });
        Fx::ratio(near, end.tick.0 as i32)
    };
    let (bots, mashers) = (crowd(NORMAL), crowd(Strategy::Masher));
    assert!(
        bots < fx!(2.5) && mashers > bots * fx!(1.5),
        "{bots} and {mashers} of ten"
    );
}

#[test]
fn bots_pass_to_a_person_and_do_not_wait_for_one_who_stands_idle() {
    let setup = Setup::new(
        Options {
            size: 3,
            mode: Mode::Classic,
            ..Options::default()
        },
        4,
    )
    .unwrap();
    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    let (mut passes, mut last_touch) = (0, Tick(0));
    while !state.is_over() {
        for &event in &advance(&mut state, &mut bots, &setup, with_person(Input::default())) {
            passes += u32::from(matches!(
                event,
                Event::Pass {
                    to: Some(FIRST),
                    ..
                }
            ));
            if matches!(event, Event::Possession { .. } | Event::KickOff { .. }) {
                last_touch = state.tick;
            }
        }
        assert!(state.tick.0 - last_touch.0 < 20 * TICKS_PER_SECOND);
    }
    assert!(passes >= 3, "{passes}");
}

#[test]
fn a_person_who_calls_gets_far_more_passes() {
    let passes = |input: Input| {
        let count = |seed| {
            let setup = Setup::new(Options::default(), seed).unwrap();
            let (mut state, mut bots, mut passes) = (State::new(&setup), Bots::default(), 0);
            while !state.is_over() {
                let events = advance(&mut state, &mut bots, &setup, with_person(input));
                let is_ours = |event: &&Event| {
                    matches!(
                        event,
                        Event::Pass {
                            to: Some(FIRST),
                            ..
                        }
                    )
                };
                passes += events.iter().filter(is_ours).count();
            }
            passes
        };
        (0..3).map(count).sum::<usize>()
    };
    let [quiet, calling] = [false, true].map(|calls| passes(Input::default().with_call(calls)));
    assert!(2 * calling > 3 * quiet, "{calling} against {quiet}");
}

/// `tools/balance` measures these properly. Here ten matches catch a change that ruins one.
#[test]
fn better_play_wins() {
    assert!(wins(Strategy::Level(Level::Expert), Strategy::Level(Level::Hard)) >= 8);
    assert!(wins(Strategy::Level(Level::Hard), NORMAL) >= 7);
    assert!(wins(NORMAL, Strategy::Level(Level::Easy)) >= 8);
    assert!(wins(NORMAL, Strategy::Dribbler) >= 7);
    assert!(wins(NORMAL, Strategy::Masher) >= 9);
}

#[test]
fn every_named_strategy_finishes_a_match_at_every_size() {
    for (name, strategy) in Strategy::NAMED {
        assert_eq!(
            (name.to_uppercase().parse(), strategy.to_string()),
            (Ok(strategy), name.into())
        );
        for size in 1..=5 {
            let options = Options {
                size,
                seconds: 20,
                overtime_seconds: Some(180),
                ..Options::default()
            };
            let end = play_out(
                &Setup::new(options, 0).unwrap(),
                [strategy, NORMAL],
                |_, _, _| {},
            );
            assert!(end.leader().is_some(), "{name} at {size} a side");
        }
    }
}

#[test]
fn an_autopilot_three_ticks_late_changes_its_input_like_a_person_and_beats_easy_bots() {
    for (size, level) in [(1, Level::Normal), (1, Level::Hard), (5, Level::Normal)] {
        let (mut changes, mut ticks, mut lead) = (0, 0, 0);
        for seed in 0..6 {
            let setup = Setup::new(
                Options {
                    size,
                    bots: Level::Easy,
                    ..Options::default()
                },
                seed,
            )
            .unwrap();
            let (mut state, mut bots) = (State::new(&setup), Bots::default());
            let mut autopilot = Autopilot::new(FIRST, level);
            let mut on_the_way = VecDeque::from([Input::default(); 3]);
            while !state.is_over() {
                let input = autopilot.decide(&state, &setup);
                assert!(!input.is_bot() && input == autopilot.decide(&state, &setup));
                if state.phase() == Phase::Play {
                    changes += i32::from(on_the_way.back() != Some(&input));
                    ticks += 1;
                }
                on_the_way.push_back(input);
                advance(
                    &mut state,
                    &mut bots,
                    &setup,
                    with_person(on_the_way.pop_front().unwrap()),
                );
            }

            lead += i32::from(state.score[0]) - i32::from(state.score[1]);
        }
        let per_second = Fx::ratio(changes * TICKS_PER_SECOND as i32, ticks);
        println!(
            "{size}v{size} {level}: {per_second} changes a second of live play, goal difference {lead}"
        );
        assert!((fx!(3)..fx!(5)).contains(&per_second) && lead > 0);
    }
}
