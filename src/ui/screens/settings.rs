//! The player's settings. Each change is saved at once.

use bevy::prelude::*;

use super::typing::Typing;
use crate::ui::Settings;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::settings::{FULL_VOLUME, INTERFACE_SIZES};
use crate::view::typeface::legible;

pub fn run(
    mut commands: Commands,
    mut menu: ResMut<Menu>,
    mut flow: ResMut<Flow>,
    mut settings: ResMut<Settings>,
) {
    let settings = &mut *settings;
    menu.open(Page::new("Settings", ""));
    if menu.entry("Name", legible(&settings.name, 24)) {
        commands.queue(Typing::name(0, &settings.name));
    }
    if menu.button("Controls") {
        flow.open(Screen::Controls);
    }
    let volume = &mut settings.volume;
    for (label, level) in [
        ("Effects", &mut volume.effects),
        ("Crowd", &mut volume.crowd),
        ("Music", &mut volume.music),
    ] {
        menu.amount(label, level, &Vec::from_iter(0..=FULL_VOLUME), |level| {
            format!("{}%", 100 / FULL_VOLUME * level)
        });
    }
    menu.switch("Full screen", &mut settings.full_screen);
    menu.amount(
        "Interface size",
        &mut settings.interface_percent,
        &INTERFACE_SIZES,
        |size| format!("{size}%"),
    );
    menu.switch("Shake and flashes", &mut settings.shake_and_flashes);
    menu.switch("Other players' chat", &mut settings.chat);
    if menu.entry(
        "Show every button hint again",
        if settings.practice.is_empty() {
            "✓"
        } else {
            ""
        },
    ) {
        settings.practice.clear();
    }
    if menu.button("Internet") {
        flow.open(Screen::Internet);
    }
    if menu.exit("Back") {
        flow.back();
    }
}
