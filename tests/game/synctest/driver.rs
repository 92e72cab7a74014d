//! The sync-test in the game's own driver, and `replay diff` on what that leaves.

use bevy::prelude::*;
use bevy_ggrs::GgrsSchedule;
use bevy_ggrs::prelude::SyncTestMismatch;
use dragback::drive::{Live, Pilot, StepSystems, SyncTest, headless_app};
use dragback::net::{Node, PlayerChoice, RoomSettings};
use dragback::sim::{Fx, Level, Tick};
use dragback::synctest::{Bug, Point};
use serde_json::json;

use super::last_line;
use crate::support::Home;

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
        "--plain --seed 1",
        "--replay a --live-bots",
    ] {
        let tested = home.run(&format!("synctest --headless --json {line}"));
        assert_eq!(tested.json()["hash"], played["hash"], "{line}");
    }
    assert_eq!(home.files_in("data/replays").len(), 0, "no person played");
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
