//! The list of time trials, with the player's medals and bests.

use bevy::prelude::*;

use super::hud::{figure, medal_colour, time};
use super::start_trial;
use crate::drive::DataDir;
use crate::sim::{Ticks, Trial};
use crate::trial::{Ghost, Medal, Records};
use crate::ui::Settings;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::{DARK, DIM, RAISED, TEXT, capitalised};
use crate::ui::tree::El;

/// For each trial, the player's records and the author's time. They are read when the list comes up.
#[derive(Resource, Default)]
pub struct Standings(Vec<(Records, Option<Ticks>)>);

pub fn forget(mut standings: ResMut<Standings>) {
    standings.0.clear();
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut settings): (ResMut<Menu>, ResMut<Flow>, ResMut<Settings>),
    (mut standings, folder): (ResMut<Standings>, Res<DataDir>),
) {
    if standings.0.is_empty() {
        standings.0.extend(Trial::ALL.map(|trial| {
            let author = Ghost::author(trial).ok().and_then(|it| it.result().time());
            (Records::open(&folder, trial), author)
        }));
    }
    menu.open(Page::new("Time trials", ""));
    for (trial, (records, _)) in Trial::ALL.into_iter().zip(&standings.0) {
        if menu.entry(trial.title(), time(records.bests().time())) {
            commands.queue(move |world: &mut World| start_trial(world, trial, None, None));
        }
        menu.badge(records.best_medal_ever().map_or(RAISED, medal_colour));
    }
    super::menus::ghost_switches(&mut menu, &mut settings);
    if menu.exit("Back") {
        flow.back();
    }

    let index = menu.selected().min(Trial::ALL.len() - 1);
    let (trial, (records, author)) = (Trial::ALL[index], &standings.0[index]);
    let bests = records.bests();
    let outdated = records.outdated_bests().into_iter().map(|best| {
        let name = format!("Your best under rules {}", best.rules());
        let ink = best.medal().map_or(DIM, medal_colour);
        figure(&name, time(best.time()), ink)
    });
    let instruction = El::paragraph(trial.instruction(), 17.0, DIM, menu.aside_width());
    let figures = El::column().children([
        figure("Your best", time(bests.time()), TEXT),
        figure("Sum of best", time(bests.sum_of_best()), DIM),
        figure("The author's ghost", time(*author), DIM),
    ]);
    menu.aside(El::column().gap(12.0).children([
        El::heading(trial.title(), 28.0, TEXT),
        instruction.with(|node| node.min_height = px(46)),
        medals(trial, bests.time()),
        figures.children(outdated),
    ]));
}

/// The three medals and their times, lit as far as `best` has earned them.
pub fn medals(trial: Trial, best: Option<Ticks>) -> El {
    let medal = |medal: Medal| {
        let (colour, due) = (medal_colour(medal), medal.time(trial));
        let is_earned = best.is_some_and(|best| best <= due);
        let disc = |size: f32, ground| {
            let disc = El::row().width(size).height(size).round(size / 2.0);
            disc.justify(JustifyContent::Center).ground(ground)
        };
        let (face, ink) = if is_earned {
            (colour, DARK)
        } else {
            (RAISED, colour)
        };
        let face = disc(74.0, face).child(El::text(time(Some(due)), 16.0, ink));
        let rim = disc(84.0, colour.darker(if is_earned { 0.15 } else { 0.0 }));
        (El::column().gap(4.0))
            .with(|node| node.align_items = AlignItems::Center)
            .children([rim.child(face), El::text(capitalised(medal), 15.0, colour)])
    };
    let row = El::row().justify(JustifyContent::SpaceEvenly);
    row.children(Medal::ALL.map(medal))
}
