//! `synctest`: each classic bug is caught and named, and nothing else is.

#[cfg(feature = "game")]
mod driver;

use dragback::synctest::Bug;
use serde_json::{Value, json};

use crate::support::{Finished, Home};

/// Home's taker dribbles, and shoots at tick 205. Seat 3 stands still until tick 181.
const SCRIPT: &str = "kick-off home\nseat 0\n100\n100 up\n1 shoot\n200\nseat 3\n180\n220 left";

fn scripted() -> Home {
    let home = Home::new();
    std::fs::write(home.path("script"), SCRIPT).unwrap();
    home.run("replay import script -o a --json").json();
    home
}

fn last_line(finished: &Finished) -> Value {
    assert_eq!(finished.status, Some(1), "{finished:?}");
    serde_json::from_str(finished.stdout.lines().last().unwrap()).unwrap()
}

/// The tick, the phase and the fields of a failed test's mismatch.
fn named(mismatch: &Value) -> Value {
    let fields = mismatch["fields"].as_array().unwrap();
    assert!(fields.iter().all(|it| it["values"][0] != it["values"][1]));
    let fields = Vec::from_iter(fields.iter().map(|it| &it["field"]));
    json!([mismatch["tick"], mismatch["phase"], fields])
}

#[test]
fn each_planted_bug_is_named_by_tick_phase_and_field_and_its_replay_shows_it_again() {
    let home = scripted();
    for bug in Bug::ALL {
        let expected = match bug {
            Bug::UnsavedState => json!([120, "ball", ["ball.velocity.y"]]),
            Bug::Clock => json!([120, "movement", ["players[3].velocity.x"]]),
            Bug::Random => json!([206, "kicks", ["ball.velocity.y"]]),
            Bug::HashOrder => json!([120, "collisions", ["ball.position.x", "ball.position.y"]]),
            Bug::Float => json!([121, "movement", ["players[3].position.x"]]),
            Bug::LiveInput => json!([175, "movement", ["players[3].velocity.x"]]),
            Bug::OneShot => json!([120, "timers", ["ball.rise"]]),
            Bug::OutsideSchedule => json!([120, "between-frames", ["ball.position.x"]]),
        };
        let line = format!("synctest --headless --replay a --inject {bug} --json");
        let failed = home.run(&line);
        if cfg!(feature = "game") {
            let plain = last_line(&home.run(&format!("{line} --plain")));
            assert_eq!(named(&plain["mismatch"]), expected, "{bug}, with no driver");
        }
        failed.assert_fails_with(&format!("sync-test failed at tick {}", expected[0]));
        let mismatch = &last_line(&failed)["mismatch"];
        assert_eq!(named(mismatch), expected, "{bug}");

        let words = mismatch["reproduce"].as_array().unwrap().iter();
        let line = Vec::from_iter(words.map(|word| word.as_str().unwrap())).join(" ");
        let again = last_line(&home.run(&format!("{line} --json")));
        assert_eq!(named(&again["mismatch"]), expected, "{bug}, again");
        let replay = mismatch["replay"].as_str().unwrap();
        let mended = home.run(&format!("synctest --headless --replay {replay} --json"));
        assert_eq!(mended.json()["mismatch"], Value::Null);
    }
}

#[test]
fn a_mismatch_reads_as_a_table_and_a_command() {
    let failed = scripted().run("synctest --headless --replay a --inject ONE-SHOT");
    let (table, command) = failed.stdout.split_once("\nTo see it again: ").unwrap();
    assert_eq!(
        table,
        "Seed 0: Tick 120 differs after its timers phase.
  field      first played  played again
  ball.rise  5             0"
    );
    assert!(command.starts_with("dragback synctest --headless --replay data/desyncs/"));
}

#[test]
fn a_series_gives_a_line_for_each_seed_and_stops_at_the_first_that_fails() {
    let home = Home::new();
    let lines = |finished: Finished| -> Vec<Value> {
        let lines = finished.stdout.lines();
        lines.map(|it| serde_json::from_str(it).unwrap()).collect()
    };
    let game = "--matches 3 --seed 4 --seconds 8 --overtime 0 --json";
    let mut hashes = Vec::new();
    for buttons in ["autopilot", "bots", "random"] {
        let tested = home.run(&format!("synctest {game} --buttons {buttons}"));
        let (verdict, tested) = (tested.stderr.clone(), lines(tested));
        let ticks: u64 = tested.iter().map(|it| it["ticks"].as_u64().unwrap()).sum();
        assert!(ticks >= 1440 && verdict.trim() == format!("No mismatch in {ticks} ticks."));
        assert!(tested.iter().map(|it| &it["seed"]).eq(&[4, 5, 6]));
        hashes.push(Vec::from_iter(tested.iter().map(|it| it["hash"].clone())));
    }
    let simulated = lines(home.run(&format!("sim {game}")));
    assert!(simulated.iter().map(|it| &it["hash"]).eq(&hashes[1]));
    assert!(hashes[0] != hashes[1] && hashes[2] != hashes[1]);

    let failed = lines(home.run(&format!("synctest {game} --inject unsaved-state")));
    assert_eq!((failed.len(), &failed[0]["seed"]), (1, &json!(4)));
}

#[test]
fn every_golden_replay_passes_and_a_cut_one_stops_where_it_does() {
    let home = Home::new();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden");
    let mut files = home.files_in(folder);
    files.retain(|file| file.extension().is_some_and(|it| it == "dragback"));
    assert!(files.len() > 10);
    home.run("sim --record a --json").json();
    let bytes = std::fs::read(home.path("a")).unwrap();
    std::fs::write(home.path("half"), &bytes[..bytes.len() / 2]).unwrap();
    for file in files.iter().chain([&home.path("half")]) {
        std::fs::copy(file, home.path("b")).unwrap();
        let tested = home.run("synctest --headless --check-distance 2 --replay b --json");
        let verified = home.run("replay verify b --json");
        assert_eq!(tested.json()["hash"], verified.json()["hash"], "{file:?}");
    }
}

#[test]
fn both_modes_and_every_size_pass() {
    let home = Home::new();
    for (mode, size) in ["brawl", "classic"]
        .into_iter()
        .flat_map(|it| (1..=5).map(move |n| (it, n)))
    {
        let game = format!("--mode {mode} --size {size} --seconds 40 --overtime 10 --seed {size}");
        let line = format!("synctest --headless --check-distance 3 --buttons random {game} --json");
        assert_eq!(home.run(&line).json()["complete"], true, "{game}");
    }
}

#[test]
fn a_bug_that_starts_late_is_shrunk_to_a_short_replay_that_shows_it_too() {
    let home = Home::new();
    let script = "size 1\nkick-off home\nseat 0\n100\n".to_owned()
        + &"20 up\n20 down\n".repeat(12)
        + "1 shoot\n99";
    std::fs::write(home.path("script"), script).unwrap();
    home.run("replay import script -o a --json").json();
    let test = |file: &str| {
        let failed = home.run(&format!(
            "synctest --headless --replay {file} --inject random --json"
        ));
        last_line(&failed)["mismatch"].clone()
    };
    let late = test("a");
    let early = test(late["shrunk"]["replay"].as_str().unwrap());
    assert!(
        late["tick"].as_u64() > Some(580) && early["tick"].as_u64() < Some(130),
        "{late} {early}"
    );
    assert_eq!(named(&early)[2], named(&late)[2]);
}
