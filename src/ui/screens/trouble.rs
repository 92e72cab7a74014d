//! Something failed: what it was, and what to do next.

use bevy::prelude::*;

use crate::net::signalling::Refusal;
use crate::net::{ConnectFailure, Failure, TransportError};
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::capitalised;
use crate::view::typeface::legible;

#[derive(Resource)]
pub struct Trouble {
    words: String,
    /// Whether the Join screen has the invite that failed.
    has_invite: bool,
    /// Whether a test of the connection might say more.
    suggests_test: bool,
}

impl Trouble {
    pub fn new(cause: impl ToString, advice: &str) -> Self {
        Self {
            words: format!("{}.\n\n{advice}", capitalised(legible(cause, 500))),
            has_invite: false,
            suggests_test: false,
        }
    }

    pub fn with_invite(self, has_invite: bool) -> Self {
        Self { has_invite, ..self }
    }

    pub fn show(self, world: &mut World) {
        world.insert_resource(self);
        world.resource_mut::<Flow>().open(Screen::Trouble);
    }
}

/// Stands in the way of online play, for a browser that has no WebRTC.
#[cfg(target_family = "wasm")]
pub fn refuse_online_screens(world: &mut World) {
    let mut flow = world.resource_mut::<Flow>();
    if matches!(
        flow.screen,
        Screen::Quick | Screen::Host | Screen::Join | Screen::Doctor
    ) {
        flow.back();
        let cause = "online play needs WebRTC, which this browser lacks or has turned off";
        Trouble::new(
            cause,
            "Use another browser. Bots and time trials work in this one.",
        )
        .show(world);
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        let advice = match &failure {
            Failure::Transport(TransportError::Unreachable { .. }) => {
                "Check the address. A friend's own room must still be open, and on your network."
            }
            Failure::Transport(TransportError::NoNostrRelay(_)) => {
                "Check that you are online. Whoever hosts can choose other relays in the settings."
            }
            Failure::Transport(TransportError::Refused(refusal)) => match refusal {
                Refusal::NoSuchRoom => "Ask for a new invite.",
                Refusal::OtherVersion | Refusal::Malformed => "Update Dragback, and try again.",
                Refusal::RoomFull => "Try again when someone has left.",
                Refusal::CodeInUse | Refusal::Silent => "Try again.",
                Refusal::ServerFull
                | Refusal::TooMany
                | Refusal::TooFast
                | Refusal::ShuttingDown => {
                    "Try again in a minute. You can play the bots in the meantime."
                }
            },
            Failure::NobodyAnswers(ConnectFailure::NoAnswer) | Failure::PartlyConnected => {
                "Try again."
            }
            Failure::NobodyAnswers(ConnectFailure::NoDirectPath) => {
                "Let Dragback through both firewalls, add a TURN server in the settings, or meet on \
                 a Dragback server."
            }
            Failure::NobodyAnswers(_) => {
                "Try another network. If it is the same there, tell whoever runs the server."
            }
            Failure::NoKey(_) => "Make that folder writable, or start Dragback with --data-dir.",
            Failure::Full => {
                "Try the invite again and choose Watch, or ask for a room with more players a side."
            }
            Failure::VotedOut | Failure::Deserted => {
                "You can host a room of your own, or play the bots."
            }
        };
        Self {
            suggests_test: matches!(
                failure,
                Failure::NobodyAnswers(_) | Failure::Transport(TransportError::NoNostrRelay(_))
            ),
            ..Self::new(failure, advice)
        }
    }
}

pub fn run(
    mut commands: Commands,
    mut menu: ResMut<Menu>,
    mut flow: ResMut<Flow>,
    trouble: If<Res<Trouble>>,
) {
    menu.open(Page::new("That did not work", trouble.words.clone()));
    if trouble.has_invite && menu.button("Try the invite again") {
        flow.back();
        flow.open(Screen::Join);
    }
    if trouble.suggests_test && menu.button("Test my connection") {
        commands.queue(super::doctor::open);
    }
    if menu.exit("Back") {
        flow.back();
    }
}
