//! What finishing a player's course does for it: medals, an author's run, and a link.

use bevy::prelude::*;

use super::Attempt;
use crate::drive::{Announcement, DataDir, Saves};
use crate::replay::Replay;
use crate::sim::{Tick, Track};
use crate::trial::{Ghost, Shelf, as_authors_run};
use crate::ui::editor::Draft;
use crate::ui::sharing;

/// Whether `track` is the course in the editor.
pub fn is_draft(track: &Track, draft: Option<&Draft>) -> bool {
    draft.is_some_and(|draft| track.custom() == Some(draft.course()))
}

/// Makes `run` the author's, if its course has no medals or it is the editor's quickest. Returns it
/// on the course with its new medals.
pub fn set_medals(world: &mut World, run: &Replay) -> Option<Replay> {
    let before = run.setup().trial()?;
    let is_draft = is_draft(before, world.get_resource());
    let run = as_authors_run(run)?;
    let after = run.setup().trial()?;
    if before.medals().is_some() && !(is_draft && after.author() < before.author()) {
        return None;
    }
    if is_draft {
        let course = after.custom()?.clone();
        _ = world.resource_mut::<Draft>().change(|it| *it = course);
    }
    let mut attempt = world.resource_mut::<Attempt>();
    (attempt.trial, attempt.author) = (after.clone(), Ghost::new(run.clone()).ok());
    keep_authors_run(world, run.clone());
    Some(run)
}

fn keep_authors_run(world: &mut World, run: Replay) {
    let shelf = Shelf::in_folder(world.resource::<DataDir>());
    world.resource_mut::<Saves>().keep_trying(move |_| {
        (shelf.keep_authors_run(&run))
            .map_err(|error| format!("the author's run could not be written: {error}"))
    });
}

/// Copies a link to a player's course. It is a link to its author's run, which proves that it can be done.
pub fn share_course(world: &mut World, track: &Track) {
    let author = Shelf::in_folder(world.resource::<DataDir>()).author(track);
    let run = author
        .zip(track.custom())
        .map(|(run, course)| run.replay().on_course(course.clone()));
    // A file that was typed may have no medals of its own.
    match run.map(|run| {
        as_authors_run(&run)
            .filter(|_| track.medals().is_none())
            .unwrap_or(run)
    }) {
        Some(run) => sharing::copy_link(world, "the course", &run, Tick(0)),
        None => {
            _ = world.write_message(Announcement(
                "Finish it first, and then it can be shared".into(),
            ))
        }
    }
}

/// Puts the course that is being run with the player's own, and its author's run if that is the rival.
pub fn keep_course(world: &mut World) {
    let attempt = world.resource::<Attempt>();
    let (shelf, track) = (
        Shelf::in_folder(world.resource::<DataDir>()),
        attempt.trial.clone(),
    );
    let rival = (attempt.rival.as_ref()).filter(|it| it.0.result().time() == track.author());
    if let Some(run) = rival.map(|it| it.0.replay().clone()) {
        keep_authors_run(world, run);
    }
    let is_kept = shelf
        .courses()
        .iter()
        .any(|it| it.1.as_ref().ok() == track.custom());
    let news = match track.custom().filter(|_| !is_kept).map(|it| shelf.add(it)) {
        Some(Err(error)) => format!("The course could not be written: {error}"),
        _ => "It is with your courses".into(),
    };
    world.write_message(Announcement(news));
}
