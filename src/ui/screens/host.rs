//! Opening a room, over the internet, on this network or on a server.

use bevy::prelude::*;

use super::consent::with_consent;
use super::typing::{Typing, server_item};
use super::{first_choice, usual_room_settings};
use crate::drive::{self, RoomEntry};
use crate::net::{Invite, NostrInvite, PageUrl, RoomSecret, ServerUrl};
use crate::roster::Name;
use crate::ui::Settings;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::view::typeface::legible;

/// The server inside this process, for as long as its room is open.
#[cfg(feature = "server")]
#[derive(Resource)]
pub struct OwnServer(#[allow(dead_code, reason = "dropping it stops it")] crate::server::Embedded);

/// The page that the game is running in, if it is in a browser.
#[derive(Resource)]
pub struct ThisPage(pub PageUrl);

impl ThisPage {
    /// The page that the game is running in, or else the one that the player or the build names.
    pub(in crate::ui) fn or_chosen(world: &World) -> Option<PageUrl> {
        let this = world.get_resource::<Self>().map(|page| page.0.clone());
        this.or_else(|| world.resource::<Settings>().internet.page())
    }
}

/// What a public room will be called, if not after the player.
#[derive(Resource, Default)]
pub struct RoomTitle(pub Option<Name>);

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (settings, title): (Res<Settings>, Res<RoomTitle>),
) {
    let note = "You get an invite to send to your friends. The match goes on if you leave.";
    menu.open(Page::new("Host a room", note));
    if menu.button("Over the internet") {
        commands.queue(open_over_the_internet);
    }
    #[cfg(feature = "server")]
    if menu.button("On this network") {
        commands.queue(open_on_own_server);
    }
    if let Some(server) = settings.server() {
        let usual = || format!("{}'s room", settings.name).parse().ok();
        let title = title.0.clone().or_else(usual);
        let title = title.unwrap_or_else(|| settings.name.clone());
        let is_private = menu.button("On the server, for friends");
        if menu.button("On the server, for anyone") || is_private {
            let title = (!is_private).then(|| title.clone());
            commands.queue(|world: &mut World| open(world, server, title));
        }
        if menu.entry("Its name on the public list", legible(&title, 24)) {
            commands.queue(Typing::begin(
                "Room name",
                title.to_string(),
                |world, text| {
                    world.insert_resource(RoomTitle(Some(Name::choose(text)?)));
                    Ok(())
                },
            ));
        }
    }
    server_item(&mut commands, &mut menu, &settings);
    if menu.button("Internet settings") {
        flow.open(Screen::Internet);
    }
    if menu.exit("Back") {
        flow.back();
    }
}

fn open_over_the_internet(world: &mut World) {
    let hosts = world.resource::<Settings>().internet.hosts();
    with_consent(world, hosts.names(), |world| {
        let settings = world.resource::<Settings>();
        let invite = Invite::Nostr(NostrInvite {
            page: ThisPage::or_chosen(world),
            hosts,
            secret: RoomSecret::random(),
        });
        let entry = RoomEntry::Open(usual_room_settings(settings).into(), None);
        drive::start_in_room(world, invite, first_choice(settings), entry);
    });
}

#[cfg(feature = "server")]
fn open_on_own_server(world: &mut World) {
    use crate::server::{Config, DEFAULT_PORT, Server, WebPage};
    let bind = |port| {
        let config = Config {
            page: WebPage::bundled()?,
            ..default()
        };
        anyhow::Ok(Server::bind(
            (std::net::Ipv4Addr::UNSPECIFIED, port).into(),
            config,
        )?)
    };
    // The invite names the port, so any will do if the usual one is taken.
    match bind(DEFAULT_PORT).or_else(|_| bind(0)).map(Server::spawn) {
        Ok(server) => {
            let address = server.address.into();
            open(world, address, None);
            world.insert_resource(OwnServer(server));
        }
        Err(error) => {
            let advice = "Let Dragback through the firewall, or host on a server.";
            let cause = format!("{error:#}");
            super::Trouble::new(cause, advice).show(world);
        }
    }
}

fn open(world: &mut World, server: ServerUrl, title: Option<Name>) {
    let settings = world.resource::<Settings>();
    let (choices, room_settings) = (first_choice(settings), usual_room_settings(settings));
    let (invite, entry) = RoomEntry::new_room(server, room_settings, title);
    drive::start_in_room(world, invite, choices, entry);
}
