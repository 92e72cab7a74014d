//! What happens to a match when machines and links fail.

use rayon::prelude::*;

use super::*;
use crate::net::lab::Fault;
use crate::net::{Notice, TICK};
use crate::replay::{Divergence, Note, RecordedStates, Replay};
use crate::roster::Occupant;

#[test]
fn ten_machines_finish_with_one_log_that_replays() {
    let lab = run(experiment(10, 5, &[]));
    assert_eq!(confirmed_by(&lab, 3), Vec::from_iter(0..10));
    let history = game(&lab, 3).history();
    assert_eq!(history.plans().len(), 2, "the opening, and one session");
    assert_eq!(history.standing().delay.ticks(), 2);
    let saved = Replay::from_bytes(&history.replay().to_bytes()).unwrap();
    assert_eq!(saved.verify().as_ref(), Ok(history.state()));
}

#[test]
fn a_bot_takes_the_seat_of_a_creator_who_quits() {
    let lab = run(experiment(4, 6, &["quit:0@2"]));
    assert_eq!(line_ups(&lab, 1), [vec![0, 1, 2, 3], vec![1, 2, 3]]);
    assert!(rig(&lab, 1).longest_pause < Duration::from_secs(1));

    let history = game(&lab, 1).history();
    let creator = rig(&lab, 0).node.machine();
    let seat = history.plans()[0].roster.seats_of(creator).next().unwrap();
    assert!(matches!(
        history.standing().roster.occupant(seat),
        Occupant::Absent(_)
    ));
    assert!(history.replay().rows().last().unwrap()[seat].is_bot());
}

#[test]
fn a_crash_pauses_the_others_for_under_two_seconds() {
    let lab = run(experiment(10, 6, &["crash:4@2"]));
    assert_eq!(confirmed_by(&lab, 0), [0, 1, 2, 3, 5, 6, 7, 8, 9]);
    assert!(rig(&lab, 0).longest_pause < Duration::from_secs(2));
}

#[test]
fn a_second_crash_during_agreement_is_survived() {
    for delay_ms in (950..1300).step_by(25) {
        let second = format!("crash:2@{}", 2.0 + f64::from(delay_ms) / 1000.0);
        let lab = run(experiment(5, 5, &["crash:1@2", &second]));
        assert_eq!(confirmed_by(&lab, 0), [0, 3, 4]);
    }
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
        &["crash:1@1", "rejoin:3@4", "rejoin:1@8"],
    ));
    let expected = [vec![0, 1, 2], vec![0, 2], vec![0, 2, 3], vec![0, 1, 2, 3]];
    assert_eq!(line_ups(&lab, 0), expected);
    let (plans, returned) = (game(&lab, 0).history().plans(), rig(&lab, 1).node.machine());
    let seat_under = |plan: &crate::net::Plan| plan.roster.seats_of(returned).next();
    assert_eq!(seat_under(&plans[0]), seat_under(plans.last().unwrap()));
    assert_eq!(confirmed_by(&lab, 1), [0, 1, 2, 3]);
}

#[test]
fn a_seat_is_kept_from_newcomers_for_the_player_who_left_it() {
    let mut full = experiment(4, 8, &["crash:1@1", "rejoin:4@3"]);
    full.settings.options.size = 2;
    assert_eq!(game(&run(full), 4).ending(), Some(&Ending::NoSeat));
}

#[test]
fn a_quick_restart_in_a_duel_resumes_it() {
    let lab = run(experiment(2, 6, &["crash:1@2", "rejoin:1@4"]));
    assert_eq!(line_ups(&lab, 0), [[0, 1]]);
    assert_eq!(confirmed_by(&lab, 1), [0, 1]);
}

#[test]
fn a_frozen_machine_sits_out_and_comes_back_by_itself() {
    let lab = run(experiment(3, 10, &["freeze:2@1+4"]));
    assert_eq!(
        line_ups(&lab, 0),
        [vec![0, 1, 2], vec![0, 1], vec![0, 1, 2]]
    );
    assert_eq!(confirmed_by(&lab, 2), [0, 1, 2]);
}

