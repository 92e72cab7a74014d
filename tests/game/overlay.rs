//! What the developer overlay asks of the driver: stepping, and added lag.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use dragback::drive::{
    Freeze, Lag, Machine, Pilot, Presentation, SessionHealth, headless_app, start_alone,
};
use dragback::net::lab::Conditions;
use dragback::net::{Ending, Match, Node, PlayerChoice, RoomSettings};
use dragback::replay::Replay;
use dragback::sim::{Level, Options};

use crate::support::Home;

/// A ten-second match, two seconds after it was started. Its frames do not line up with its ticks.
fn playing(conditions: Option<Conditions>) -> App {
    let options = Options {
        seconds: 10,
        overtime_seconds: Some(0),
        ..default()
    };
    let (mut app, frame) = (headless_app(), Duration::from_millis(23));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .insert_resource(Pilot::autopilot(Level::Normal));
    let node = Node::alone(vec![PlayerChoice::default()], RoomSettings::new(options, 5));
    start_alone(app.world_mut(), node);
    Lag::restart(app.world_mut(), conditions);
    wait(&mut app, 90);
    app
}

fn link(round_trip_ms: u64, loss: f64) -> Conditions {
    Conditions {
        round_trip: Duration::from_millis(round_trip_ms),
        jitter: Duration::from_millis(round_trip_ms / 8),
        loss,
        ..default()
    }
}

/// Runs some frames, and returns their deepest rollback.
fn wait(app: &mut App, frames: u32) -> u32 {
    let frame = |_| {
        app.update();
        app.world().resource::<Presentation>().rollback
    };
    (0..frames).map(frame).max().unwrap()
}

fn tick(app: &App) -> u32 {
    app.world().resource::<Presentation>().state().tick.0
}

fn game(app: &App) -> &Match {
    app.world().resource::<Machine>().current().unwrap()
}

/// Plays to the whistle, and returns how many machines finished with the same log.
fn finish(app: &mut App) -> usize {
    wait(app, 700);
    let history = game(app).history();
    assert_eq!(history.replay().verify().as_ref(), Ok(history.state()));
    match game(app).ending() {
        Some(Ending::Whistle(machines)) => machines.len(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_step_is_exactly_one_tick_with_or_without_lag() {
    for (conditions, machines) in [(None, 1), (Some(link(200, 0.1)), 2)] {
        let mut app = playing(conditions);
        let start = tick(&app);
        app.init_resource::<Freeze>();
        // Longer than any silence that the protocol puts up with.
        wait(&mut app, 600);
        assert!(start > 60 && tick(&app) == start);
        assert!(game(&app).history().replay().is_standard());
        for steps in 1..=200 {
            app.world_mut().resource_mut::<Freeze>().step();
            wait(&mut app, 12);
            assert_eq!(tick(&app), start + steps);
        }

        app.world_mut().remove_resource::<Freeze>();
        assert_eq!(finish(&mut app), machines);
        let history = game(&app).history();
        assert_eq!(history.replay().cut_off_at(), None);
        assert_eq!(history.replay().pauses().count(), 1);
        assert!(history.replay().is_tool_assisted());
    }
}

#[test]
fn added_lag_delays_inputs_rolls_back_and_stalls_as_it_is_turned_up() {
    assert_eq!(wait(&mut playing(None), 100), 0);

    let mut app = playing(Some(link(100, 0.02)));
    let stalled = |app: &App| app.world().resource::<SessionHealth>().stalled;
    let (stalled_before, shallow) = (stalled(&app), wait(&mut app, 100));
    assert_eq!(game(&app).input_delay().unwrap().ticks(), 2);
    assert!((1..10).contains(&shallow), "{shallow}");
    assert_eq!(stalled(&app), stalled_before);

    app.world_mut().resource_mut::<Lag>().conditions = link(640, 0.02);
    let deep = wait(&mut app, 100);
    assert!(deep > 12 && stalled(&app) > stalled_before, "{deep}");
    assert_eq!(finish(&mut app), 2);

    let mut machine = app.world_mut().resource_mut::<Machine>();
    machine.lobby_mut().set_ready(true);
    wait(&mut app, 300);
    assert_eq!(app.world().resource::<Machine>().matches(), 2);
    assert_eq!(game(&app).history().roster().machines().len(), 2);
}

#[test]
fn play_with_lag_ends_with_one_log_on_both_machines_and_a_replay_that_verifies() {
    let home = Home::new();
    let line = "play --headless --seconds 10 --overtime 0 --seed 3 --json --record a";
    let summary = (home.run(&format!("{line} --rtt 180 --jitter 20 --loss 5"))).json();
    assert_eq!(summary["confirmed_by"].as_array().unwrap().len(), 2);
    let verified = home.run("replay verify --json a").json();
    assert_eq!(
        (&verified["hash"], &verified["complete"]),
        (&summary["hash"], &true.into())
    );
    let replay = Replay::open(&home.path("a")).unwrap();
    assert_eq!(replay.roster_at(replay.end()).present().count(), 10);

    let full = home.run("play --headless --size 1 --players 2 --loss 5");
    assert_eq!(full.status, Some(2));
    assert!(full.stderr.contains("needs a seat"), "{full:?}");
}
