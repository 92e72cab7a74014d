//! The room's options and kits. Any player may change them.

use bevy::prelude::*;

use crate::drive::{Machine, RoomKind};
use crate::net::InputDelay;
use crate::roster::Kit;
use crate::sim::{Level, Mode, Team};
use crate::ui::Settings;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::progress::Progress;
use crate::ui::theme::{capitalised, clock};

pub fn run(
    (mut menu, mut flow, progress): (ResMut<Menu>, ResMut<Flow>, Res<Progress>),
    (mut machine, room, mut settings): (ResMut<Machine>, Res<State<RoomKind>>, ResMut<Settings>),
) {
    let lobby = machine.lobby_mut();
    let (Some(mut room_settings), Some(line_up)) = (lobby.settings().cloned(), lobby.line_up())
    else {
        return;
    };
    menu.open(Page::new(
        "Match options",
        match room_settings.options.mode {
            _ if room_settings.round.is_some() => "The cup is Brawl, and picks the other side.",
            Mode::Brawl => "Brawl has punches, skills and pickups.",
            Mode::Classic => "Classic has no punches, skills or pickups.",
        },
    ));
    let (people, is_cup) = (
        line_up.roster.present().count(),
        room_settings.round.is_some(),
    );
    let options = &mut room_settings.options;
    let least = people.div_ceil(if is_cup { 1 } else { 2 }).max(1) as u8;
    menu.amount(
        "Players a side",
        &mut options.size,
        &Vec::from_iter(least..=5),
        capitalised,
    );
    menu.amount(
        "Length",
        &mut options.seconds,
        &[60, 120, 180, 300, 600],
        |seconds| clock(seconds.into()),
    );
    let limits = [None, Some(1), Some(3), Some(5), Some(10)];
    menu.amount("Goal limit", &mut options.goal_limit, &limits, |goals| {
        goals.map_or("None".into(), capitalised)
    });
    if !is_cup {
        menu.choice("Mode", &mut options.mode, &Mode::ALL, capitalised);
        menu.choice("Bots", &mut options.bots, &Level::ALL, capitalised);
    }
    for team in Team::ALL.into_iter().take(if is_cup { 1 } else { 2 }) {
        let (label, kit) = (
            format!("{} kit", capitalised(team)),
            &mut room_settings.kits[team.index()],
        );
        menu.choice(&label, kit, &Kit::choices(team), |kit| format!("{kit:?}"));
    }
    if **room == RoomKind::Online {
        let fixed = (1..).map_while(|ticks| InputDelay::try_from(ticks).ok());
        let delays = Vec::from_iter([None].into_iter().chain(fixed.map(Some)));
        let describe =
            |delay: InputDelay| format!("{} ms", (crate::net::TICK * delay.ticks()).as_millis());
        menu.amount("Input delay", &mut room_settings.delay, &delays, |delay| {
            delay.map_or("By ping".into(), describe)
        });
        if people <= 5 {
            let (before, due) = (
                menu.item_count(),
                room_settings.round.unwrap_or(progress.career.cup.round),
            );
            menu.choice(
                "The cup, together",
                &mut room_settings.round,
                &[None, Some(due)],
                |round| round.map_or("Off".into(), capitalised),
            );
            if room_settings.round.is_some() != is_cup {
                room_settings.options.size = room_settings.options.size.max(people as u8);
                // The cup decides three of the items above, so this one moves.
                menu.select(if is_cup { before + 3 } else { before - 3 });
            }
        }
    }
    if Some(&room_settings) != lobby.settings() {
        settings.remember(room_settings.options);
        lobby.set_settings(room_settings);
    }
    if menu.exit("Back") {
        flow.back();
    }
}
