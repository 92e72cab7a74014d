//! Typed chat, in a room that is by invitation. Each line is also news, over whatever screen is up.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::typing::Typing;
use crate::drive::{Announcement, Machine, Noticed};
use crate::net::Notice;
use crate::roster::MachineId;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::{DIM, TEXT};
use crate::ui::tree::El;
use crate::view::Preferences;
use crate::view::typeface::legible;

/// The most lines that are kept. At their longest they fill a panel.
const KEPT: usize = 6;

/// The room's latest lines, the newest last, each with its writer's name.
#[derive(Resource, Default)]
pub struct Transcript(VecDeque<(MachineId, String)>);

fn is_muted(writer: MachineId, machine: &Machine, preferences: &Preferences) -> bool {
    writer != machine.machine() && (preferences.mutes_all || preferences.muted.contains(&writer))
}

pub fn listen(
    (mut commands, mut noticed): (Commands, MessageReader<Noticed>),
    (machine, preferences): (If<Res<Machine>>, Res<Preferences>),
) {
    for Noticed(notice) in noticed.read() {
        let &Notice::Wrote(writer, ref line) = notice else {
            continue;
        };
        if is_muted(writer, &machine, &preferences) {
            continue;
        }
        let members = machine.lobby().members();
        let member = members.iter().find(|it| it.machine == writer);
        let name = member.and_then(|it| Some(it.choices.first()?.name.to_string()));
        let line = format!("{}: {line}", name.as_deref().unwrap_or("A spectator"));
        commands.write_message(Announcement(line.clone()));
        commands.queue(move |world: &mut World| {
            let lines = &mut world.get_resource_or_init::<Transcript>().0;
            lines.push_back((writer, line));
            lines.drain(..lines.len().saturating_sub(KEPT));
        });
    }
}

/// The item that opens the chat, if there is anyone to write to.
pub fn chat_item(menu: &mut Menu, flow: &mut Flow, machine: &Machine) {
    if machine.has_typed_chat() && machine.lobby().members().len() > 1 && menu.button("Chat") {
        flow.open(Screen::Chat);
    }
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (machine, preferences, transcript): (Res<Machine>, Res<Preferences>, Option<Res<Transcript>>),
) {
    menu.open(Page::new("Chat", ""));
    if menu.button("Write a message") {
        commands.queue(Typing::begin("Message", String::new(), |world, text| {
            Ok(world.resource_mut::<Machine>().write(text.parse()?)?)
        }));
    }
    if menu.button("Mute or remove a player") {
        flow.open(Screen::Players);
    }
    if menu.exit("Back") {
        flow.back();
    }
    let (lines, width) = (transcript.iter().flat_map(|it| &it.0), menu.aside_width());
    let lines = lines.filter(|(writer, _)| !is_muted(*writer, &machine, &preferences));
    let lines =
        Vec::from_iter(lines.map(|(_, it)| El::paragraph(legible(it, 200), 15.0, TEXT, width)));
    let silence = lines
        .is_empty()
        .then(|| El::text("Nobody has written yet.", 15.0, DIM));
    menu.aside(El::column().gap(6.0).children(lines).children(silence));
}
