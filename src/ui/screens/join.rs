//! Entering someone's room by their invite.

use bevy::prelude::*;

use super::Trouble;
use super::consent::with_consent;
use super::first_choice;
use super::typing::Typing;
use crate::drive::{self, JoinedRoom, Machine, RoomEntry};
use crate::net::{Invite, PlayerChoice};
use crate::ui::Settings;
use crate::ui::clipboard::paste;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::{Menu, Press};
use crate::ui::page::Page;
use crate::ui::theme::capitalised;
use crate::view::typeface::legible;

/// The invite as it was pasted or typed. It is kept, so that getting back in is one press.
#[derive(Resource, Default)]
pub struct Entered(pub Option<String>);

/// Calls `enter` with the invite that a page was opened for, once the player has agreed to its hosts.
/// If `link` is no invite, it puts up this screen to say why.
pub fn follow_link(
    world: &mut World,
    link: String,
    enter: impl FnOnce(&mut World, Invite, Vec<PlayerChoice>) + Send + Sync + 'static,
    own_host: Option<url::Host>,
) {
    match link.parse::<Invite>() {
        // That screen leads to the reason.
        #[cfg(target_family = "wasm")]
        Ok(_) if !crate::browser::has_webrtc() => world.resource_mut::<Flow>().open(Screen::Join),
        Ok(invite) => {
            let mut hosts = invite.hosts();
            hosts.retain(|host| Some(host) != own_host.as_ref());
            with_consent(world, hosts, |world| {
                enter(world, invite, first_choice(world.resource()))
            });
        }
        Err(_) => world.resource_mut::<Flow>().open(Screen::Join),
    }
    world.insert_resource(Entered(Some(link)));
}

/// Keeps the invite of the room that is being left, if there is a room to go back to. Returns whether
/// there is.
pub fn keep_invite(world: &mut World) -> bool {
    let (room, machine) = (
        world.get_resource::<JoinedRoom>(),
        world.resource::<Machine>(),
    );
    let has_closed = |room: &JoinedRoom| room.is_ours && machine.lobby().members().len() < 2;
    let room = room.filter(|room| !has_closed(room));
    let Some(invite) = room.map(|room| room.invite.to_string()) else {
        return false;
    };
    world.insert_resource(Entered(Some(invite)));
    true
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (entered, settings): (Res<Entered>, Res<Settings>),
) {
    let invite = entered
        .0
        .as_deref()
        .map(|text| Invite::read(text, settings.server()));
    menu.open(Page::new(
        "Join a room",
        match &invite {
            None => "Copy the invite that your friend sent, and paste it here.".into(),
            Some(Ok(invite)) => legible(invite, 300),
            Some(Err(error)) => format!(
                "That invite does not work. {}. Copy the whole link and paste it again.",
                capitalised(error)
            ),
        },
    ));
    if let Some(Ok(invite)) = invite {
        let buttons = [
            (menu.button("Join"), first_choice(&settings)),
            (menu.button("Watch"), Vec::new()),
        ];
        if let Some((_, choices)) = buttons.into_iter().find(|choice| choice.0) {
            commands.queue(move |world: &mut World| {
                // A server's address is plain to see in its invite, and the player chose to join.
                let hosts = match invite {
                    Invite::Server { .. } => Vec::new(),
                    Invite::Nostr(_) => invite.hosts(),
                };
                with_consent(world, hosts, |world| {
                    drive::start_in_room(world, invite, choices, RoomEntry::Join);
                });
            });
        }
    }
    if menu.button("Paste an invite") || menu.press() == Some(&Press::Paste) {
        commands.queue(|world: &mut World| {
            let text = paste(world);
            match crate::replay::Link::is_in(&text) {
                true => {
                    Trouble::new("that is a link to a replay", "Paste it in Replays.").show(world)
                }
                false => world.insert_resource(Entered(Some(text))),
            }
        });
        menu.select(0);
    }
    if menu.button("Type an invite or a code") {
        commands.queue(Typing::begin("Invite", String::new(), |world, text| {
            let invite = Invite::read(text, world.resource::<Settings>().server())?;
            world.insert_resource(Entered(Some(invite.to_string())));
            Ok(())
        }));
    }
    if menu.button("Public rooms") {
        flow.open(Screen::Rooms);
    }
    if menu.exit("Back") {
        flow.back();
    }
}
