//! Local play, through the real driver.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use dragback::drive::{Pilot, Presentation, headless_app};
use dragback::net::{Node, PlayerChoice, RoomSettings};
use dragback::sim::Level;

use crate::support::Home;

fn local_match() -> App {
    let mut app = headless_app();
    let node = Node::alone(
        vec![PlayerChoice::default()],
        RoomSettings::new(default(), 5),
    );
    dragback::drive::start_alone(app.world_mut(), node);
    app.insert_resource(Pilot::autopilot(Level::Normal));
    app
}

#[test]
fn a_match_runs_at_the_same_speed_at_any_frame_rate() {
    for frames_a_second in [30, 60, 144] {
        let mut app = local_match();
        app.update();
        let frame = Duration::from_secs(1) / frames_a_second;
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        (0..10 * frames_a_second).for_each(|_| app.update());
        let tick = app.world().resource::<Presentation>().state().tick;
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
