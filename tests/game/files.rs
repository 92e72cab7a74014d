//! Commands that write files or print, run at once or with nobody reading.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;

use crate::support::{Home, Running, wait_for};

/// The hash of each file in `home`, all of which must be replays.
fn hashes_in(home: &Home) -> BTreeSet<String> {
    let files = home.files_in(".").into_iter().filter(|it| it.is_file());
    let verify = |file: std::path::PathBuf| format!("replay verify {} --json", file.display());
    let summaries = files.map(|file| home.run(&verify(file)).json());
    summaries.map(|it| it["hash"].to_string()).collect()
}

/// The status of `line` when its standard output is a pipe that has no reader.
fn status_with_no_reader(home: &Home, line: &str) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = home.command(line);
    let mut child = (command.stdout(writer).stderr(Stdio::null()).spawn()).unwrap();
    wait_for("the process to exit", || child.try_wait().unwrap()).code()
}

#[test]
fn twelve_commands_that_record_to_one_name_leave_twelve_replays() {
    let home = Home::new();
    let line =
        |seed| format!("sim --seconds 5 --overtime 0 --seed {seed} --record x.dragback --json");
    let running = Vec::from_iter((0..12).map(|seed| Running::start(home.command(&line(seed)))));
    let played = running.into_iter().map(|it| it.finish().json());
    let played = BTreeSet::from_iter(played.map(|summary| summary["hash"].to_string()));
    assert_eq!((hashes_in(&home), played.len()), (played, 12));
}

#[test]
fn a_failure_is_status_1_and_a_success_0_though_nobody_reads_the_output() {
    let home = Home::new();
    for (name, seed) in [("a", 1), ("b", 2)] {
        (home.run(&format!(
            "sim --seconds 5 --overtime 0 --seed {seed} --record {name} --json"
        )))
        .json();
    }
    fs::write(home.path("damaged"), "DRAGBACK").unwrap();
    for (line, status) in [
        ("replay verify a damaged", 1),
        ("replay diff a b", 1),
        ("replay diff a a", 0),
        ("replay export a --to jsonl", 0),
        (
            "sim --matches 4000000000 --seconds 1 --overtime 0 --json",
            0,
        ),
    ] {
        assert_eq!(status_with_no_reader(&home, line), Some(status), "{line}");
    }
}

#[cfg(feature = "game")]
#[test]
fn netlab_records_though_nobody_reads_the_output() {
    let home = Home::new();
    let line = "netlab --machines 2 --size 1 --seconds 2 --overtime 0 --record a";
    assert_eq!(status_with_no_reader(&home, line), Some(0));
    assert_eq!(home.run("replay verify a --json").json()["complete"], true);
}

#[cfg(all(feature = "game", unix))]
#[test]
fn a_short_match_played_during_a_long_one_with_the_same_record_name_is_kept_too() {
    let home = Home::new();
    let line =
        |seconds| format!("play --headless --overtime 0 --seconds {seconds} --record x --json");
    let long = Running::start(home.command(&line(120)));
    wait_for("its file", || home.path("x").exists().then_some(()));
    let signal = |name| {
        let kill = format!("kill -{name} {}", long.child.id());
        std::process::Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap();
    };
    signal("STOP");
    let short = home.run(&line(2)).json();
    signal("CONT");
    let played = [long.finish().json(), short].map(|summary| summary["hash"].to_string());
    assert_eq!(hashes_in(&home), played.into());
}

#[cfg(feature = "game")]
#[test]
fn a_trace_destroys_neither_an_earlier_replay_nor_its_own_match() {
    let home = Home::new();
    let earlier = home
        .run("sim --seconds 5 --overtime 0 --record x --json")
        .json();
    let line = "play --headless --seconds 2 --overtime 0 --trace x --record x --json";
    let played = home.run(line).json();
    assert!(home.lines("x").len() >= 120);
    for (file, summary) in [("x-2", earlier), ("x-3", played)] {
        let verified = home.run(&format!("replay verify {file} --json")).json();
        assert_eq!(verified["hash"], summary["hash"]);
    }
}