#[test]
fn a_freeze_of_any_length_never_raises_the_input_delay() {
    for (machines, tenths) in [2, 3, 4]
        .into_iter()
        .flat_map(|it| (8..40).step_by(3).map(move |t| (it, t)))
    {
        let freeze = format!("freeze:1@1+{}", f64::from(tenths) / 10.0);
        let lab = run(experiment(machines, 6, &[&freeze]));
        let delays = game(&lab, 0)
            .history()
            .plans()
            .iter()
            .map(|it| it.delay.ticks());
        assert_eq!(delays.max(), Some(2), "{freeze} among {machines}");
    }
}

#[test]
fn a_fault_repeats_until_the_match_ends() {
    let lab = run(experiment(3, 20, &["freeze:2@1+2/8"]));
    assert_eq!([0, 1, 2].map(|number| lab.seats_lost(number)), [0, 0, 3]);
}

#[test]
fn of_two_machines_that_lose_each_other_one_sits_out_until_the_link_mends() {
    let lab = run(experiment(4, 12, &["break:1,2@1+6"]));
    let sizes: Vec<_> = line_ups(&lab, 0).iter().map(Vec::len).collect();
    assert_eq!(sizes, [4, 3, 4]);
    assert_eq!(
        game(&lab, 0).history().plans().len(),
        4,
        "no stops in between"
    );

    let lab = run(experiment(4, 6, &["break:1,2@1"]));
    assert!(holds_same_log(&lab, 1, 2), "the one who sat out watched");
}

#[test]
fn a_majority_plays_on_and_a_minority_rejoins_if_the_split_heals_in_time() {
    let lab = run(experiment(5, 12, &["partition:0,1@1+5"]));
    assert_eq!(line_ups(&lab, 4)[1], [2, 3, 4]);
    assert_eq!(confirmed_by(&lab, 0), [0, 1, 2, 3, 4]);
}

#[test]
fn sides_that_both_played_on_never_merge_and_each_result_names_its_own() {
    let lab = run(experiment(5, 20, &["partition:0,1@1+13"]));
    assert_eq!(confirmed_by(&lab, 0), [0, 1]);
    assert_eq!(confirmed_by(&lab, 4), [2, 3, 4]);
    assert!(!holds_same_log(&lab, 0, 4));
    let notes = game(&lab, 0).history().replay().notes();
    assert!(matches!(&notes.last().unwrap().1, Note::ConfirmedBy(by) if by.len() == 2));
}

#[test]
fn a_duel_waits_ten_seconds_for_a_crash_and_not_at_all_for_a_goodbye() {
    let pause = |fault| rig(&run(experiment(2, 4, &[fault])), 0).longest_pause;
    assert_eq!(pause("crash:1@2").as_secs(), 11);
    assert!(pause("quit:1@2") < 10 * TICK);
}

#[test]
fn an_outage_that_ends_as_it_is_noticed_costs_no_bystander_its_seat() {
    for ms in (900..1200).step_by(10) {
        let outage = format!("partition:1@1+{}", f64::from(ms) / 1000.0);
        let mut lossy = experiment(3, 4, &[&outage]);
        (lossy.settings.seed, lossy.conditions.loss) = (ms as u64, 0.2);
        let mut line_ups = line_ups(&run(lossy), 0).into_iter();
        assert!(line_ups.all(|playing| playing.contains(&0) && playing.contains(&2)));
    }
}

#[test]
fn a_duel_survives_a_short_outage() {
    let lab = run(experiment(2, 4, &["break:0,1@1+6"]));
    assert_eq!(confirmed_by(&lab, 0), [0, 1]);
    assert_eq!(line_ups(&lab, 0), [[0, 1]]);
}

