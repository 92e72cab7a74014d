//! The view under heavy rollback, on lab machines with no window.

use std::time::Duration;

use bevy::prelude::*;

use super::scene::effects::Effects;
use super::sound::Sound;
use super::{Stage, scene_plugin};
use crate::drive::{Machine, Pilot, Presentation, headless_app, start_connected};
use crate::net::lab::{Conditions, Experiment, Lab, Rig};
use crate::net::{Node, RoomSettings};
use crate::sim::{Event, EventKind, Level, Options, Tick};

/// A machine, and everything that it has presented.
struct Watcher {
    app: App,
    /// Each event that it acted on, with the tick on screen then.
    events: Vec<(Tick, Event)>,
    sounds: Vec<Sound>,
    bursts: usize,
    /// How many times a shot's tick was played again after the shot was first shown.
    shots_played_again: usize,
    /// The furthest that the ball was from the centre in each slow-motion replay.
    replays: Vec<f32>,
}

impl Rig for Watcher {
    fn frame(&mut self, _: Duration) {
        self.app.update();
        let world = self.app.world_mut();
        world.resource_mut::<Machine>().play_unattended();
        self.sounds
            .extend(world.resource_mut::<Messages<Sound>>().drain());
        let bursts = world.resource::<Effects>().bursts.iter();
        self.bursts += bursts.filter(|(age, _)| *age == 0.0).count();
        let (Some(presentation), stage) = (
            world.get_resource::<Presentation>(),
            world.resource::<Stage>(),
        ) else {
            return;
        };
        let tick = presentation.state().tick;
        let again =
            (1..=presentation.rollback).filter_map(|back| presentation.played(Tick(tick.0 - back)));
        let shots = again
            .flat_map(|played| &played.events)
            .filter(|e| e.kind() == EventKind::Shot);
        self.shots_played_again += shots.count();
        self.events
            .extend(presentation.events.iter().map(|&event| (tick, event)));
        if stage.is_replay {
            self.replays.extend(stage.is_cut.then_some(0.0));
            let furthest = self.replays.last_mut().unwrap();
            *furthest = furthest.max(crate::replay::metres(stage.state.ball.position.x).abs());
        }
    }

    fn node(&self) -> &Node {
        self.app.world().resource::<Machine>()
    }

    fn quit(&mut self) {}

    fn corrupt(&mut self) {}
}

#[test]
fn under_rollback_nothing_plays_twice_and_no_goal_is_taken_back() {
    let options = Options {
        size: 2,
        overtime_seconds: Some(0),
        ..default()
    };
    let experiment = Experiment {
        machines: 4,
        // The least delay on a bad connection makes for the deepest rollbacks.
        settings: RoomSettings {
            delay: "1".parse().ok(),
            ..RoomSettings::new(options, 2)
        },
        conditions: Conditions {
            round_trip: Duration::from_millis(300),
            jitter: Duration::from_millis(30),
            loss: 0.1,
            ..default()
        },
        drift: 0.0,
        faults: Vec::new(),
    };
    let mut lab = Lab::new(experiment, |_, node, port| {
        let mut app = headless_app();
        start_connected(app.world_mut(), node, port);
        app.add_plugins(scene_plugin)
            .insert_resource(Pilot::autopilot(Level::Normal));
        Watcher {
            app,
            events: Vec::new(),
            sounds: Vec::new(),
            bursts: 0,
            shots_played_again: 0,
            replays: Vec::new(),
        }
    });
    lab.run();

    for viewer in lab.each().map(|(_, machine)| &machine.rig) {
        assert!(
            viewer.shots_played_again > 10,
            "the test needs rollbacks over events"
        );
        // The rules keep each of these well apart for one player, so two together are one twice.
        use EventKind::{Ability, Hit, Pass, Pickup, Shot, Slide, Tackle};
        let once = viewer
            .events
            .iter()
            .filter(|(_, e)| [Ability, Pass, Pickup, Shot, Slide, Tackle, Hit].contains(&e.kind()));
        let once: Vec<_> = once.collect();
        for (index, (tick, event)) in once.iter().enumerate() {
            let mut soon = once[index + 1..]
                .iter()
                .take_while(|(later, _)| later.0 < tick.0 + 12);
            assert!(
                soon.all(|(_, other)| other != event),
                "{event:?} twice at {tick}"
            );
        }
        let due = viewer.events.iter().flat_map(|(_, event)| Sound::of(event));
        assert_eq!(viewer.sounds, Vec::from_iter(due.copied()));
        assert!((once.len()..=viewer.events.len()).contains(&viewer.bursts));

        let history = viewer.node().current().unwrap().history();
        let goals = |events: &[(Tick, Event)]| {
            Vec::from_iter(
                events
                    .iter()
                    .map(|e| e.1)
                    .filter(|e| e.kind() == EventKind::Goal),
            )
        };
        let scored = goals(history.events_after(Tick(0)));
        assert!(!scored.is_empty() && goals(&viewer.events) == scored);
        // The whistle may cut the last one short.
        let line = crate::replay::metres(history.setup().pitch().half_length);
        assert!(
            viewer
                .replays
                .iter()
                .filter(|&&furthest| furthest > line)
                .count()
                + 1
                >= scored.len()
        );
    }
}
