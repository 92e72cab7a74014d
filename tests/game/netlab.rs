//! Whole driver apps on a simulated network.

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

#[test]
fn a_slow_machine_is_measured_apart_from_the_healthy_ones() {
    let line = format!("--machines 3 --size 2 --seconds 8 {ORDINARY}");
    let report = netlab(&Home::new(), &line);
    assert!(report.get("faulty").is_none());
    assert_eq!(report["machines"][2]["input_delay_ticks"], 2);
    assert!(number(&report["player_error_mm"]) > 0);

    let report = netlab(&Home::new(), &format!("{line} --fault slow=10:2@0"));
    assert_eq!(hashes(&report).len(), 1);
    // It still plays every tick, six to a frame.
    let (own, others) = (&report["faulty"]["inputs"], &report["inputs"]);
    assert!((2 * number(own)).abs_diff(number(others)) < 60, "{report}");
    assert_eq!(
        [&report["seats_lost"], &report["faulty"]["seats_lost"]],
        [0, 0]
    );
}

#[test]
fn the_pause_is_under_a_second_for_a_quit_or_a_join_and_under_two_for_a_crash() {
    for (faults, limit_ms) in [("quit:0@3 --fault rejoin:0@6", 1000), ("crash:0@3", 2000)] {
        let line = format!("--machines 10 --seconds 12 {ORDINARY} --fault {faults}");
        let report = netlab(&Home::new(), &line);
        assert!(
            (50..limit_ms).contains(&number(&report["longest_pause_ms"])),
            "{report}"
        );
        assert_eq!(report["machines"][0]["complete"], faults.contains("rejoin"));
    }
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
        let machines = [10, 4, 5, 7, 3][seed as usize % 5];
        let line = format!(
            "netlab --machines {machines} --seconds 20 {ORDINARY} --random-faults --seed {seed}"
        );
        let run = Home::new().run(&line);
        // With few machines, the faults can leave nobody, or no majority to settle a desync.
        let left_nobody = machines < 5 && run.stderr.contains("no machine finished");
        assert!(run.status == Some(0) || left_nobody, "{line}: {run:#?}");
    });
}
