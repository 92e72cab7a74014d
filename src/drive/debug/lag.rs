//! A bad connection for someone who is alone. A second machine runs in this process, with an
//! autopilot in every other seat, at the far end of the lab's simulated network.
//!
//! Both machines and the network keep the game's time, so a pause stops all three.

use std::time::Duration;

use bevy::prelude::*;

use crate::drive::{
    AppMode, Machine, Pilot, RoomKind, SyncTest, Wire, headless_app, room, start_alone,
    start_connected,
};
use crate::net::lab::{Conditions, Port};
use crate::net::{Identity, Node, PlayerChoice, RoomSettings, TICK, Transport};
use crate::roster::Name;

/// Far longer than two machines take to agree on a match over the slowest link.
const MEETING_LIMIT: Duration = Duration::from_secs(30);

/// The far machine, and the network that leads to it.
#[derive(Resource)]
pub struct Lag {
    /// The network. A change takes effect at once.
    pub conditions: Conditions,
    far: World,
    port: Port,
    now: Duration,
    /// When the far machine last had a frame.
    far_at: Duration,
}

impl Lag {
    /// Whether this is a plain local match or one with lag, and has a seat for the far machine.
    pub fn is_possible(world: &World) -> bool {
        let is_local = matches!(RoomKind::of(world), RoomKind::Local | RoomKind::Lagged);
        if !is_local
            || AppMode::of(world) != AppMode::Match
            || world.contains_resource::<SyncTest>()
        {
            return false;
        }
        let machine = world.resource::<Machine>();
        let has_seat = |settings| Self::far_seats(machine.lobby().choices().len(), settings) > 0;
        !machine.is_leaving() && machine.lobby().settings().is_some_and(has_seat)
    }

    /// The seats that `people` leave to the far machine.
    pub fn far_seats(people: usize, settings: &RoomSettings) -> usize {
        (2 * usize::from(settings.options.size)).saturating_sub(people)
    }

    /// Kicks off a match between the people with `choices` and the far machine.
    pub fn start(
        world: &mut World,
        choices: Vec<PlayerChoice>,
        settings: RoomSettings,
        conditions: Conditions,
    ) {
        // The two machines meet before the first frame, with no loss, so that meeting cannot fail.
        let clean = Conditions {
            round_trip: conditions.round_trip,
            ..default()
        };
        let [mut port, far_port] = Port::pair(clean, settings.seed);
        let mut lag = Self {
            conditions: clean,
            far: far_machine(
                Self::far_seats(choices.len(), &settings),
                &settings,
                far_port,
            ),
            port: port.clone(),
            now: Duration::ZERO,
            far_at: Duration::ZERO,
        };
        let machines = Some(2);
        let mut node = Node::local(
            choices,
            RoomSettings {
                machines,
                ..settings
            },
        );
        while node.current().is_none() && lag.now < MEETING_LIMIT {
            lag.advance(TICK);
            node.receive(port.receive(), lag.now);
            node.send(&mut port);
        }
        room::open(world, RoomKind::Lagged, node);
        world.insert_resource(Wire(Box::new(port)));
        world.insert_resource(Self { conditions, ..lag });
    }

    /// Starts the local match again: with these conditions, or with no network at all.
    pub fn restart(world: &mut World, conditions: Option<Conditions>) {
        if !Self::is_possible(world) {
            return;
        }
        let lobby = world.resource::<Machine>().lobby();
        let Some(settings) = lobby.settings() else {
            return;
        };
        let (choices, settings) = (lobby.choices().to_vec(), settings.clone());
        match conditions {
            Some(conditions) => Self::start(world, choices, settings, conditions),
            None => start_alone(world, Node::alone(choices, settings)),
        }
    }

    /// The time on the network, which this machine's protocol must keep too.
    pub(in crate::drive) fn now(&self) -> Duration {
        self.now
    }

    /// The far machine has a frame for each tick, however slow or fast the window's are.
    fn advance(&mut self, elapsed: Duration) {
        self.now += elapsed;
        while self.far_at + TICK <= self.now {
            self.far_at += TICK;
            self.port.set_network(self.far_at, self.conditions);
            self.far.run_schedule(Main);
            self.far.clear_trackers();
            // It never turns down a rematch.
            let mut machine = self.far.resource_mut::<Machine>();
            machine.lobby_mut().set_ready(true);
        }
        self.port.set_network(self.now, self.conditions);
    }
}

/// The world of a headless app. Unlike the app, that can be kept in a resource.
fn far_machine(seats: usize, settings: &RoomSettings, port: Port) -> World {
    let name: Name = "Remote".parse().expect("it is short and plain");
    let choice = |number| PlayerChoice {
        name: name.numbered(number),
        ..default()
    };
    let choices = (1..=seats).map(choice).collect();
    let node = Node::new(Identity::from_secret([1; 32]), choices, None);
    let mut app = headless_app();
    start_connected(app.world_mut(), node, port);
    app.insert_resource(Pilot::autopilot(settings.options.bots));
    std::mem::take(app.world_mut())
}

pub(in crate::drive) fn run_far_machine(mut lag: ResMut<Lag>, time: Res<Time<Virtual>>) {
    lag.advance(time.delta());
}
