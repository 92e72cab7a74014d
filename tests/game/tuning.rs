//! `dragback tuning`, and `--tuning` on each command.

use std::fs;

use serde_json::json;

use crate::support::Home;

const SHORT: &str = "--seconds 5 --overtime 0 --seed 1 --json";

/// A folder with a file called `fast`.
fn home() -> Home {
    let home = Home::new();
    fs::write(home.path("fast"), "run_mps = 9.25\n").unwrap();
    home
}

#[track_caller]
fn assert_is_fast(home: &Home, replay: &str) {
    let verified = home.run(&format!("replay verify {replay} --json")).json();
    assert_eq!(verified["tuning"], json!({"run_mps": 9.25}));
}

#[test]
fn the_printed_table_changes_nothing_and_an_edit_changes_every_match() {
    let home = home();
    fs::write(home.path("all"), home.run("tuning").stdout).unwrap();
    let hash = |flags| home.run(&format!("sim {SHORT} {flags}")).json()["hash"].clone();
    assert_eq!(hash("--tuning all"), hash(""));
    assert_ne!(hash("--tuning fast --record a"), hash(""));
    assert_is_fast(&home, "a");
    assert_ne!(hash("--matches 2 --tuning fast"), hash("--matches 2"));
}

#[test]
fn the_table_as_json_has_a_files_changes_and_each_range() {
    let table = home().run("tuning fast --json").json();
    assert_eq!(table["run_mps"]["value"], 9.25);
    assert_eq!(table["charge_ticks"]["whole"], true);
    assert_eq!(
        table["body_radius_m"],
        json!({"value": 0.45, "min": 0.2, "max": 0.8, "whole": false,
               "meaning": "The radius of a player or keeper."})
    );
}

#[test]
fn a_bad_file_is_named_with_its_line_by_every_command() {
    let home = Home::new();
    fs::write(home.path("bad"), "\nrun_mps = 99").unwrap();
    fs::write(home.path("big"), "\n".repeat(1 << 20)).unwrap();
    for command in [
        "tuning",
        "sim --tuning",
        #[cfg(feature = "game")]
        "play --headless --tuning",
        #[cfg(all(feature = "game", feature = "server"))]
        "host --headless --bind 127.0.0.1:0 --tuning",
        #[cfg(feature = "game")]
        "synctest --headless --tuning",
        #[cfg(feature = "game")]
        "netlab --machines 2 --tuning",
        #[cfg(feature = "game")]
        "film shots --from 1 --tuning",
        #[cfg(feature = "game")]
        "trial slalom --tuning",
    ] {
        for (file, cause) in [
            ("bad", "bad: line 2: expected a number from 2 to 10"),
            ("big", "big: larger than the limit of 64 KiB"),
            ("missing", "missing: "),
        ] {
            (home.run(&format!("{command} {file}"))).assert_fails_with(cause);
        }
    }
}

#[cfg(feature = "game")]
#[test]
fn the_driver_plays_with_the_file() {
    for command in [
        "play --headless",
        "synctest --headless",
        "netlab --machines 2",
    ] {
        let home = home();
        home.run(&format!("{command} {SHORT} --tuning fast --record a"))
            .json();
        assert_is_fast(&home, "a");
    }
}

#[cfg(all(feature = "game", feature = "server"))]
#[test]
fn quick_matches_and_public_rooms_refuse_it() {
    for command in ["quick", "host --bind 127.0.0.1:0 --public Ours"] {
        let refused = home().run(&format!("{command} --headless --tuning fast"));
        assert_eq!(refused.status, Some(2), "{refused:?}");
        assert!(refused.stderr.contains("--tuning"), "{refused:?}");
    }
}
