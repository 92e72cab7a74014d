//! The menu of a run: while it is paused, and at its end.

use bevy::prelude::*;

use super::authoring::{is_draft, keep_course};
use super::courses::medals;
use super::hud::{figure, pauses, split_line, time};
use super::{Attempt, board, restart, start_trial, why_not_counted};
use crate::board::BoardName;
use crate::drive::Solo;
use crate::sim::{Run, Tick, Track, Trial};
use crate::trial::{Medal, Split};
use crate::ui::Settings;
use crate::ui::editor::{self, Draft};
use crate::ui::flow::{self, Flow, Screen};
use crate::ui::menu::{Menu, Press};
use crate::ui::page::Page;
use crate::ui::sharing::copy_link;
use crate::ui::theme::{DIM, capitalised};
use crate::ui::tree::El;
use crate::ui::viewer::watch_replay;
use crate::view::typeface::legible;

pub fn ghost_switches(menu: &mut Menu, settings: &mut Settings) {
    menu.switch("Your ghost", &mut settings.own_ghost);
    menu.switch("The author's ghost", &mut settings.author_ghost);
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut settings): (ResMut<Menu>, ResMut<Flow>, ResMut<Settings>),
    (solo, attempt, draft): (Res<Solo>, Res<Attempt>, Option<Res<Draft>>),
) {
    let (trial, is_over) = (&attempt.trial, solo.state().is_over());
    let (name, is_draft) = (
        legible(trial.title(), 32),
        is_draft(trial, draft.as_deref()),
    );
    let Some(run) = solo.state().run(solo.replay().setup()) else {
        return;
    };
    let why_not = why_not_counted(solo.replay());
    let (title, verdict) = match run.time() {
        Some(ticks) => {
            let medal = match why_not {
                None if is_draft && trial.author() == Some(ticks) => {
                    Some("This run sets its medals.".into())
                }
                None => Medal::earned(trial, ticks).map(|medal| match medal {
                    Medal::Author => "You beat the author!".into(),
                    _ => format!("{}!", capitalised(medal)),
                }),
                Some(why) => Some(format!("{why}.")),
            };
            let best = (attempt.is_best == Some(true)).then(|| "A personal best.".into());
            let title = format!("{}  {}", legible(&name, 16), time(run.time()));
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
    if is_draft && menu.button("Back to the editor") {
        commands.queue(editor::resume);
    }
    if is_over {
        if let Track::BuiltIn(this) = *trial {
            let next = Track::from(Trial::ALL[(this as usize + 1) % Trial::ALL.len()]);
            if menu.entry("Next", next.title()) {
                let runner = Some(attempt.runner.clone());
                commands.queue(move |world: &mut World| start_trial(world, next, runner, None));
            }
        }
        if menu.button("Watch this run") {
            let (name, replay) = (name.clone(), attempt.on_own_course(solo.replay()));
            commands.queue(move |world: &mut World| watch_replay(world, &name, replay));
        }
    }
    if let Some(author) = &attempt.author
        && menu.button("Watch the author's run")
    {
        let (name, replay) = (format!("{name}, by the author"), author.replay().clone());
        commands.queue(move |world: &mut World| watch_replay(world, &name, replay));
    }
    let is_key = matches!(menu.press(), Some(Press::Type(it)) if it.eq_ignore_ascii_case("k"));
    if run.time().is_some() && menu.button("Copy a link to this run") | is_key {
        let replay = attempt.on_own_course(solo.replay());
        commands.queue(move |world: &mut World| copy_link(world, "this run", &replay, Tick(0)));
    }
    match BoardName::of(trial) {
        Some(_) if is_over && menu.button("Leaderboard") => {
            commands.queue(board::open(Some(trial.clone())))
        }
        None if !is_draft && !trial.is_endless() && menu.button("Keep this course") => {
            commands.queue(keep_course)
        }
        _ => {}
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
        // A long course shows its last few.
        [_] => Vec::from_iter(
            table
                .iter()
                .skip(table.len().saturating_sub(12))
                .map(|split| split_line(&split.name, split)),
        ),
        _ => {
            let courses = table.chunk_by(|a, b| a.course == b.course);
            let line = |split: &Split| split_line(&split.course, split);
            courses.filter_map(<[_]>::last).map(line).collect()
        }
    };
    El::column().gap(8.0).children([
        medals(
            &attempt.trial,
            run.time().filter(|_| counts).or(bests.time()),
        ),
        El::column().children(lines),
        El::column().children([
            figure("Your best", time(bests.time()), DIM),
            figure("Sum of best", time(bests.sum_of_best()), DIM),
        ]),
    ])
}
