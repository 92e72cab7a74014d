//! The menu of a run: while it is paused, and at its end.

use bevy::prelude::*;

use super::courses::medals;
use super::hud::{figure, pauses, split_line, time};
use super::{Attempt, restart, start_trial, why_not_counted};
use crate::drive::Solo;
use crate::sim::{Run, Trial};
use crate::trial::{Ghost, Medal, Split};
use crate::ui::Settings;
use crate::ui::flow::{self, Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::{DIM, capitalised};
use crate::ui::tree::El;
use crate::ui::viewer::watch_replay;

pub fn ghost_switches(menu: &mut Menu, settings: &mut Settings) {
    menu.switch("Your ghost", &mut settings.own_ghost);
    menu.switch("The author's ghost", &mut settings.author_ghost);
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut settings): (ResMut<Menu>, ResMut<Flow>, ResMut<Settings>),
    (solo, attempt): (Res<Solo>, Res<Attempt>),
) {
    let (trial, is_over) = (attempt.trial, solo.state().is_over());
    let Some(run) = solo.state().run(solo.replay().setup()) else {
        return;
    };
    let why_not = why_not_counted(solo.replay());
    let (title, verdict) = match run.time() {
        Some(ticks) => {
            let medal = match why_not {
                None => Medal::earned(trial, ticks).map(|it| format!("{}!", capitalised(it))),
                Some(why) => Some(format!("{why}.")),
            };
            let best = (attempt.is_best == Some(true)).then(|| "A personal best.".into());
            let title = format!("{}  {}", trial.title(), time(run.time()));
            (title, Vec::from_iter(medal.into_iter().chain(best)))
        }
        None if is_over => ("Out of time".into(), Vec::new()),
        None => (
            "Paused".into(),
            vec!["A pause is recorded in the run.".into()],
        ),
    };
    let pauses = pauses(solo.replay()).filter(|_| is_over);
    let note = verdict.into_iter().chain(pauses.map(|it| it + "."));
    menu.open(Page::new(title, Vec::from_iter(note).join(" ")));

    if !is_over && menu.exit("Back to the run") {
        flow.back();
    }
    if menu.button(if is_over { "Run it again" } else { "Restart" }) {
        commands.queue(restart);
    }
    if is_over {
        let next = Trial::ALL[(trial as usize + 1) % Trial::ALL.len()];
        if menu.entry("Next", next.title()) {
            let runner = Some(attempt.runner.clone());
            commands.queue(move |world: &mut World| start_trial(world, next, runner, None));
        }
        if menu.button("Watch this run") {
            let replay = solo.replay().clone();
            commands.queue(move |world: &mut World| watch_replay(world, trial.title(), replay));
        }
    }
    if menu.button("Watch the author's run")
        && let Ok(author) = Ghost::author(trial)
    {
        let name = format!("{}, by the author", trial.title());
        commands
            .queue(move |world: &mut World| watch_replay(world, &name, author.replay().clone()));
    }
    let shown_before = (settings.own_ghost, settings.author_ghost);
    ghost_switches(&mut menu, &mut settings);
    if shown_before != (settings.own_ghost, settings.author_ghost) {
        commands.insert_resource(attempt.ghosts(&settings));
    }
    if !is_over && menu.button("Settings") {
        flow.open(Screen::Settings);
    }
    if menu.button("Leave the trial") | (is_over && menu.is_dismissed()) {
        commands.queue(flow::go_back);
    }
    menu.aside(summary(&attempt, &run, why_not.is_none()));
}

/// The medals and every split or, in the tour, the last of each course.
fn summary(attempt: &Attempt, run: &Run, counts: bool) -> El {
    let (table, bests) = (attempt.target.table(run.splits()), attempt.records.bests());
    let lines = match attempt.trial.courses() {
        [_] => Vec::from_iter(table.iter().map(|split| split_line(&split.name, split))),
        _ => {
            let courses = table.chunk_by(|a, b| a.course == b.course);
            let line = |split: &Split| split_line(split.course, split);
            courses.filter_map(<[_]>::last).map(line).collect()
        }
    };
    El::column().gap(8.0).children([
        medals(
            attempt.trial,
            run.time().filter(|_| counts).or(bests.time()),
        ),
        El::column().children(lines),
        El::column().children([
            figure("Your best", time(bests.time()), DIM),
            figure("Sum of best", time(bests.sum_of_best()), DIM),
        ]),
    ])
}
