//! Something failed: what it was, and what to do next.

use std::io;

use bevy::prelude::*;

use crate::net::{Failure, Refusal, TransportError};
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::capitalised;
use crate::view::typeface::legible;

#[derive(Resource)]
pub struct Trouble(String);

impl Trouble {
    pub fn new(cause: impl ToString, advice: &str) -> Self {
        Self(format!("{}.\n\n{advice}", capitalised(legible(cause, 300))))
    }

    pub fn show(self, world: &mut World) {
        world.insert_resource(self);
        world.resource_mut::<Flow>().open(Screen::Trouble);
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        let advice = match &failure {
            Failure::Transport(TransportError::Unreachable { .. }) => {
                "Check the address, that the room is still open, and that you are on the same network."
            }
            Failure::Transport(TransportError::Refused(refusal)) => match refusal {
                Refusal::NoSuchRoom => "Ask for a new invite.",
                Refusal::OtherVersion => "Update Dragback on both machines, and try again.",
                Refusal::RoomFull => "Try again when someone has left.",
                Refusal::ServerFull => "You can host on this network in the meantime.",
            },
            Failure::NobodyAnswers => {
                "Let Dragback through both firewalls, or get onto the same network."
            }
            Failure::Full => {
                "Choose Watch on the Join screen, or ask for a room with more players a side."
            }
            Failure::VotedOut | Failure::Deserted => {
                "You can host a room of your own, or play the bots."
            }
        };
        Self::new(failure, advice)
    }
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Self {
        Self::new(
            error,
            "Make that folder writable, or start Dragback with --data-dir.",
        )
    }
}

pub fn run(mut menu: ResMut<Menu>, mut flow: ResMut<Flow>, trouble: If<Res<Trouble>>) {
    menu.open(Page::new("That did not work", trouble.0.0.clone()));
    if menu.exit("Back") {
        flow.back();
    }
}
