//! `synctest` and `replay diff`: each classic bug is caught and named, and nothing else is.

use bevy::prelude::*;
use bevy_ggrs::GgrsSchedule;
use bevy_ggrs::prelude::SyncTestMismatch;
use dragback::drive::{Live, Pilot, StepSystems, SyncTest, headless_app};
use dragback::net::{Node, PlayerChoice, RoomSettings};
use dragback::sim::{Fx, Level, Tick};
use dragback::synctest::{Bug, Point};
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
        let failed = home.run(&format!(
            "synctest --headless --replay a --inject {bug} --json"
        ));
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
fn a_match_ends_as_it_does_without_rollbacks() {
    let home = Home::new();
    let played = home
        .run("play --headless --seed 1 --record a --json")
        .json();
    assert!(played["complete"] == true && played["ticks"].as_u64() >= Some(10_800));
    for line in [
        "--seed 1 --check-distance 2",
        "--seed 1 --check-distance 7",
        "--replay a",
        "--replay a --live-bots",
    ] {
        let tested = home.run(&format!("synctest --headless --json {line}"));
        assert_eq!(tested.json()["hash"], played["hash"], "{line}");
    }
    assert_eq!(home.files_in("data/replays").len(), 0, "no person played");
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

fn under_test(check_distance: u8, bug: Option<Bug>) -> App {
    let mut app = headless_app();
    let node = Node::alone(
        vec![PlayerChoice::default()],
        RoomSettings::new(default(), 5),
    );
    dragback::drive::start_alone(app.world_mut(), node);
    app.insert_resource(Pilot::autopilot(Level::Normal))
        .insert_resource(SyncTest::new(check_distance, bug));
    app
}

#[test]
fn a_system_beside_the_rules_is_caught_between_ticks() {
    fn gust(mut live: ResMut<Live>, mut strength: Local<i32>) {
        if live.state.tick >= Tick(500) {
            *strength += 1;
            live.state.ball.velocity.y += Fx::ratio(*strength, 1000);
        }
    }
    for check_distance in [2, 7, 32] {
        let mut app = under_test(check_distance, None);
        app.add_systems(GgrsSchedule, gust.after(StepSystems));
        (0..510).for_each(|_| app.update());
        let mismatch = app.world().resource::<SyncTest>().mismatch().unwrap();
        assert_eq!(
            (mismatch.tick, mismatch.phase),
            (Tick(500), Point::BetweenTicks)
        );
        assert_eq!(mismatch.fields[0].field, "ball.velocity.y");
    }
}

/// ggrs saves a tick only once it has been played again, so it never sees the first playing.
#[test]
fn checksums_alone_would_miss_two_of_the_bugs() {
    #[derive(Resource)]
    struct Noticed;
    let is_missed = |&bug: &Bug| {
        let mut app = under_test(7, Some(bug));
        app.add_observer(|_: On<SyncTestMismatch>, mut commands: Commands| {
            commands.insert_resource(Noticed);
        });
        (0..900).for_each(|_| app.update());
        !app.world().contains_resource::<Noticed>()
    };
    let missed = Vec::from_iter(Bug::ALL.into_iter().filter(is_missed));
    assert_eq!(missed, [Bug::OneShot, Bug::OutsideSchedule]);
}

#[test]
fn a_desync_leaves_a_report_on_each_machine_and_diff_names_the_field() {
    let home = Home::new();
    let lab = "netlab --machines 3 --seconds 10 --overtime 0 --fault corrupt:1@3 --desyncs out";
    home.run(&format!("{lab} --json")).json();
    let [sound, slipped, also_sound] = [0, 1, 2].map(|number| {
        let [report] = home.files_in(format!("out/{number}")).try_into().unwrap();
        format!("out/{number}/{}", report.file_name().unwrap().display())
    });
    let diff = |a: &str, b: &str| home.run(&format!("replay diff {a} {b} --json"));

    let found = last_line(&diff(&sound, &slipped));
    assert_eq!(found["diverged"], "simulation");
    let tick = found["tick"].as_u64().unwrap();
    assert!(
        (150..210).contains(&tick) && found["agreed_at"] == tick - 1,
        "{found}"
    );
    assert_eq!(found["as_this_build"], json!([true, false]));
    let fields = found["fields"].as_array().unwrap();
    assert!(
        fields.iter().any(|it| it["field"] == "ball.spin"),
        "{found}"
    );

    let others = diff(&sound, &also_sound).stdout;
    assert!(others.contains(r#""nothing""#) || others.contains(r#""length""#));
    assert_eq!(diff(&slipped, &slipped).json()["diverged"], "nothing");
    diff(&sound, "nowhere").assert_fails_with("nowhere");
}
