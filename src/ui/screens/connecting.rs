//! The wait for a room.

use bevy::prelude::*;

use crate::drive::{JoinedRoom, Machine};
use crate::net::Invite;
use crate::ui::flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::view::typeface::legible;

pub fn run(
    mut commands: Commands,
    mut menu: ResMut<Menu>,
    machine: Res<Machine>,
    room: If<Res<JoinedRoom>>,
) {
    menu.open(Page::new(
        "Connecting",
        match (&room.invite, machine.is_admitted()) {
            (Invite::Server { server, .. }, false) => {
                format!(
                    "Waiting for the server at {} to answer…",
                    legible(server, 80)
                )
            }
            (Invite::Nostr(_), false) => "Waiting for a Nostr relay to answer…".into(),
            (_, true) => {
                "Waiting to connect to someone in the room…\n\nIf it takes long, ask your \
                          friend to bring the game to the front, with the room still open."
                    .into()
            }
        },
    ));
    if menu.exit("Cancel") {
        commands.queue(flow::leave);
    }
}
