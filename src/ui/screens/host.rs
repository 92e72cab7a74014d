//! Opening a room, on this network or on a server.

use bevy::prelude::*;

use super::typing::{Field, Typing};
use super::{Trouble, first_card, usual_terms};
use crate::drive;
use crate::net::{Invite, RoomCode, ServerUrl};
use crate::ui::Settings;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::view::typeface::legible;

/// The server inside this process, for as long as its room is open.
#[cfg(feature = "server")]
#[derive(Resource)]
pub struct OwnServer(#[allow(dead_code, reason = "dropping it stops it")] crate::server::Embedded);

pub fn run(
    mut commands: Commands,
    mut menu: ResMut<Menu>,
    mut flow: ResMut<Flow>,
    settings: Res<Settings>,
) {
    let note = "You get an invite to send to your friends. The match goes on if you leave.";
    menu.open(Page::new("Host a room", note));
    #[cfg(feature = "server")]
    if menu.button("On this network") {
        commands.queue(open_on_own_server);
    }
    let server = settings.server.as_ref().map(|server| server.0.clone());
    let address = server.as_ref().map(ToString::to_string).unwrap_or_default();
    let wants_server = menu.entry("On a server", legible(&address, 32));
    let changes = server.is_some() && menu.button("Change the server");
    match server {
        Some(server) if wants_server => commands.queue(|world: &mut World| open(world, server)),
        _ if wants_server || changes => commands.queue(Typing::begin(Field::Server, address)),
        _ => {}
    }
    if menu.exit("Back") {
        flow.back();
    }
}

#[cfg(feature = "server")]
fn open_on_own_server(world: &mut World) {
    use crate::server::{DEFAULT_PORT, Server};
    // The invite names the port, so any will do if the usual one is taken.
    let bind = |port| Server::bind((std::net::Ipv4Addr::UNSPECIFIED, port).into());
    match bind(DEFAULT_PORT).or_else(|_| bind(0)).map(Server::spawn) {
        Ok(server) => {
            let address = server.address.into();
            world.insert_resource(OwnServer(server));
            open(world, address);
        }
        Err(error) => {
            let advice = "Let Dragback through the firewall, or host on a server.";
            Trouble::new(
                format_args!("cannot listen for other players: {error}"),
                advice,
            )
            .show(world);
        }
    }
}

fn open(world: &mut World, server: ServerUrl) {
    let (settings, room) = (world.resource::<Settings>(), RoomCode::random());
    let (cards, terms) = (first_card(settings), usual_terms(settings));
    if let Err(error) = drive::start_in_room(world, Invite { server, room }, cards, Some(terms)) {
        Trouble::from(error).show(world);
    }
}
