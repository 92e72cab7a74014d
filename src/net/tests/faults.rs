//! Who plays, and what the result is, when machines come, go and lose each other.

use super::*;
use crate::net::TICK;
use crate::replay::Replay;
use crate::roster::Occupant;

#[test]
fn ten_machines_finish_with_one_log_that_replays_and_that_all_have_signed() {
    let lab = run(experiment(10, 5, &[]));
    assert_eq!(confirmed_by(&lab, 3), Vec::from_iter(0..10));
    let history = game(&lab, 3).history();
    let saved = Replay::from_bytes(&history.replay().to_bytes()).unwrap();
    assert_eq!(saved.verify().as_ref(), Ok(history.state()));
    assert_eq!(
        lab.numbers_of(&saved.signers().unwrap()),
        confirmed_by(&lab, 3)
    );
}

#[test]
fn a_bot_takes_the_seat_of_a_creator_who_quits() {
    let lab = run(experiment(4, 6, &["quit:0@2"]));
    assert_eq!(line_ups(&lab, 1), [vec![0, 1, 2, 3], vec![1, 2, 3]]);
    let (game, creator) = (game(&lab, 1), rig(&lab, 0).node.machine());
    let seat = game.fixture().roster.seats_of(creator).next().unwrap();
    assert!(matches!(
        game.history().roster().occupant(seat),
        Occupant::Absent(_)
    ));
    assert!(game.history().replay().rows().last().unwrap()[seat].is_bot());
}

#[test]
fn a_second_crash_while_the_first_is_being_voted_on_is_survived() {
    for delay_ms in (0..400).step_by(25) {
        let second = format!("crash:2@{}", 2.0 + f64::from(delay_ms) / 1000.0);
        let lab = run(experiment(5, 5, &["crash:1@2", &second]));
        assert_eq!(confirmed_by(&lab, 0), [0, 3, 4]);
        assert!(rig(&lab, 0).longest_pause <= 2 * TICK);
    }
}

#[test]
fn crashes_that_leave_nobody_with_all_the_inputs_that_count_stop_nothing() {
    for seed in 0..20 {
        let faults =
            (0..3).flat_map(|it| [format!("lose-sent=85:{it}@0.5"), format!("crash:{it}@2")]);
        let faults = Vec::from_iter(faults);
        let mut patchy = experiment(10, 4, &Vec::from_iter(faults.iter().map(String::as_str)));
        patchy.settings.seed = seed;
        let lab = run(patchy);
        assert!(
            (3..10).all(|it| rig(&lab, it).longest_pause <= 2 * TICK),
            "seed {seed}"
        );
    }
}

#[test]
fn a_room_outlasts_the_crashes_of_most_of_its_machines_one_by_one() {
    let lab = run(experiment(5, 16, &["crash:0@1", "crash:1@6", "crash:2@11"]));
    assert_eq!(confirmed_by(&lab, 3), [3, 4]);
}

#[test]
fn a_crash_just_before_the_whistle_leaves_one_result() {
    for ms in (2700..3200).step_by(20) {
        let crash = format!("crash:1@{}", f64::from(ms) / 1000.0);
        let mut lossy = experiment(4, 3, &[&crash]);
        lossy.conditions.loss = 0.2;
        let lab = run(lossy);
        assert!(holds_same_log(&lab, 0, 2) && holds_same_log(&lab, 0, 3));
    }
}

#[test]
fn a_player_who_returns_gets_their_seat_and_a_newcomer_gets_a_bots() {
    let lab = run(experiment(
        3,
        14,
        &["crash:1@1", "rejoin:3@4", "rejoin:1@9"],
    ));
    let expected = [vec![0, 1, 2], vec![0, 2], vec![0, 2, 3], vec![0, 1, 2, 3]];
    assert_eq!(line_ups(&lab, 0), expected);
    let (game, returned) = (game(&lab, 0), rig(&lab, 1).node.machine());
    assert!(
        (game.fixture().roster.seats_of(returned)).eq(game.history().roster().seats_of(returned))
    );
    assert_eq!(confirmed_by(&lab, 1), [0, 1, 2, 3]);
    assert!(rig(&lab, 0).longest_pause <= 2 * TICK);
}

