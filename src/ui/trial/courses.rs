//! The list of time trials, with the player's medals and bests.

use bevy::prelude::*;

use super::hud::{figure, medal_colour, time};
use super::start_trial;
use crate::drive::DataDir;
use crate::replay::Day;
use crate::sim::{Ticks, Track, Trial};
use crate::trial::{Medal, Records, daily};
use crate::ui::Settings;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::{DARK, DIM, RAISED, TEXT, capitalised};
use crate::ui::tree::El;
use crate::view::typeface::legible;

/// The listed tracks, with the player's records. They are read when the list comes up.
#[derive(Resource, Default)]
pub struct Standings(Vec<(Track, Records)>);

pub fn forget(mut standings: ResMut<Standings>) {
    standings.0.clear();
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut settings): (ResMut<Menu>, ResMut<Flow>, ResMut<Settings>),
    (mut standings, folder): (ResMut<Standings>, Res<DataDir>),
) {
    if standings.0.is_empty() {
        let tracks = Trial::ALL
            .map(Track::from)
            .into_iter()
            .chain([daily(Day::today())]);
        (standings.0).extend(tracks.map(|track| (track.clone(), Records::open(&folder, track))));
    }
    menu.open(Page::new("Time trials", ""));
    let mut start =
        |track: Track| commands.queue(|world: &mut World| start_trial(world, track, None, None));
    for (track, records) in &standings.0 {
        if menu.entry(track.title(), time(records.bests().time())) {
            start(track.clone());
        }
        menu.badge(records.best_medal_ever().map_or(RAISED, medal_colour));
    }
    if menu.button("Free play") {
        start(Track::free_play());
    }
    if menu.button("Your courses, and the editor") {
        flow.open(Screen::Courses);
    }
    if menu.button("Leaderboards") {
        commands.queue(super::board::open(None));
    }
    super::menus::ghost_switches(&mut menu, &mut settings);
    if menu.exit("Back") {
        flow.back();
    }

    let (track, records) = &standings.0[menu.selected().min(standings.0.len() - 1)];
    let aside = standing(track, records, menu.aside_width());
    menu.aside(aside);
}

/// A track's words and medals, and how the player stands on it.
pub fn standing(trial: &Track, records: &Records, width: f32) -> El {
    let bests = records.bests();
    let outdated = records.outdated_bests().into_iter().map(|best| {
        let name = format!("Your best under rules {}", best.rules());
        let ink = best.medal().map_or(DIM, medal_colour);
        figure(&name, time(best.time()), ink)
    });
    let instruction = El::paragraph(legible(trial.instruction(), 120), 17.0, DIM, width);
    let figures = El::column().children([
        figure("Your best", time(bests.time()), TEXT),
        figure("Sum of best", time(bests.sum_of_best()), DIM),
        figure("The author's ghost", time(trial.author()), DIM),
    ]);
    El::column().gap(12.0).children([
        El::clipped(El::heading(&legible(trial.title(), 32), 28.0, TEXT))
            .with(|node| node.flex_grow = 0.0),
        instruction.with(|node| node.min_height = px(46)),
        medals(trial, bests.time()),
        figures.children(outdated),
    ])
}

/// The medals and their times, lit as far as `best` has earned them.
pub fn medals(trial: &Track, best: Option<Ticks>) -> El {
    let medal = |medal: Medal| {
        let (colour, due) = (medal_colour(medal), medal.time(trial)?);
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
        let face = disc(60.0, face).child(El::text(time(Some(due)), 15.0, ink));
        let rim = disc(68.0, colour.darker(if is_earned { 0.15 } else { 0.0 }));
        let name = El::text(capitalised(medal), 15.0, colour);
        Some(El::centred().gap(4.0).children([rim.child(face), name]))
    };
    let row = El::row().justify(JustifyContent::SpaceEvenly);
    row.children(Medal::ALL.into_iter().filter_map(medal))
}
