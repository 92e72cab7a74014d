//! Testing each step of playing over the internet.

use bevy::prelude::*;

use super::consent::with_consent;
use crate::drive::{Check, Doctor};
use crate::ui::Settings;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::{ACCENT, DIM, TEXT};
use crate::ui::tree::El;
use crate::view::typeface::legible;

#[derive(Resource)]
pub struct Examination(Doctor);

/// Opens the screen, once the player has agreed to the hosts that it tests.
pub fn open(world: &mut World) {
    let hosts = world.resource::<Settings>().internet.hosts().names();
    with_consent(world, hosts, |world| {
        world.resource_mut::<Flow>().open(Screen::Doctor)
    });
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (examination, settings): (Option<ResMut<Examination>>, Res<Settings>),
) {
    let doctor = examination.map(|it| &mut it.into_inner().0);
    let (verdict, checks) = doctor.map(|it| (it.poll(), &it.checks)).unzip();
    menu.open(Page::new(
        "Connection test",
        match verdict.flatten() {
            None => "Testing…",
            Some(true) => "Friends in other homes should be able to play with you.",
            Some(false) => "A step that is needed has failed.",
        },
    ));
    if menu.button("Test again") || checks.is_none() {
        let mut doctor = Doctor::default();
        doctor.examine_nostr(&settings.internet.hosts(), &settings.internet.own_turn());
        settings
            .server()
            .into_iter()
            .for_each(|it| doctor.examine_server(it));
        commands.insert_resource(Examination(doctor));
    }
    if menu.exit("Back") {
        flow.back();
    }
    let width = menu.aside_width();
    menu.aside(
        El::column()
            .gap(5.0)
            .children(checks.into_iter().flatten().map(|it| line(it, width))),
    );
}

/// Closes the connections of a test that is no longer shown.
pub fn stop(mut commands: Commands, _: If<Res<Examination>>) {
    commands.remove_resource::<Examination>();
}

fn line(check: &Check, width: f32) -> El {
    let (mark, words, colour) = match &check.finding {
        None => ("…", "", DIM),
        Some(Ok(words)) => ("✓", words.as_str(), TEXT),
        Some(Err(words)) => ("×", words.as_str(), ACCENT),
    };
    let words = legible(format!("{}: {words}", check.subject), 170);
    El::row().gap(6.0).children([
        El::text(mark, 15.0, colour).width(16.0),
        El::paragraph(words, 14.0, colour, width - 22.0),
    ])
}
