//! The course editor.

mod controls;
mod draft;
mod menus;
mod pieces;

use std::path::PathBuf;

use bevy::prelude::*;

pub use controls::EditorCommand;
pub use draft::Draft;

use super::UiSystems;
use super::flow::{Screen, showing};
use crate::drive::{self, Announcement, AppMode, DataDir, Presentation, RemoveOnExit};
use crate::sim::{self, Course, Setup};
use crate::store;
use crate::trial::Shelf;
use crate::view::Plan;
use pieces::{Piece, handles};

pub fn plugin(app: &mut App) {
    let screens = (
        (controls::read_pointers, controls::read_presses).run_if(showing(Screen::Editor)),
        menus::add.run_if(showing(Screen::AddPiece)),
        menus::run.run_if(showing(Screen::EditorMenu)),
    );
    let is_editing = || in_state(AppMode::Editor);
    let describe = controls::describe.run_if(showing(Screen::Editor).and_then(is_editing()));
    // The draft outlasts the editor's own mode, because trying it is a time trial.
    let close = |world: &mut World| drop(world.remove_resource::<Draft>());
    app.remove_on_exit::<AppMode, Plan>()
        .add_systems(OnEnter(AppMode::Title), close)
        .add_systems(First, show.run_if(is_editing()))
        .add_systems(Last, save.run_if(resource_exists::<Draft>))
        .add_systems(
            Update,
            screens.run_if(is_editing()).in_set(UiSystems::Screens),
        )
        .add_systems(Update, describe.in_set(UiSystems::Describe));
}

/// Opens the editor on a new course, or on one from its file.
pub fn open(world: &mut World, stored: Option<(PathBuf, Course)>) {
    world.insert_resource(stored.map_or_else(Draft::blank, |(path, course)| {
        // Saving would lose the comments and spacing of a file that was typed, so that gets a copy.
        let bytes = store::read(&path, Course::MAX_FILE_BYTES);
        let is_ours = bytes.is_ok_and(|bytes| bytes == course.to_string().as_bytes());
        Draft::new(course, is_ours.then_some(path))
    }));
    resume(world);
}

/// Goes back to the draft.
pub fn resume(world: &mut World) {
    drive::start_editor(world);
    show(world);
}

fn try_it(world: &mut World) {
    let course = world.resource::<Draft>().course().clone();
    super::start_trial(world, course, None, None);
}

/// Puts the draft on the pitch, lined up at the selected checkpoint.
fn show(world: &mut World) {
    let draft = world.resource::<Draft>();
    let setup = Setup::for_trial(draft.course().clone());
    let state = match draft.selected {
        Piece::Checkpoint(index) => sim::State::lined_up_for(&setup, index),
        _ => sim::State::new(&setup),
    };
    let handles = handles(draft.course()).into_iter();
    let plan = Plan {
        handles: handles
            .map(|it| (it.at, it.piece == draft.selected))
            .collect(),
        cursor: draft.cursor,
        is_holding: draft.is_holding(),
    };
    world.insert_resource(plan);
    let shown = world.get_resource::<Presentation>();
    if shown.is_none_or(|it| it.setup != setup || *it.state() != state) {
        drive::show_still(world, setup, state);
    }
}

/// Writes each change once it is let go of. One that the disk refuses is tried again every so often.
fn save(
    (mut draft, folder, time): (ResMut<Draft>, Res<DataDir>, Res<Time<Real>>),
    (mut announcements, mut retry_at): (MessageWriter<Announcement>, Local<std::time::Duration>),
) {
    let course = draft.course();
    let is_saved = (draft.file.as_ref()).map_or(draft.is_untouched(), |it| it.1 == *course);
    if is_saved || draft.is_holding() || time.elapsed() < *retry_at {
        return;
    }
    let saved = match &draft.file {
        Some((path, _)) => {
            store::replace(path, course.to_string().as_bytes()).map(|()| path.clone())
        }
        None => Shelf::in_folder(&folder).add(course),
    };
    match saved {
        Ok(path) => draft.file = Some((path, draft.course().clone())),
        Err(error) => {
            *retry_at = time.elapsed() + drive::RETRY_INTERVAL;
            announcements.write(Announcement(format!(
                "The course is not saved yet: {error}"
            )));
        }
    }
}
