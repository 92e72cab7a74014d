//! A bad connection for someone who is alone. A second machine runs in this process, with an
//! autopilot in every other seat, at the far end of the lab's simulated network.
//!
//! Both machines and the network keep the game's time, so a pause stops all three.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Backdrop, Machine, Pilot, Queue, Room, Sideshow, SyncTest, Wire, headless_app, start_alone,
};
use crate::net::lab::{Conditions, Port};
use crate::net::{Card, Identity, Node, TICK, Terms, Transport};
use crate::replay::Name;

/// Far longer than two machines take to agree on a match over the slowest link.
const MEETING_LIMIT: Duration = Duration::from_secs(30);

/// The far machine, and the network that leads to it.
#[derive(Resource)]
pub struct Lag {
    /// The network. A change takes effect at once, but the input delay is chosen at kick-off.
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
        let is_other = world.contains_resource::<Room>()
            || world.contains_resource::<Queue>()
            || world.contains_resource::<SyncTest>()
            || world.contains_resource::<Sideshow>()
            || world.contains_resource::<Backdrop>();
        let machine = world.resource::<Machine>();
        let has_seat = |terms| Self::far_seats(machine.lobby().cards().len(), terms) > 0;
        !is_other && !machine.is_leaving() && machine.lobby().terms().is_some_and(has_seat)
    }

    /// The seats that `people` leave to the far machine.
    pub fn far_seats(people: usize, terms: &Terms) -> usize {
        (2 * usize::from(terms.options.size)).saturating_sub(people)
    }

    /// Kicks off a match between the people with `cards` and the far machine.
    pub fn start(world: &mut World, cards: Vec<Card>, terms: Terms, conditions: Conditions) {
        // They meet before the first frame, and so that they cannot fail to, nothing is lost yet.
        let clean = Conditions {
            round_trip: conditions.round_trip,
            ..default()
        };
        let [mut port, far_port] = Port::pair(clean, terms.seed);
        let mut lag = Self {
            conditions: clean,
            far: far_machine(Self::far_seats(cards.len(), &terms), &terms, far_port),
            port: port.clone(),
            now: Duration::ZERO,
            far_at: Duration::ZERO,
        };
        let machines = Some(2);
        let mut node = Node::local(cards, Terms { machines, ..terms });
        while node.current().is_none() && lag.now < MEETING_LIMIT {
            lag.advance(TICK);
            node.receive(port.receive(), lag.now);
            node.send(&mut port);
        }
        start_alone(world, node);
        world.insert_resource(Wire(Box::new(port)));
        world.insert_resource(Self { conditions, ..lag });
    }

    /// Starts the local match again: with these conditions, or with no network at all.
    pub fn restart(world: &mut World, conditions: Option<Conditions>) {
        let lobby = world.resource::<Machine>().lobby();
        let Some(terms) = lobby.terms().filter(|_| Self::is_possible(world)) else {
            return;
        };
        let (cards, terms) = (lobby.cards().to_vec(), terms.clone());
        match conditions {
            Some(conditions) => Self::start(world, cards, terms, conditions),
            None => start_alone(world, Node::alone(cards, terms)),
        }
    }

    /// The time on the network, which this machine's protocol must keep too.
    pub(super) fn now(&self) -> Duration {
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
fn far_machine(seats: usize, terms: &Terms, port: Port) -> World {
    let name: Name = "Remote".parse().expect("it is short and plain");
    let card = |number| Card {
        name: name.numbered(number),
        ..default()
    };
    let cards = (1..=seats).map(card).collect();
    let node = Node::new(Identity::from_secret([1; 32]), cards, None);
    let mut app = headless_app();
    app.insert_resource(Machine(node))
        .insert_resource(Wire(Box::new(port)))
        .insert_resource(Pilot::autopilot(terms.options.bots));
    std::mem::take(app.world_mut())
}

pub(super) fn run_far_machine(mut lag: If<ResMut<Lag>>, time: Res<Time<Virtual>>) {
    lag.advance(time.delta());
}
