//! Whole driver apps on a simulated network.

use dragback::replay::{Note, Replay};
use rayon::prelude::*;
use serde_json::Value;

use crate::support::Home;

const ORDINARY: &str = "--rtt 100 --jitter 10 --loss 2 --reorder 1 --duplicate 1 --overtime 0";

fn netlab(home: &Home, line: &str) -> Value {
    home.run(&format!("netlab --json {line}")).json()
}

fn hashes(report: &Value) -> Vec<&Value> {
    let machines = report["machines"].as_array().unwrap().iter();
    let mut hashes: Vec<_> = machines
        .filter(|m| m["complete"] == true)
        .map(|m| &m["hash"])
        .collect();
    hashes.dedup();
    hashes
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn ten_machines_meet_the_promises_on_an_ordinary_connection() {
    let home = Home::new();
    let report = netlab(&home, &format!("--machines 10 {ORDINARY} --record a"));
    assert_eq!(
        hashes(&report),
        [&home.run("replay verify a --json").json()["hash"]]
    );
    assert_eq!(
        report["machines"][0]["confirmed_by"]
            .as_array()
            .unwrap()
            .len(),
        10
    );

    assert_eq!(
        [
            &report["input_delay_ticks"],
            &report["press_to_effect_ticks"]
        ],
        [2, 2]
    );
    for figure in ["reach_to_ball_ticks", "dead_balls", "results_taken_back"] {
        assert_eq!(report[figure], 0, "{figure}");
    }
    assert!(
        (1..=400).contains(&number(&report["ball_error_mm"])),
        "{report}"
    );
    let possessions = &report["possessions"];
    assert!(number(&possessions["shown"]) > 50 && number(&report["deepest_rollback_ticks"]) > 2);
    assert!(20 * number(&possessions["taken_away"]) <= number(&possessions["shown"]));
    assert!(100 * number(&report["ticks_stalled"]) < number(&report["ticks_due"]));
    assert!(number(&report["upload_bytes_per_second"]) <= 20_000);
}

/// Asserts the promises to the healthy machines, whose figures are at the top of `report`.
fn assert_undisturbed(report: &Value, line: &str) {
    let figure = |name| number(&report[name]);
    let is_undisturbed = 100 * figure("ticks_stalled") < figure("ticks_due")
        && figure("longest_pause_ms") <= 100
        && 1000 * figure("inputs_late") < figure("inputs_ruled")
        && figure("seats_lost") + figure("results_taken_back") == 0
        && figure("upload_bytes_per_second") <= 20_000;
    assert!(is_undisturbed, "{line}: {report}");
}

#[test]
fn bad_machines_are_measured_apart_and_do_not_disturb_the_healthy_ones() {
    let cases = [
        (3, "slow=3:2@1"),
        (3, "lag=900:2@1"),
        (4, "partition:3@2+2/4"),
        (4, "quit:0@2 --fault rejoin:0@5 --fault crash:0@8"),
        (
            10,
            "freeze:1@2+0.9/2 --fault lose-sent=80:2@1 --fault lose-received=90:3@1",
        ),
    ];
    cases.into_par_iter().for_each(|(machines, faults)| {
        let line = format!("--machines {machines} --seconds 12 {ORDINARY} --fault {faults}");
        let mut report = netlab(&Home::new(), &line);
        assert_undisturbed(&report, &line);
        // A machine that hears only a tenth of what it is sent may be cut off, if it says so.
        if machines == 10 && report["machines"][3]["room_result"] == false {
            report["machines"].as_array_mut().unwrap().remove(3);
        }
        assert_eq!(hashes(&report).len(), 1);
        assert_eq!(
            report["machines"][if machines == 10 { 0 } else { 1 }]["input_delay_ticks"],
            2
        );
        let faulty = &report["faulty"];
        assert!(number(&faulty["inputs_late"]) > 0, "{line}: {report}");
        assert!(
            number(&faulty["longest_return_ms"]) <= 1000,
            "{line}: {report}"
        );
    });
}

#[test]
fn the_top_level_input_delay_is_the_largest() {
    let line = "--machines 3 --seconds 4 --overtime 0 --rtt 30 --last-rtt 200";
    let report = netlab(&Home::new(), line);
    let delays = [0, 1, 2].map(|machine| &report["machines"][machine]["input_delay_ticks"]);
    assert_eq!(delays, [1, 1, 3]);
    assert_eq!(report["input_delay_ticks"], 3);
    assert!(report.get("faulty").is_none());
}

#[test]
fn a_machine_that_is_cut_off_for_good_says_that_its_result_is_not_the_rooms() {
    let line = format!("--machines 3 --seconds 5 {ORDINARY} --fault partition:2@1");
    let report = netlab(&Home::new(), &line);
    let results = [0, 1, 2].map(|machine| &report["machines"][machine]["room_result"]);
    assert_eq!(results, [true, true, false]);
}

#[test]
fn verify_names_who_signed_and_refuses_a_signed_match_with_another_name_in_it() {
    let home = Home::new();
    let line = format!("--machines 3 --seconds 5 {ORDINARY} --fault crash:1@1 --record a");
    netlab(&home, &line);
    let verified = home.run("replay verify a --json").json();
    assert_eq!(verified["signed_by"].as_array().unwrap().len(), 2);
    assert_eq!(verified["unsigned_by"][0], "Player 1");

    let mut replay = Replay::open(&home.path("a")).unwrap();
    let mut roster = replay.roster_at(replay.end());
    roster.seats.swap(0, 9);
    replay.note(Note::Roster(Box::new(roster)));
    std::fs::write(home.path("b"), replay.to_bytes()).unwrap();
    home.run("replay verify b")
        .assert_fails_with("did not sign this match");
}

#[test]
fn bad_connections_still_finish_in_agreement() {
    for network in [
        "--rtt 300 --jitter 30",
        "--loss 20 --jitter 10",
        "--rtt 30 --last-rtt 200",
    ] {
        let report = netlab(
            &Home::new(),
            &format!("--machines 5 --seconds 20 --overtime 0 {network}"),
        );
        assert_eq!(
            report["machines"][4]["confirmed_by"]
                .as_array()
                .unwrap()
                .len(),
            5
        );
        assert_eq!(report["results_taken_back"], 0);
    }
}

#[test]
fn a_fast_clock_eases_off_without_stalling() {
    let report = netlab(
        &Home::new(),
        &format!("--machines 4 --seconds 60 {ORDINARY} --drift 2"),
    );
    assert_eq!(report["ticks_stalled"], 0);
    assert!(
        number(&report["longest_pause_ms"]) <= 34,
        "two frames at most"
    );
}

#[test]
fn one_seed_always_gives_one_log() {
    let home = Home::new();
    let faults = "--fault crash:1@2 --fault rejoin:1@5 --fault corrupt:2@9";
    let run = |seed, file: &str| {
        netlab(
            &home,
            &format!("--machines 4 --seconds 15 {ORDINARY} {faults} --seed {seed} --record {file}"),
        );
        std::fs::read(home.path(file)).unwrap()
    };
    assert_eq!(run(1, "a"), run(1, "b"));
    assert_ne!(run(1, "c"), run(2, "d"));
}

#[test]
fn a_corrupted_state_is_caught_and_voids_a_duel() {
    let duel = Home::new().run("netlab --machines 2 --seconds 10 --fault corrupt:1@2");
    duel.assert_fails_with("no machine finished");
    assert_eq!(duel.stdout.matches("the match is void").count(), 2);
}

#[test]
fn traces_show_a_goal_only_once_and_only_when_the_log_has_it() {
    let home = Home::new();
    let line =
        "--machines 4 --size 2 --seconds 90 --overtime 0 --rtt 300 --fault spectate:4@0 --trace t";
    let score = netlab(&home, line)["machines"][0]["score"].clone();
    let total = |score: &Value| number(&score[0]) + number(&score[1]);
    assert!(total(&score) > 0, "choose a seed with a goal");
    for machine in 0..5 {
        let frames = home.lines(&format!("t/{machine}.jsonl"));
        assert!(
            frames
                .iter()
                .map(|frame| total(&frame["score"]))
                .is_sorted()
        );
        let events = frames
            .iter()
            .flat_map(|frame| frame["events"].as_array().unwrap());
        assert_eq!(
            events.filter(|e| e["kind"] == "goal").count() as u64,
            total(&score)
        );
        let last = frames.last().unwrap();
        assert_eq!(
            last["local"].as_array().unwrap().len(),
            usize::from(machine < 4)
        );
    }
}

#[test]
fn scripted_duels_are_fought_and_either_machine_can_win() {
    let duels = netlab(&Home::new(), "--machines 2 --jitter 10 --loss 2 --duels 40");
    assert_eq!(duels["fought"], 40);
    for winner in ["creator_won", "lower_seat_won"] {
        assert!((8..=32).contains(&number(&duels[winner])), "{duels}");
    }
}

/// `netlab` fails if a promise is broken. Set `DRAGBACK_SOAK` to run more schedules.
#[test]
fn seeded_fault_schedules_keep_every_promise() {
    let count: u64 = std::env::var("DRAGBACK_SOAK").map_or(30, |n| n.parse().unwrap());
    (0..count).into_par_iter().for_each(|seed| {
        let machines = [10, 4, 3, 5, 3, 4, 7][seed as usize % 7];
        let line = format!(
            "netlab --machines {machines} --seconds 20 {ORDINARY} --random-faults --seed {seed}"
        );
        let run = Home::new().run(&format!("{line} --json"));
        // With few machines, the faults can leave nobody, or no majority to settle a desync.
        let left_nobody = machines < 5 && run.stderr.contains("no machine finished");
        assert!(run.status == Some(0) || left_nobody, "{line}: {run:#?}");
        // An even seed's faults fall on a third of the machines at most, but broken links name
        // their other ends too, which can leave no machine to count as healthy.
        if seed.is_multiple_of(2) && number(&run.json()["ticks_due"]) > 0 {
            assert_undisturbed(&run.json(), &line);
        }
    });
}
