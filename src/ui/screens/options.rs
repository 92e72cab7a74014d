//! The room's options and kits. Any player may change them.

use bevy::prelude::*;

use crate::drive::{Machine, Room};
use crate::net::InputDelay;
use crate::replay::Kit;
use crate::sim::{Level, Mode, Team};
use crate::ui::Settings;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::{capitalised, clock};

pub fn run(
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (mut machine, room, mut settings): (ResMut<Machine>, Option<Res<Room>>, ResMut<Settings>),
) {
    let lobby = machine.lobby_mut();
    let (Some(mut terms), Some(line_up)) = (lobby.terms().cloned(), lobby.line_up()) else {
        return;
    };
    menu.open(Page::new(
        "Match options",
        match terms.options.mode {
            Mode::Brawl => "Brawl has strikes, skills and pickups.",
            Mode::Classic => "Classic has no strikes, skills or pickups.",
        },
    ));
    let options = &mut terms.options;
    let least = line_up.roster.present().count().div_ceil(2).max(1) as u8;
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
    menu.choice("Mode", &mut options.mode, &Mode::ALL, capitalised);
    menu.choice("Bots", &mut options.bots, &Level::ALL, capitalised);
    for team in Team::ALL {
        let (label, kit) = (
            format!("{} kit", capitalised(team)),
            &mut terms.kits[team.index()],
        );
        menu.choice(&label, kit, &Kit::choices(team), |kit| format!("{kit:?}"));
    }
    if room.is_some() {
        let fixed = (1..).map_while(|ticks| InputDelay::try_from(ticks).ok());
        let delays = Vec::from_iter([None].into_iter().chain(fixed.map(Some)));
        let describe = |delay: InputDelay| {
            format!(
                "{} ms",
                (crate::net::TICK * delay.ticks() as u32).as_millis()
            )
        };
        menu.amount("Input delay", &mut terms.delay, &delays, |delay| {
            delay.map_or("By ping".into(), describe)
        });
    }
    if Some(&terms) != lobby.terms() {
        settings.remember(terms.options);
        lobby.set_terms(terms);
    }
    if menu.exit("Back") {
        flow.back();
    }
}
