//! What a sync-test plays: which match, and with whose buttons.

use bevy::prelude::*;

use crate::drive::{Machine, Pilot};
use crate::net::{Fixture, Node, PlayerChoice, RoomSettings};
use crate::replay::Replay;
use crate::roster::{Name, Occupant, Person, Roster};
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
    /// A new match. With `None`, the buttons come from the keyboard or the app's own pilot.
    Match(RoomSettings, Option<Buttons>),
    /// A replay's inputs. The flag says whether its bots decide again instead of repeating their
    /// buttons.
    Replay(Replay, bool),
}

impl Subject {
    /// Gives `app` a pilot, and returns the machine for it to run.
    pub fn install(self, app: &mut App, choices: Vec<PlayerChoice>) -> anyhow::Result<Node> {
        Ok(match self {
            Self::Match(settings, None) => Node::alone(choices, settings),
            Self::Match(settings, Some(Buttons::Autopilot)) => {
                app.insert_resource(Pilot::autopilot(Level::Normal));
                Node::alone(choices, settings)
            }
            Self::Match(settings, Some(Buttons::Bots)) => {
                app.insert_resource(Pilot::new(|_, _, _| Input::BOT));
                Node::alone(choices, settings)
            }
            Self::Match(settings, Some(Buttons::Random)) => {
                app.insert_resource(Pilot::random(settings.seed));
                every_seat_here(settings.setup(0)?, choices)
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
                every_seat_here(replay.setup().clone(), choices)
            }
        })
    }
}

fn every_seat_here(setup: Setup, choices: Vec<PlayerChoice>) -> Node {
    let mut node = Node::alone(choices, RoomSettings::new(setup.options, setup.seed));
    let mut roster = Roster::default();
    for seat in setup.seats() {
        roster.seats[seat.index()] = Occupant::Present(Person {
            name: Name::default().numbered(seat.index()),
            machine: node.machine(),
        });
    }
    node.kick_off(Fixture {
        billing: Default::default(),
        number: 0,
        setup,
        roster,
        delay: None,
    });
    node
}
