//! Local play and sync-test, through the real driver.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::GgrsSchedule;
use dragback::drive::{Live, Machine, Pilot, Shown, StepSystems, SyncTest, headless_app};
use dragback::net::{Card, Ending, Node, Terms};
use dragback::sim::{Character, Fx, Level, Mode, Options, Tick};

use crate::support::Home;

fn local_match(options: Options, character: Option<Character>) -> App {
    let card = Card {
        character,
        ..default()
    };
    let mut app = headless_app();
    app.insert_resource(Machine(Node::alone(vec![card], Terms::new(options, 5))))
        .insert_resource(Pilot::autopilot(Level::Normal));
    app
}

/// Runs a sync-test to the whistle, or to the tick that it objects to.
fn sync_test(mut app: App, check_distance: u8) -> Result<(), Tick> {
    app.insert_resource(SyncTest {
        check_distance,
        mismatch: None,
    });
    loop {
        app.update();
        app.world()
            .resource::<SyncTest>()
            .mismatch
            .map_or(Ok(()), Err)?;
        if let Some(ending) = app
            .world()
            .resource::<Machine>()
            .current()
            .unwrap()
            .ending()
        {
            assert!(matches!(ending, Ending::Whistle(_)));
            return Ok(());
        }
    }
}

#[test]
fn a_whole_match_passes_sync_test_and_ends_as_it_does_without_rollbacks() {
    let home = Home::new();
    let played = home
        .run("play --headless --seed 1 --record a --json")
        .json();
    assert!(played["complete"] == true && played["ticks"].as_u64() >= Some(10_800));
    for line in [
        "--seed 1 --check-distance 2",
        "--seed 1 --check-distance 7",
        "--replay a",
    ] {
        let tested = home
            .run(&format!("synctest --headless --json {line}"))
            .json();
        assert_eq!(tested["hash"], played["hash"], "{line}");
    }
    assert_eq!(home.files_in("data/replays").len(), 0, "no person played");
}

#[test]
fn sync_test_of_a_replay_that_stops_early_stops_with_it() {
    let home = Home::new();
    home.run("sim --record a --json").json();
    let bytes = std::fs::read(home.path("a")).unwrap();
    std::fs::write(home.path("half"), &bytes[..bytes.len() / 2]).unwrap();
    let tested = home.run("synctest --headless --replay half --json").json();
    assert_eq!(
        tested["hash"],
        home.run("replay verify half --json").json()["hash"]
    );
}

#[test]
fn sync_test_passes_in_both_modes_with_every_character() {
    for mode in Mode::ALL {
        for character in Character::ALL {
            // At five a side the bots play every character too.
            let options = Options { mode, ..default() };
            assert_eq!(sync_test(local_match(options, Some(character)), 4), Ok(()));
        }
    }
}

#[test]
fn sync_test_fails_when_state_is_kept_outside_the_snapshot() {
    // A gust whose strength builds in a `Local`, which no rollback restores.
    fn gust(mut live: ResMut<Live>, mut strength: Local<i32>) {
        if live.state.tick >= Tick(500) {
            *strength += 1;
            live.state.ball.velocity.y += Fx::ratio(*strength, 1000);
        }
    }
    for check_distance in [2, 7] {
        let mut app = local_match(default(), None);
        app.add_systems(GgrsSchedule, gust.after(StepSystems));
        assert_eq!(sync_test(app, check_distance), Err(Tick(500)));
    }
}

#[test]
fn a_match_runs_at_the_same_speed_at_any_frame_rate() {
    for frames_a_second in [30, 60, 144] {
        let mut app = local_match(default(), None);
        app.update();
        let frame = Duration::from_secs(1) / frames_a_second;
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        (0..10 * frames_a_second).for_each(|_| app.update());
        let tick = app.world().resource::<Shown>().state().tick;
        assert!(
            tick.0.abs_diff(600) <= 1,
            "tick {tick} at {frames_a_second}"
        );
    }
}

#[test]
fn recording_never_overwrites_and_a_bad_place_is_refused_before_kick_off() {
    let home = Home::new();
    let play = |seed| {
        home.run(&format!(
            "play --headless --seconds 5 --seed {seed} --record a.dragback --json"
        ))
    };
    let hashes = [1, 2].map(|seed| play(seed).json()["hash"].clone());
    for (file, hash) in ["a-2", "a"].into_iter().zip(hashes) {
        assert_eq!(
            home.run(&format!("replay verify {file}.dragback --json"))
                .json()["hash"],
            hash
        );
    }
    home.run("play --headless --record no/such/folder")
        .assert_fails_with("cannot record to no/such/folder");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_does_not_stop_the_match() {
    let played =
        Home::new().run("play --headless --seconds 10 --overtime 0 --record /dev/full --json");
    assert!(played.stdout.contains(r#""complete":true"#));
    assert!(played.status == Some(1) && played.stderr.contains("No space left"));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_there_is_one_line_that_says_so() {
    for line in ["", "play", "synctest"] {
        Home::new().run(line).assert_fails_with("no display");
    }
}

#[test]
fn a_game_killed_in_mid_match_leaves_all_but_its_last_two_seconds() {
    let home = Home::new();
    let line = "play --headless --seconds 3600 --record a --trace trace";
    let game = crate::support::Running::start(home.command(line));
    let has_played = || std::fs::metadata(home.path("trace")).is_ok_and(|it| it.len() > 500_000);
    crate::support::wait_for("some play", || has_played().then_some(()));
    drop(game);
    let shown = home.lines("trace").pop().unwrap()["tick"].as_u64().unwrap();
    let verified = home.run("replay verify a --json").json();
    assert_eq!(verified["complete"], false);
    // The newest tick on show is confirmed on the frame after.
    let kept = verified["ticks"].as_u64().unwrap();
    assert!(kept + 120 >= shown - 1, "{kept} of {shown}");
}
