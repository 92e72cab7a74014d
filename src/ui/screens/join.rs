//! Entering someone's room by their invite.

use bevy::prelude::*;

use super::first_choice;
use super::typing::{Field, Typing};
use crate::drive::{self, RoomEntry};
use crate::net::{Invite, ServerUrl};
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

/// Joins the room that a page of `server` was opened for, or puts up this screen to say what is
/// wrong with its `code`.
pub fn follow_invite(world: &mut World, server: &ServerUrl, code: &str) {
    let link = format!("{server}/join/{code}");
    match link.parse() {
        Ok(invite) => {
            let choices = first_choice(world.resource());
            drive::start_in_room(world, invite, choices, RoomEntry::Join);
        }
        Err(_) => world.resource_mut::<Flow>().open(Screen::Join),
    }
    world.insert_resource(Entered(Some(link)));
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
            Some(Ok(invite)) => legible(invite, 120),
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
                drive::start_in_room(world, invite, choices, RoomEntry::Join);
            });
        }
    }
    if menu.button("Paste an invite") || menu.press() == Some(&Press::Paste) {
        commands.queue(|world: &mut World| {
            let text = paste(world);
            world.insert_resource(Entered(Some(text)));
        });
        menu.select(0);
    }
    if menu.button("Type an invite or a code") {
        commands.queue(Typing::begin(Field::Invite, String::new()));
    }
    if menu.button("Public rooms") {
        flow.open(Screen::Rooms);
    }
    if menu.exit("Back") {
        flow.back();
    }
}
