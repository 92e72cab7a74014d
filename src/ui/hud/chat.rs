//! Quick chat by touch: a button beside the menu's, which opens a row of phrases.

use bevy::prelude::*;

use crate::drive::{Machine, Presentation, RoomKind};
use crate::net::Phrase;
use crate::ui::devices::Devices;
use crate::ui::menu::{Menu, Press, Target};
use crate::ui::theme::{button, lit_button};
use crate::ui::tree::{El, Layers};

pub(super) fn run(
    (menu, devices, room): (Res<Menu>, Res<Devices>, Res<State<RoomKind>>),
    (mut machine, presentation): (If<ResMut<Machine>>, If<Res<Presentation>>),
    (mut layers, mut is_open): (ResMut<Layers>, Local<bool>),
) {
    let is_offered = devices.is_touch_in_use && **room == RoomKind::Online;
    let Some(&seat) = presentation.local.first().filter(|_| is_offered) else {
        return;
    };
    match menu.press() {
        Some(Press::Chat) => *is_open ^= true,
        Some(&Press::Say(phrase)) => {
            machine.say(seat, phrase);
            *is_open = false;
        }
        _ => {}
    }
    let toggle = lit_button("Chat", Target::Chat, *is_open).with(|node| node.left = px(62));
    let phrases = Phrase::ALL.map(|phrase| button(phrase.to_string(), Target::Say(phrase)));
    let phrases = is_open.then(|| El::row().gap(4.0).wrapping().children(phrases));
    let chat = El::corner(AlignItems::Start)
        .child(toggle)
        .children(phrases);
    layers.hud = Some(El::screen().children(layers.hud.take()).child(chat));
}
