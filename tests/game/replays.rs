//! `replay verify` and `replay export`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Home, Running};

fn recorded(home: &Home) -> Value {
    home.run("sim --size 2 --seconds 60 --overtime 0 --seed 3 --record a --json")
        .json()
}

#[test]
fn verify_gives_the_result_that_was_played() {
    let home = Home::new();
    let (played, verified) = (recorded(&home), home.run("replay verify a --json").json());
    for key in ["ticks", "score", "hash", "complete"] {
        assert_eq!(verified[key], played[key], "{key}");
    }
    assert_eq!(verified["complete"], true);
}

#[test]
fn export_writes_a_line_for_each_tick_with_the_documented_keys() {
    let home = Home::new();
    let played = recorded(&home);
    let exported = home.run("replay export a --to jsonl").stdout;
    let ticks: Vec<Value> = exported
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(json!(ticks.len()), played["ticks"]);

    let last = ticks.last().unwrap();
    assert_eq!(
        (&last["tick"], &last["score"]),
        (&played["ticks"], &played["score"])
    );
    let events = |tick: &Value| tick["events"].as_array().unwrap().clone();
    let taken = |tick: &Value| {
        events(tick)
            .into_iter()
            .find(|e| e["kind"] == "possession" && e["seat"].is_u64())
    };
    let tick = ticks.iter().find(|tick| taken(tick).is_some()).unwrap();
    assert_eq!(
        (&tick["phase"], &tick["ball"]["carrier"]),
        (&json!("play"), &taken(tick).unwrap()["seat"])
    );

    let [home_player, away_player] = [0, 2].map(|seat| &ticks[0]["players"][seat]);
    assert_eq!(
        [
            &away_player["seat"],
            &away_player["team"],
            &away_player["health"]
        ],
        [2, 1, 100]
    );
    assert!(home_player["x"].as_f64() < Some(0.0), "team 0 attacks +x");
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let home = Home::new();
    recorded(&home);
    let mut export = home.command("replay export a --to jsonl");
    let mut child = export.stdout(std::process::Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_file_gets_one_line_that_names_it_and_the_cause() {
    let home = Home::new();
    recorded(&home);
    let good = fs::read(home.path("a")).unwrap();
    let with = |at: usize, byte| [&good[..at], &[byte], &good[at + 1..]].concat();
    let middle = good.len() / 2;
    for (name, bytes, cause) in [
        ("empty", Vec::new(), "empty: not a Dragback replay"),
        (
            "photo",
            b"\x89PNG\r\n\x1a\n".to_vec(),
            "photo: not a Dragback replay",
        ),
        ("newer", with(8, 9), "newer: file format 9"),
        ("rules", with(10, 9), "rules: rules version 9"),
        ("stub", good[..40].to_vec(), "stub: cut off"),
        (
            "damaged",
            with(middle, !good[middle]),
            "damaged: damaged at byte",
        ),
    ] {
        fs::write(home.path(name), bytes).unwrap();
        home.run(&format!("replay verify {name}"))
            .assert_fails_with(cause);
        home.run(&format!("replay export {name} --to jsonl"))
            .assert_fails_with(cause);
    }
    home.run("replay verify missing")
        .assert_fails_with("missing: ");
    home.run("replay verify .").assert_fails_with(".: ");

    let mut hostile = home.command("replay verify");
    hostile.arg("two\nlines\u{1b}[2J");
    Running::start(hostile)
        .finish()
        .assert_fails_with(r"two\nlines\u{1b}[2J");
}

#[test]
fn one_bad_file_does_not_hide_the_others() {
    let home = Home::new();
    recorded(&home);
    let bytes = fs::read(home.path("a")).unwrap();
    fs::write(home.path("half"), &bytes[..bytes.len() - 1]).unwrap();
    let verified = home.run("replay verify a missing half --json");
    verified.assert_fails_with("missing");
    let complete = |line| serde_json::from_str::<Value>(line).unwrap()["complete"].clone();
    assert_eq!(
        Vec::from_iter(verified.stdout.lines().map(complete)),
        [true, false]
    );
}

#[test]
fn bad_usage_has_status_2() {
    for line in [
        "sim --size 6",
        "sim --seconds 0",
        "sim --mode rugby",
        "replay verify",
        "fly",
    ] {
        assert_eq!(Home::new().run(line).status, Some(2), "{line}");
    }
}

#[test]
fn text_goes_out_and_comes_back_as_the_same_match_marked_as_tool_assisted() {
    let home = Home::new();
    let played = recorded(&home);
    assert_eq!(home.run("replay verify a --json").json()["standard"], true);
    let text = home.run("replay export a --to text").stdout;
    fs::write(home.path("script"), &text).unwrap();

    let imported = home.run("replay import script -o a --json").json();
    assert_eq!(imported["hash"], played["hash"]);
    let verified = home.run("replay verify a --json").json();
    assert_eq!(verified, imported);
    assert_eq!(
        [&verified["standard"], &verified["tool_assisted"]],
        [false, true]
    );
    let earlier = home.run("replay verify a-2 --json").json();
    assert_eq!(earlier["standard"], true, "the first file is kept");

    fs::write(home.path("script"), text.replace("size 2", "size two")).unwrap();
    home.run("replay import script -o b")
        .assert_fails_with("expected a whole number from 1 to 5");
    assert!(!home.path("b").exists());
}

#[test]
fn stats_map_each_shot() {
    let home = Home::new();
    recorded(&home);
    let stats = home.run("replay stats a --json").json();
    let shots = |team: usize| stats["teams"][team]["shots"].as_u64().unwrap();
    let mapped = stats["shot_map"].as_array().unwrap().len() as u64;
    assert!(mapped > 0 && mapped == shots(0) + shots(1));
    assert_eq!(stats["player_heat"].as_array().unwrap().len(), 4);
}

#[test]
fn a_runs_time_and_splits_are_verified_and_exported_for_livesplit() {
    let home = Home::new();
    let ghost = include_bytes!("../../assets/ghosts/slalom.dragback");
    fs::write(home.path("run"), ghost).unwrap();
    let verified = home.run("replay verify run --json").json();
    let splits = verified["split_ticks"].as_array().unwrap();
    assert_eq!(splits.last(), Some(&verified["time_ticks"]));
    assert!(
        verified["trial"] == "slalom" && verified["medal"].is_null(),
        "it is a script's"
    );

    let lss = home.run("replay export run --to lss").stdout;
    let run = livesplit_core::run::parser::livesplit::parse(&lss).unwrap();
    let ticks = |segment: &livesplit_core::Segment| {
        let time = segment.personal_best_split_time().game_time.unwrap();
        json!((time.total_seconds() * 60.0).round() as u64)
    };
    assert_eq!(&Vec::from_iter(run.segments().iter().map(ticks)), splits);

    recorded(&home);
    home.run("replay export a --to lss")
        .assert_fails_with("a: a match, not a run");
}

#[test]
fn the_list_names_each_trial() {
    let listed = Home::new().run("trial --list --json").stdout;
    let name = |line| serde_json::from_str::<Value>(line).unwrap()["name"].clone();
    assert_eq!(
        Vec::from_iter(listed.lines().map(name)),
        [
            "slalom", "walls", "targets", "curl", "keeper", "gauntlet", "tour", "hairpins",
            "needle", "pinball", "sniper", "ambush", "counter"
        ]
    );
    assert_eq!(Home::new().run("trial marathon").status, Some(2));
}
