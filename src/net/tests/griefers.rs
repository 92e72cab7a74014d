//! A side deals with a player who spoils its match, with no help from the opponents.

use super::lobby::{change_settings, get_ready, lobby, room, settle};
use super::*;
use crate::sim::{Button, Direction, Input, Seat, State, Team, Ticks, Vec2, fx};

/// A long match of `2 * size` machines, the first `size` of which play for Home. Nobody moves.
fn at_kick_off(size: usize) -> TestLab {
    let mut lab = room(2 * size);
    change_settings(&mut lab, 0, |settings| {
        (settings.options.size, settings.options.seconds) = (size as u8, 600);
        // With no keeper to speak of, and short waits, own goals come quickly.
        let tuning = &mut settings.tuning;
        (
            tuning.keeper_reach_m,
            tuning.keeper_catch_mps,
            tuning.parry_bounce,
        ) = (fx!(0.4), fx!(0), fx!(1));
        (tuning.keeper_mps, tuning.keeper_dive_mps) = (fx!(1), fx!(1));
        (tuning.kick_off_ticks, tuning.goal_pause_ticks) = (Ticks(120), Ticks(90));
        (tuning.time_wasting_ticks, tuning.keeper_set_ticks) = (Ticks(240), Ticks::ZERO);
    });
    for number in 0..2 * size {
        lobby(&mut lab, number).choices_mut()[0].team = Some(Team::ALL[number / size]);
        lab.machines[number].as_mut().unwrap().rig.pilot = Some(|_| Input::default());
    }
    settle(&mut lab);
    get_ready(&mut lab, 0..2 * size);
    lab
}

fn vote_against_first(lab: &mut TestLab, voters: impl IntoIterator<Item = usize>) -> bool {
    let target = rig(lab, 0).node.machine();
    for voter in voters {
        lobby(lab, voter).vote(target, true);
    }
    settle(lab);
    let mut rosters = (1..lab.machines.len()).map(|it| game(lab, it).history().roster());
    let is_out = rosters.clone().all(|it| !it.has(target));
    assert!(is_out || rosters.all(|it| it.has(target)));
    is_out
}

#[test]
fn most_of_a_side_removes_a_team_mate_but_as_many_opponents_cannot() {
    assert!(!vote_against_first(&mut at_kick_off(3), [1, 3, 4]));
    assert!(vote_against_first(&mut at_kick_off(3), [1, 2]));
}

#[test]
fn one_player_removes_another_only_once_that_one_is_booked() {
    let mut lab = at_kick_off(2);
    assert!(!vote_against_first(&mut lab, [1]));

    let griefer = rig(&lab, 0).node.machine();
    let seat = game(&lab, 1)
        .history()
        .roster()
        .seats_of(griefer)
        .next()
        .unwrap();
    assert_eq!(seat.index(), 0);
    lab.machines[0].as_mut().unwrap().rig.pilot = Some(|state: &State| {
        let toward = |spot: Vec2| {
            let way = spot - state.player(Seat::ALL[0]).position;
            let directions = (0..Direction::COUNT).map(Direction::new);
            Input::default().with_direction(directions.max_by_key(|it| it.vector().dot(way)))
        };
        let into_the_net = toward(Vec2::new(fx!(-19.5), fx!(-1.6)));
        match (state.ball.position.x < fx!(-11), state.tick.0 % 8 < 4) {
            _ if !state.is_carrier(Seat::ALL[0]) => toward(state.ball.position),
            (true, true) => into_the_net.with(Button::Shoot),
            _ => into_the_net.with(Button::Sprint),
        }
    });
    while !game(&lab, 1).history().state().is_booked(seat) {
        assert_eq!(game(&lab, 1).ending(), None);
        settle(&mut lab);
    }
    assert!(vote_against_first(&mut lab, []));
}

#[test]
fn a_side_that_concedes_ends_the_match_for_everyone_with_a_signed_result() {
    let mut lab = at_kick_off(2);
    for machine in lab.machines[..2].iter_mut().flatten() {
        machine.rig.pilot = Some(|_| Input::default().with_concession(true));
    }
    settle(&mut lab);
    assert_eq!(confirmed_by(&lab, 3), [0, 1, 2, 3]);
    assert_eq!(game(&lab, 3).history().state().conceded(), Some(Team::Home));
}
