//! The editor's two menus: what to add, and everything else.

use bevy::prelude::*;

use super::Draft;
use super::pieces::{KINDS, Piece};
use crate::drive::Announcement;
use crate::sim::{Course, Fx, Task, fx};
use crate::ui::flow::{self, Flow};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::screens::Typing;
use crate::ui::theme::capitalised;
use crate::ui::trial::{medals, share_course};
use crate::view::typeface::legible;

pub fn add(
    (mut menu, mut flow, mut draft): (ResMut<Menu>, ResMut<Flow>, ResMut<Draft>),
    mut announcements: MessageWriter<Announcement>,
) {
    menu.open(Page::new(
        "Add",
        "It goes at the ring. Checkpoints are run in the order that you add them.",
    ));
    for (kind, name) in KINDS {
        if menu.button(name) {
            let at = draft.cursor;
            match draft.change(|course| kind.add(at, course)) {
                Ok(piece) => draft.selected = piece,
                Err(fault) => _ = announcements.write(Announcement(capitalised(fault))),
            }
            flow.back();
        }
    }
    if menu.exit("Back") {
        flow.back();
    }
}

/// Adds an item that shows one of the course's lines of words, and changes it.
fn words_item(
    (commands, menu): (&mut Commands, &mut Menu),
    (label, now): (&'static str, &str),
    field: fn(&mut Course) -> &mut String,
) {
    if menu.entry(label, legible(now, 20)) {
        commands.queue(Typing::begin(label, now.into(), move |world, text| {
            let text = Vec::from_iter(text.split_whitespace()).join(" ");
            Ok(world
                .resource_mut::<Draft>()
                .change(|course| *field(course) = text)?)
        }));
    }
}

/// Adds the items that change the checkpoint with this index.
fn checkpoint_items(menu: &mut Menu, draft: &mut Draft, index: usize) {
    let (mut task, mut place) = (draft.course().checkpoints[index].task, index);
    let places = Vec::from_iter(0..draft.course().checkpoints.len());
    let label = format!("The selected {}", task.noun().to_lowercase());
    menu.amount(&label, &mut place, &places, |it| {
        format!("Number {}", it + 1)
    });
    match &mut task {
        Task::Shoot { bottom } => {
            let heights = [Fx::ZERO, fx!(0.7), fx!(1.4)];
            menu.amount("Its height", bottom, &heights, |it| format!("{it} m up"));
        }
        Task::Dodge { bite } => {
            let distances = [4, 5, 6, 7, 8].map(Fx::from_int);
            menu.amount("They are fooled", bite, &distances, |it| {
                format!("Within {it} m")
            });
        }
        _ => {}
    }
    let changed = draft.change(|course| {
        course.checkpoints[index].task = task;
        course.checkpoints.swap(index, place);
    });
    draft.selected = Piece::Checkpoint(changed.map_or(index, |()| place));
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut draft): (ResMut<Menu>, ResMut<Flow>, ResMut<Draft>),
) {
    let course = draft.course().clone();
    let note = match course.author {
        Some(_) => "It is saved as you go. Your run has set its medals, so it can be shared.",
        None => "It is saved as you go. Finish it to set its medals, and to share it.",
    };
    menu.open(Page::new("Course editor", note));
    if menu.exit("Back to the course") {
        flow.back();
    }
    if menu.button("Try it") {
        commands.queue(super::try_it);
    }
    if course.author.is_some() && menu.button("Copy its link") {
        let track = course.clone().into();
        commands.queue(move |world: &mut World| share_course(world, &track));
    }
    words_item((&mut commands, &mut menu), ("Title", &course.title), |it| {
        &mut it.title
    });
    words_item(
        (&mut commands, &mut menu),
        ("Instruction", &course.instruction),
        |it| &mut it.instruction,
    );
    if let Piece::Checkpoint(index) = draft.selected {
        checkpoint_items(&mut menu, &mut draft, index);
    }
    if menu.button("Leave the editor") {
        commands.queue(flow::go_back);
    }
    if course.medals.is_some() {
        menu.aside(medals(&course.into(), None));
    }
}
