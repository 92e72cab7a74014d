//! The first screen.

use bevy::prelude::*;

use crate::ui::flow::{self, Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::{Layout, Page};
use crate::ui::progress::Progress;

pub fn run(mut commands: Commands, mut menu: ResMut<Menu>, mut flow: ResMut<Flow>) {
    menu.open(Page {
        layout: Layout::Title,
        ..default()
    });
    if menu.button("Play") {
        commands.queue(|world: &mut World| super::play_the_bots(world, None));
    }
    for (label, screen) in [
        ("Quick match", Screen::Quick),
        ("Host a room", Screen::Host),
        ("Join a room", Screen::Join),
        ("Time trials", Screen::Trials),
        ("Cup & career", Screen::Cup),
        ("Replays", Screen::Replays),
        ("How to play", Screen::Help),
        ("Settings", Screen::Settings),
    ] {
        if menu.button(label) {
            flow.open(screen);
            if screen == Screen::Cup {
                commands.queue(Progress::reload);
            }
        }
    }
    if flow::CAN_QUIT && menu.button("Quit") {
        commands.queue(crate::drive::quit);
    }
}
