//! The wait for a room.

use bevy::prelude::*;

use crate::drive::{JoinedRoom, Machine};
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
        match machine.is_admitted() {
            false => format!(
                "Waiting for the server at {} to answer…",
                legible(&room.invite.server, 80)
            ),
            true => "Found the room. Waiting to connect to someone in it…".into(),
        },
    ));
    if menu.exit("Cancel") {
        commands.queue(flow::leave);
    }
}
