//! What bots of every level do, and do not do.

use super::*;
use crate::sim::{Action, Button, Contact, Vec2};

fn at_level(bots: Level, size: u8, seed: u64) -> Setup {
    let options = Options {
        size,
        bots,
        ..Options::default()
    };
    Setup::new(options, seed).unwrap()
}

#[test]
fn every_number_is_in_its_range() {
    for (level, size) in Level::ALL.into_iter().flat_map(|it| [(it, 1), (it, 5)]) {
        for (number, (name, range)) in Style::of(level, size).numbers().iter().zip(Style::RANGES) {
            assert!(range.contains(number), "{name} of {level}");
        }
    }
}

#[test]
fn no_bot_changes_its_buttons_within_150_ms_of_an_opponents_swing() {
    let (setup, mut checked) = (at_level(Level::Expert, 3, 0), 0);
    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    while !state.is_over() {
        let events = advance(&mut state, &mut bots, &setup, Row::BOTS);
        let kicks = events
            .iter()
            .filter(|it| matches!(it.kind(), EventKind::Pass | EventKind::Shot));
        for kicker in kicks.filter_map(Event::actor) {
            // With nothing planned, each thinks at once.
            let (mut later, mut fresh) = (state, Bots::default());
            for _ in setup.tuning.kick_windup_ticks.0..BLIND_FOR.0 {
                let mut row = Row::BOTS;
                fresh.fill(&later, &setup, &mut row);
                let mut opponents = setup.seats_of(setup.team_of(kicker).other());
                assert!(opponents.all(|seat| row[seat] == Input::BOT));
                step(&mut later, &setup, &row);
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}

#[test]
fn bots_see_a_wall_and_go_round_it() {
    let mut setup = at_level(Level::Easy, 1, 0);
    setup.set_first_kick_off(Team::Away);
    setup.set_character(FIRST, Character::Defender);
    let (mut state, mut row) = (State::new(&setup), Row::default());
    let runner = Seat::ALL[1];
    row[runner] = Input::default().with_direction(Some(Direction::new(16)));
    while state.walls().next().is_none() {
        if state.phase() == Phase::Play {
            row[FIRST] = Input::default().with(Button::Skill);
        }
        step(&mut state, &setup, &row);
    }
    state.player_mut(runner).position = Vec2::new(fx!(-2.5), Fx::ZERO);
    state.player_mut(FIRST).position = Vec2::new(fx!(10), fx!(8));
    let beyond = Vec2::new(fx!(-9), Fx::ZERO);
    for level in Level::ALL {
        let view = View::new(
            &state,
            &setup,
            &Row::BOTS,
            runner,
            Difficulty::of(level, &setup),
            Input::default(),
        );
        assert_eq!(
            judgement::judge::lane(&view, [view.me.position, beyond], Fx::ONE),
            Fx::ZERO
        );
        assert!(
            view.run(beyond - view.me.position, false)
                .stick()
                .unwrap()
                .y
                .abs()
                > fx!(0.7)
        );
    }
}

#[test]
fn bots_head_away_high_balls_and_seldom_waste_time() {
    for level in [Level::Easy, Level::Normal, Level::Hard] {
        let (mut headers, mut fouls) = (0, 0);
        for seed in 0..4 {
            let setup = at_level(level, 3, seed);
            play_out(&setup, [Strategy::Level(level), NORMAL], |_, _, events| {
                for event in events {
                    match *event {
                        Event::Pass {
                            seat,
                            contact: Contact::Header,
                            ..
                        } if setup.team_of(seat) == Team::Home => headers += 1,
                        Event::Foul { .. } => fouls += 1,
                        _ => {}
                    }
                }
            });
        }
        assert!(
            headers > 0 && fouls <= 2,
            "{level}: {headers} headers, {fouls} fouls"
        );
    }
}

#[test]
fn bots_take_the_ball_off_a_person_who_stands_on_it_before_the_referee_does() {
    for level in Level::ALL {
        let mut setup = at_level(level, 1, 0);
        setup.set_first_kick_off(Team::Home);
        let (mut state, mut bots) = (State::new(&setup), Bots::default());
        while state.ball.played_by() == Some(FIRST.into()) {
            advance(&mut state, &mut bots, &setup, with_person(Input::default()));
            assert_ne!(state.phase(), Phase::Foul, "{level}");
        }
    }
}

#[test]
fn bots_get_out_of_the_way_of_a_person_who_runs_at_the_goal() {
    for level in Level::ALL {
        let mut setup = at_level(level, 2, 0);
        setup.set_first_kick_off(Team::Home);
        let (mut state, mut bots, mate) = (State::new(&setup), Bots::default(), Seat::ALL[1]);
        state.player_mut(mate).position = Vec2::new(fx!(5), fx!(0.1));
        let mut row = Row::default();
        (row[FIRST], row[mate]) = (
            Input::default().with_direction(Some(Direction::new(0))),
            Input::BOT,
        );
        for opponent in setup.seats_of(Team::Away) {
            state.player_mut(opponent).position.x = fx!(-15);
        }
        while state.player(FIRST).position.x < fx!(12) {
            advance(&mut state, &mut bots, &setup, row);
            let gap = state
                .player(mate)
                .position
                .distance(state.player(FIRST).position);
            assert!(
                gap > fx!(1.5) && state.player(mate).is_doing(Action::Run),
                "{level}: {gap}"
            );
        }
    }
}

#[test]
fn bots_concede_when_most_of_the_people_on_their_side_do() {
    let conceding = Input::default().with_concession(true);
    for (second, conceded) in [
        (Input::BOT, true),
        (conceding, true),
        (Input::default(), false),
    ] {
        let setup = at_level(Level::Easy, 5, 0);
        let (mut state, mut bots, mut row) =
            (State::new(&setup), Bots::default(), with_person(conceding));
        row.0[1] = second;
        (0..200).for_each(|_| _ = advance(&mut state, &mut bots, &setup, row));
        assert_eq!(state.conceded(), conceded.then_some(Team::Home));
    }
}