fn desync_reports(lab: &TestLab, number: usize) -> Vec<&Replay> {
    let notices = rig(lab, number).notices.iter();
    let reports = notices.filter_map(|notice| match notice {
        Notice::Desync(report) => Some(&**report),
        _ => None,
    });
    reports.collect()
}

#[test]
fn the_majoritys_log_stands_and_everyone_writes_a_desync_report() {
    let lab = run(experiment(3, 8, &["corrupt:1@1"]));
    assert_eq!(confirmed_by(&lab, 1), [0, 1, 2]);
    for number in 0..3 {
        let reports = desync_reports(&lab, number);
        assert_eq!(reports.len(), 1);
        assert_eq!(reports[0].verify().is_ok(), number != 1);
    }
    let [sound, slipped] =
        [0, 1].map(|number| RecordedStates::new(desync_reports(&lab, number)[0]).unwrap());
    let Divergence::Simulation {
        agreed_at,
        tick,
        fields,
        as_this_build,
    } = Divergence::between([&sound, &slipped])
    else {
        panic!("the inputs were the same");
    };
    assert_eq!((tick.0 - agreed_at.0, as_this_build), (1, [true, false]));
    assert_eq!(
        Vec::from_iter(fields.iter().map(|it| &it.field)),
        ["score[0]"]
    );
}

#[test]
fn a_machine_that_differs_again_is_out() {
    let lab = run(experiment(3, 12, &["corrupt:1@1", "corrupt:1@7"]));
    assert_eq!(game(&lab, 1).ending(), Some(&Ending::Outvoted));
    assert_eq!(confirmed_by(&lab, 0), [0, 2]);
}

#[test]
fn a_duel_whose_checksums_differ_is_void_even_at_the_whistle() {
    for fault in ["corrupt:1@1", "corrupt:1@3.9"] {
        let lab = run(experiment(2, 4, &[fault]));
        for number in 0..2 {
            assert_eq!(game(&lab, number).ending(), Some(&Ending::Void), "{fault}");
            assert_eq!(desync_reports(&lab, number).len(), 1);
        }
    }
}

#[test]
fn spectators_come_and_go_without_stopping_play() {
    let faults = [
        "spectate:3@1",
        "spectate:4@2",
        "freeze:4@3+2",
        "spectate:5@2",
        "crash:5@4",
    ];
    let lab = run(experiment(3, 8, &faults));
    assert_eq!(game(&lab, 0).history().plans().len(), 2);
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

/// Runs the fault schedule of each seed, and returns those that failed the audit.
fn failing_schedules(seeds: std::ops::Range<u64>) -> Vec<String> {
    let failure = |seed: u64| {
        let machines = match seed % 50 {
            0 => 10,
            n => [2, 3, 3, 4, 4, 5, 5][n as usize % 7],
        };
        let mut experiment = experiment(machines, 3, &[]);
        experiment.settings.seed = seed;
        experiment.settings.options.size = machines.div_ceil(2) as u8;
        experiment.conditions.loss = [0.0, 0.02, 0.05, 0.2][seed as usize % 4];
        experiment.conditions.round_trip = Duration::from_millis([30, 100, 300][seed as usize % 3]);
        experiment.faults = Fault::schedule(seed, machines, Duration::from_secs(3));
        let faults: Vec<_> = experiment.faults.iter().map(Fault::to_string).collect();
        let mut lab = lab(experiment);
        lab.run();
        let broken = lab.audit().err()?;
        Some(format!(
            "seed {seed}, {machines} machines, {faults:?}: {broken}"
        ))
    };
    seeds.into_par_iter().filter_map(failure).collect()
}

/// Set `DRAGBACK_SCHEDULES` to run more of them.
#[test]
fn random_fault_schedules_keep_every_promise() {
    let count = std::env::var("DRAGBACK_SCHEDULES").map_or(500, |n| n.parse().unwrap());
    let failing = failing_schedules(0..count);
    assert!(
        failing.is_empty(),
        "{} of {count}: {failing:#?}",
        failing.len()
    );
}
