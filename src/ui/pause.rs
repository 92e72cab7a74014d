//! The menu during a match. It stops a local match, and an online one goes on behind it.

use bevy::prelude::*;

use super::lobby::{RoomInvite, room_items};
use super::menu::{Menu, Press};
use crate::drive::Machine;

pub fn run(
    mut menu: ResMut<Menu>,
    mut machine: ResMut<Machine>,
    mut room: Option<ResMut<RoomInvite>>,
    mut clipboard: ResMut<Clipboard>,
    mut time: ResMut<Time<Virtual>>,
    mut is_open: Local<bool>,
) {
    let is_playing = machine
        .current()
        .is_some_and(|game| game.ending().is_none());
    *is_open = is_playing && *is_open != menu.was_pressed(&Press::Back);
    if *is_open {
        match room {
            Some(_) => menu.open("Menu", "The match goes on."),
            None => menu.open("Paused", ""),
        }
        *is_open = !menu.button("Back to the match");
        room_items(&mut menu, &mut machine, room.as_deref_mut(), &mut clipboard);
    }
    if *is_open && room.is_none() {
        time.pause();
    } else {
        time.unpause();
    }
}
