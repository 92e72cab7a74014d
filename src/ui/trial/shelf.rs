//! The list of the player's own courses, and of those that they have kept.

use std::path::PathBuf;

use bevy::prelude::*;

use super::courses::standing;
use super::{share_course, start_trial};
use crate::drive::{Announcement, DataDir};
use crate::sim::{Course, Track};
use crate::store;
use crate::trial::{CourseFileError, Records, Shelf};
use crate::ui::editor;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::{BAD, capitalised};
use crate::ui::tree::El;
use crate::view::typeface::legible;

/// The files, as they were when the list came up.
#[derive(Resource)]
pub struct Listed(Vec<(PathBuf, Result<Course, CourseFileError>)>);

#[derive(Resource)]
pub struct Chosen {
    path: PathBuf,
    course: Course,
    records: Records,
    is_delete_asked: bool,
}

pub fn list(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (listed, folder): (Option<Res<Listed>>, Res<DataDir>),
) {
    menu.open(Page::new(
        "Your courses",
        "Build one, or keep one that a friend's link has brought.",
    ));
    if menu.button("Build a new course") {
        commands.queue(|world: &mut World| editor::open(world, None));
    }
    let Some(listed) = listed else {
        return commands.insert_resource(Listed(Shelf::in_folder(&folder).courses()));
    };
    for (path, course) in &listed.0 {
        let name = path.file_name().unwrap_or_default().display();
        match course {
            Ok(course) if menu.button(legible(&course.title, 32)) => {
                commands.insert_resource(Chosen {
                    records: Records::open(&folder, course.clone()),
                    path: path.clone(),
                    course: course.clone(),
                    is_delete_asked: false,
                });
                flow.open(Screen::Course);
            }
            Ok(_) => {}
            Err(error) => {
                menu.entry(legible(name, 22), "Unreadable");
                if menu.selected() + 1 == menu.item_count() {
                    let cause = capitalised(legible(error, 300));
                    let cause = El::paragraph(cause, 17.0, BAD, menu.aside_width());
                    menu.aside(cause);
                }
            }
        }
    }
    if menu.exit("Back") {
        flow.back();
    }
}

pub fn choose(
    mut commands: Commands,
    (mut menu, mut flow, mut chosen): (ResMut<Menu>, ResMut<Flow>, If<ResMut<Chosen>>),
) {
    let (path, course) = (chosen.path.clone(), chosen.course.clone());
    let track = Track::from(course.clone());
    menu.open(Page::new("Course", ""));
    let aside = standing(&track, &chosen.records, menu.aside_width());
    menu.aside(aside);
    if menu.button("Run it") {
        let track = track.clone();
        flow.back();
        commands.queue(|world: &mut World| start_trial(world, track, None, None));
    }
    if menu.button("Edit it") {
        let stored = Some((path.clone(), course));
        flow.back();
        commands.queue(|world: &mut World| editor::open(world, stored));
    }
    if menu.button("Copy its link") {
        commands.queue(move |world: &mut World| share_course(world, &track));
    }
    #[cfg(target_family = "wasm")]
    if menu.button("Download its file") && crate::ui::download(std::slice::from_ref(&path)).is_err()
    {
        commands.write_message(Announcement("Another tab has deleted it".into()));
    }
    let label = if chosen.is_delete_asked {
        "Delete it for good?"
    } else {
        "Delete"
    };
    let is_pressed = menu.button(label);
    if is_pressed && chosen.is_delete_asked {
        flow.back();
        if let Err(error) = store::remove(&path) {
            commands.write_message(Announcement(format!("It could not be deleted: {error}")));
        }
    }
    chosen.is_delete_asked =
        (chosen.is_delete_asked || is_pressed) && menu.selected() + 1 == menu.item_count();
    if menu.exit("Back") {
        flow.back();
    }
}
