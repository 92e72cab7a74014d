//! The menu during a match. It stops a local match, and an online one goes on behind it.

use bevy::prelude::*;

use super::lobby::invite_item;
use crate::drive::RoomKind;
use crate::ui::flow::{self, Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;

pub fn offer(mut menu: ResMut<Menu>, mut flow: ResMut<Flow>) {
    if menu.is_dismissed() {
        flow.open(Screen::Pause);
    }
}

pub fn run(
    mut commands: Commands,
    mut menu: ResMut<Menu>,
    mut flow: ResMut<Flow>,
    room: Res<State<RoomKind>>,
) {
    let is_online = **room == RoomKind::Online;
    menu.open(match is_online {
        true => Page::new(
            "Menu",
            "The match goes on. If you leave, a bot keeps your seat.",
        ),
        false => Page::new("Paused", ""),
    });
    if menu.exit("Back to the match") {
        flow.back();
    }
    if is_online {
        invite_item(&mut commands, &mut menu);
    }
    let players = is_online.then_some(("Mute or remove a player", Screen::Players));
    for (label, screen) in players.into_iter().chain([
        ("How to play", Screen::Help),
        ("Settings", Screen::Settings),
    ]) {
        if menu.button(label) {
            flow.open(screen);
        }
    }
    if menu.button("Leave the match") {
        commands.queue(flow::leave);
    }
    if flow::CAN_QUIT && menu.button("Quit Dragback") {
        commands.queue(crate::drive::quit);
    }
}
