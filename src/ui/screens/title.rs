//! The first screen.

use bevy::prelude::*;

use super::{first_card, usual_terms};
use crate::drive;
use crate::net::Node;
use crate::ui::Settings;
use crate::ui::flow::{self, Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::{Layout, Page};

pub fn run(
    mut commands: Commands,
    mut menu: ResMut<Menu>,
    mut flow: ResMut<Flow>,
    settings: Res<Settings>,
) {
    menu.open(Page {
        layout: Layout::Title,
        ..default()
    });
    if menu.button("Play") {
        let node = Node::local(first_card(&settings), usual_terms(&settings));
        commands.queue(|world: &mut World| drive::start_alone(world, node));
    }
    for (label, screen) in [
        ("Host a room", Screen::Host),
        ("Join a room", Screen::Join),
        ("Time trials", Screen::Trials),
        ("Replays", Screen::Replays),
        ("How to play", Screen::Help),
        ("Settings", Screen::Settings),
    ] {
        if menu.button(label) {
            flow.open(screen);
        }
    }
    if menu.button("Quit") {
        commands.queue(flow::quit);
    }
}
