//! What a sync-test plays: which match, and with whose buttons.

use bevy::prelude::*;

use crate::drive::{Machine, Pilot};
use crate::net::{Card, Fixture, Node, Terms};
use crate::replay::{Name, Occupant, Person, Replay, Roster};
use crate::sim::{Input, Level, Setup};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Buttons {
    /// An autopilot in one seat, and bots in the rest
    Autopilot,
    /// Bots in every seat
    Bots,
    /// Any pattern of bits in every seat, the one that calls in a bot included
    Random,
}

pub enum Subject {
    /// With no choice of buttons, they are whatever the app has.
    Match(Terms, Option<Buttons>),
    /// And whether its bots decide again.
    Replay(Replay, bool),
}

impl Subject {
    /// Gives `app` a pilot, and returns the machine for it to run.
    pub fn install(self, app: &mut App, cards: Vec<Card>) -> anyhow::Result<Node> {
        Ok(match self {
            Self::Match(terms, None) => Node::alone(cards, terms),
            Self::Match(terms, Some(Buttons::Autopilot)) => {
                app.insert_resource(Pilot::autopilot(Level::Normal));
                Node::alone(cards, terms)
            }
            Self::Match(terms, Some(Buttons::Bots)) => {
                app.insert_resource(Pilot::new(|_, _, _| Input::BOT));
                Node::alone(cards, terms)
            }
            Self::Match(terms, Some(Buttons::Random)) => {
                app.insert_resource(Pilot::random(terms.seed));
                every_seat_here(terms.setup(0)?, cards)
            }
            Self::Replay(replay, live_bots) => {
                // A replay may stop before the whistle, and the test stops with it.
                let end = replay.end();
                let stop_at_end = move |mut machine: ResMut<Machine>| {
                    let history = machine.current().map(|game| game.history());
                    if history.is_some_and(|h| h.end().tick >= end && !h.state().is_over()) {
                        machine.leave();
                    }
                };
                app.insert_resource(Pilot::playing(replay.rows().to_vec(), live_bots))
                    .add_systems(Update, stop_at_end);
                every_seat_here(replay.setup().clone(), cards)
            }
        })
    }
}

fn every_seat_here(setup: Setup, cards: Vec<Card>) -> Node {
    let mut node = Node::alone(cards, Terms::new(setup.options, setup.seed));
    let mut roster = Roster::default();
    for seat in setup.seats() {
        roster.seats[seat.index()] = Occupant::Present(Person {
            name: Name::default().numbered(seat.index()),
            machine: node.machine(),
        });
    }
    node.kick_off(Fixture {
        number: 0,
        setup,
        roster,
        delay: None,
    });
    node
}
