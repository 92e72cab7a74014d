//! The menu during a match. It stops a local match, and an online one goes on behind it.

use bevy::prelude::*;

use super::chat::chat_item;
use super::lobby::invite_item;
use crate::drive::{Machine, Pads, Presentation, RoomKind};
use crate::sim::Team;
use crate::ui::Settings;
use crate::ui::flow::{self, Flow, Screen};
use crate::ui::hud::lesson;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::capitalised;

pub fn offer(mut menu: ResMut<Menu>, mut flow: ResMut<Flow>) {
    if menu.is_dismissed() {
        flow.open(Screen::Pause);
    }
}

pub fn run(
    mut commands: Commands,
    mut menu: ResMut<Menu>,
    mut flow: ResMut<Flow>,
    (room, machine, mut settings): (Res<State<RoomKind>>, Res<Machine>, ResMut<Settings>),
    (presentation, mut pads): (Option<Res<Presentation>>, ResMut<Pads>),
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
    chat_item(&mut menu, &mut flow, &machine);
    let has_lesson =
        (presentation.as_ref()).is_some_and(|it| lesson::is_due(&settings, **room, it));
    if has_lesson && menu.button("Skip the lesson") {
        settings.lesson = lesson::FINISHED;
        flow.back();
    }
    if presentation.is_some_and(|it| concede_items(&mut menu, &it, &mut pads)) {
        flow.back();
    }
    if menu.button("Leave the match") {
        commands.queue(flow::leave);
    }
    if flow::CAN_QUIT && menu.button("Quit Dragback") {
        commands.queue(crate::drive::quit);
    }
}

/// An item for each side that people here play for. Returns whether one was chosen.
fn concede_items(menu: &mut Menu, presentation: &Presentation, pads: &mut Pads) -> bool {
    let Presentation { setup, local, .. } = presentation;
    let people_of = |team| (0..local.len()).filter(move |&it| setup.team(local[it]) == team);
    let mut is_chosen = false;
    for team in Team::ALL
        .into_iter()
        .filter(|_| setup.tuning.concede_ticks.is_running())
    {
        let Some(was_conceding) = people_of(team).next().map(|it| pads.is_conceding(it)) else {
            continue;
        };
        let label = match (was_conceding, people_of(team.other()).next()) {
            (true, _) => "Do not concede".into(),
            (false, None) => "Concede the match".into(),
            (false, Some(_)) => format!("Concede for {}", capitalised(team)),
        };
        if menu.button(label) {
            people_of(team).for_each(|person| pads.set_conceding(person, !was_conceding));
            is_chosen = true;
        }
    }
    is_chosen
}
