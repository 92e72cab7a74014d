//! The player's settings. Each change is saved at once.

use bevy::prelude::*;

use super::typing::Typing;
use crate::ui::Settings;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::settings::{FULL_VOLUME, INTERFACE_SIZES, Spelled};
use crate::ui::theme::capitalised;
use crate::view::Venue;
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
    let (picture, grounds) = (
        &mut settings.picture,
        Venue::ALL.map(|it| Some(Spelled(it))),
    );
    let grounds = Vec::from_iter([None].into_iter().chain(grounds));
    menu.choice("Ground", &mut picture.ground, &grounds, |ground| {
        ground.map_or("Each in turn".into(), |it| capitalised(it.0))
    });
    menu.choice(
        "Camera",
        &mut picture.whole_pitch,
        &[false, true],
        |is_whole| {
            if is_whole {
                "Whole pitch"
            } else {
                "Follows play"
            }
            .into()
        },
    );
    menu.switch("Radar", &mut picture.radar);
    menu.choice(
        "Detail",
        &mut picture.full_detail,
        &[false, true],
        |is_full| if is_full { "Full" } else { "By speed" }.into(),
    );
    menu.switch("Other players' chat", &mut settings.chat);
    if menu.entry(
        "Show the lesson and hints again",
        if settings.practice.is_empty() && settings.lesson == 0 {
            "✓"
        } else {
            ""
        },
    ) {
        settings.practice.clear();
        settings.lesson = 0;
    }
    if menu.button("Internet") {
        flow.open(Screen::Internet);
    }
    if menu.exit("Back") {
        flow.back();
    }
}