#[test]
fn a_seat_is_kept_after_a_crash_but_opens_to_newcomers_after_a_goodbye() {
    let newcomer_after = |fault| {
        let mut full = experiment(4, 9, &[fault, "rejoin:4@3"]);
        full.settings.options.size = 2;
        run(full)
    };
    assert_eq!(
        game(&newcomer_after("crash:1@1"), 4).ending(),
        Some(&Ending::NoSeat)
    );
    assert_eq!(
        line_ups(&newcomer_after("quit:1@1"), 0).last().unwrap(),
        &[0, 2, 3, 4]
    );
}

#[test]
fn a_machine_that_began_alone_takes_in_a_newcomer() {
    let lab = run(experiment(1, 8, &["rejoin:1@1"]));
    assert_eq!(line_ups(&lab, 1), [vec![0], vec![0, 1]]);
    assert_eq!(confirmed_by(&lab, 0), [0, 1]);
}

#[test]
fn a_quick_restart_in_a_duel_resumes_it() {
    let lab = run(experiment(2, 6, &["crash:1@2", "rejoin:1@4"]));
    assert_eq!(line_ups(&lab, 0), [[0, 1]]);
    assert_eq!(confirmed_by(&lab, 1), [0, 1]);
}

#[test]
fn both_sides_of_any_split_that_heals_end_with_the_one_result() {
    for (machines, fault) in [
        (5, "partition:0,1@1+5"),
        (5, "partition:0,1@1+13"),
        (4, "partition:0,1@1+13"),
        (2, "partition:0@1+6"),
        (2, "partition:0@1+13"),
    ] {
        let lab = run(experiment(machines, 20, &[fault]));
        assert_eq!(
            confirmed_by(&lab, 0),
            Vec::from_iter(0..machines),
            "{fault}"
        );
    }
}

#[test]
fn a_machine_that_never_gets_back_says_that_its_result_is_not_the_rooms() {
    let lab = run(experiment(3, 6, &["partition:2@1"]));
    assert_eq!(confirmed_by(&lab, 0), [0, 1]);
    assert_eq!(game(&lab, 2).ending(), Some(&Ending::CutOff));
    let saved = Replay::from_bytes(&game(&lab, 2).history().replay().to_bytes()).unwrap();
    assert!(saved.verify().unwrap().is_over() && saved.cut_off_at().is_some());
    assert_eq!(saved.signers(), Ok(Vec::new()));
}

#[test]
fn an_outage_across_the_whistle_leaves_a_duel_one_result() {
    for ms in (2800..3300).step_by(20) {
        let outage = format!("partition:1@{}+12", f64::from(ms) / 1000.0);
        let lab = run(experiment(2, 3, &[&outage]));
        assert!(
            lab.finishers().len() == 2 && holds_same_log(&lab, 0, 1),
            "{outage}"
        );
    }
}

#[test]
fn a_duel_waits_ten_seconds_for_a_crash_and_not_at_all_for_a_goodbye() {
    let after = |fault| run(experiment(2, 4, &[fault]));
    let (crash, quit) = (after("crash:1@2"), after("quit:1@2"));
    assert_eq!(rig(&crash, 0).longest_pause.as_secs(), 9);
    assert_eq!(game(&crash, 0).ending(), Some(&Ending::CutOff));
    assert!(rig(&quit, 0).longest_pause <= 2 * TICK);
    assert_eq!(confirmed_by(&quit, 0), [0]);
}

#[test]
fn spectators_come_go_and_freeze_without_stopping_play_or_losing_the_match() {
    let faults = [
        "spectate:3@1",
        "spectate:4@2",
        "freeze:4@3+12",
        "spectate:5@2",
        "crash:5@4",
    ];
    let lab = run(experiment(3, 18, &faults));
    assert!(rig(&lab, 0).longest_pause <= 2 * TICK);
    assert!(holds_same_log(&lab, 0, 3) && holds_same_log(&lab, 0, 4));
}

#[test]
fn a_spectator_outlasts_whichever_player_fed_it() {
    for player in 0..3 {
        let lab = run(experiment(
            3,
            8,
            &["spectate:3@1", &format!("crash:{player}@4")],
        ));
        assert!(holds_same_log(&lab, (player + 1) % 3, 3));
    }
}

#[test]
fn a_spectator_is_told_when_everyone_has_left() {
    let lab = run(experiment(2, 20, &["spectate:2@1", "quit:0@4", "quit:1@5"]));
    assert_eq!(game(&lab, 2).ending(), Some(&Ending::Abandoned));
}
