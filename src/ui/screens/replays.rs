//! The replay browser: the stored replays, and what can be done with one.

use std::path::PathBuf;

use bevy::prelude::*;

use super::Trouble;
use crate::drive::DataDir;
use crate::replay::{Audit, Replay};
use crate::sim::{State, TICKS_PER_SECOND, Team, Trial};
use crate::store;
use crate::trial::{Clock, Ghost};
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::{ASIDE_WIDTH, Page};
use crate::ui::theme::{ACCENT, BAD, DIM, TEXT, capitalised, clock};
use crate::ui::tree::El;
use crate::ui::trial::{pauses, start_trial};
use crate::ui::viewer::{title_of, watch_file};
use crate::view::typeface::legible;

/// The replay folder, as it was when the browser came up.
#[derive(Resource, Default)]
pub struct Library {
    /// The newest first.
    files: Option<Vec<File>>,
    /// The one whose menu is up.
    chosen: Option<File>,
}

#[derive(Clone)]
struct File {
    path: PathBuf,
    title: String,
    /// It has to be played to tell, so this waits until the file is near the selection.
    contents: Option<Contents>,
}

#[derive(Clone)]
struct Contents {
    /// The score or the time.
    outcome: String,
    trial: Option<Trial>,
    details: Vec<(String, Color)>,
}

impl Contents {
    fn of(path: &std::path::Path) -> Self {
        let read = || -> anyhow::Result<_> {
            let replay = Replay::open(path)?;
            Ok(Self::played(&replay, &replay.verify()?))
        };
        read().unwrap_or_else(|error| Self {
            outcome: "Unreadable".into(),
            trial: None,
            details: vec![(capitalised(legible(error, 300)), BAD)],
        })
    }

    fn played(replay: &Replay, end: &State) -> Self {
        let (setup, roster) = (replay.setup(), replay.roster_at(end.tick));
        let people = |team| {
            let people = (setup.seats_of(team)).filter_map(|seat| roster.occupant(seat).person());
            let names = Vec::from_iter(people.map(|person| legible(&person.name, 16)));
            Some(names.join(", ")).filter(|names| !names.is_empty())
        };
        let (outcome, mut details) = match end.run(setup) {
            Some(run) => {
                let time = run.time().map_or("–".into(), |it| Clock(it).to_string());
                let kind = Some(format!("Time trial: {}", run.trial().title()));
                let details = kind.into_iter().chain(people(Team::Home)).collect();
                (format!("{} {time}", capitalised(run.trial())), details)
            }
            None => {
                let (size, mode) = (setup.options.size, setup.options.mode);
                let length = clock(end.tick.0 / TICKS_PER_SECOND);
                let mut details = vec![format!("{size}v{size} {mode}, {length}")];
                details.extend(Team::ALL.map(|team| {
                    let people = people(team).unwrap_or("bots".into());
                    format!("{}: {people}", capitalised(team))
                }));
                (format!("{} - {}", end.score[0], end.score[1]), details)
            }
        };
        details.extend((!end.is_over()).then(|| "It stops before the end".into()));
        let marks = Audit::of(replay).marks().map(capitalised);
        let marks = marks.chain(pauses(replay)).map(|mark| (mark, ACCENT));
        Self {
            outcome,
            trial: setup.trial(),
            details: details
                .into_iter()
                .map(|it| (it, DIM))
                .chain(marks)
                .collect(),
        }
    }

    fn describe(&self) -> El {
        let line = |(words, ink): &(String, _)| El::paragraph(words, 17.0, *ink, ASIDE_WIDTH);
        (El::column().gap(8.0))
            .with(|node| node.min_height = px(210))
            .child(El::heading(&self.outcome, 44.0, TEXT))
            .children(self.details.iter().map(line))
    }
}

/// The folder is read again whenever the browser comes back up.
pub fn forget(mut library: ResMut<Library>, flow: Res<Flow>) {
    if !matches!(flow.screen, Screen::Replays | Screen::Replay) {
        library.files = None;
    }
}

pub fn list(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (mut library, folder): (ResMut<Library>, Res<DataDir>),
) {
    let Library { files, chosen } = &mut *library;
    let files = files.get_or_insert_with(|| {
        let paths = store::list(&folder.join("replays")).unwrap_or_else(|error| {
            let cause = format!("cannot read the replay folder: {error}");
            flow.back();
            let trouble = Trouble::new(cause, "A replay can still be dropped on the window.");
            commands.queue(|world: &mut World| trouble.show(world));
            Vec::new()
        });
        let file = |path: PathBuf| File {
            title: title_of(&path.file_name().unwrap_or_default().to_string_lossy()),
            path,
            contents: None,
        };
        let mut files = Vec::from_iter(paths.into_iter().map(file));
        files.sort_by(|a, b| b.path.file_stem().cmp(&a.path.file_stem()));
        files
    });
    // One a frame, the nearest to the selection first, so that a long list never holds the menu up.
    let selected = menu.selected();
    let unread = (files.iter_mut().enumerate())
        .map(|(index, file)| (index.abs_diff(selected), file))
        .filter(|(away, file)| *away < Page::VISIBLE_ITEMS && file.contents.is_none());
    if let Some((_, file)) = unread.min_by_key(|(away, _)| *away) {
        file.contents = Some(Contents::of(&file.path));
    }

    let note = match files.is_empty() {
        true => "Each match and run that you play is kept here. Or drop a replay on the window.",
        false => "You can also drop a replay on the window.",
    };
    menu.open(Page::new("Replays", note));
    for file in files.iter() {
        let outcome = file.contents.as_ref().map_or("…", |it| &it.outcome);
        if menu.entry(legible(&file.title, 21), outcome) {
            *chosen = Some(file.clone());
            flow.open(Screen::Replay);
        }
    }
    if menu.exit("Back") {
        flow.back();
    }
    if let Some(file) = files.get(selected).or(files.last()) {
        menu.aside(file.contents.as_ref().map_or(default(), Contents::describe));
    }
}

/// What can be done with the chosen replay.
pub fn choose(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    library: Res<Library>,
) {
    let Some(file) = &library.chosen else {
        return flow.back();
    };
    menu.open(Page::new("Replay", file.title.clone()));
    if menu.button("Watch") {
        let path = file.path.clone();
        flow.back();
        commands.queue(move |world: &mut World| watch_file(world, &path));
    }
    if let Some(trial) = file.contents.as_ref().and_then(|it| it.trial)
        && menu.button("Race it")
    {
        let ghost = Replay::open(&file.path)
            .map_err(Into::into)
            .and_then(Ghost::new);
        flow.back();
        commands.queue(move |world: &mut World| match ghost {
            Ok(ghost) => start_trial(world, trial, None, Some(ghost)),
            Err(error) => Trouble::new(error, "The file has changed.").show(world),
        });
    }
    #[cfg(target_family = "wasm")]
    if menu.button("Download") {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        match store::read(&file.path, u64::MAX) {
            Ok(bytes) => crate::browser::download(&name, &bytes),
            Err(error) => {
                let trouble = Trouble::new(error, "Another tab may have deleted it.");
                commands.queue(|world: &mut World| trouble.show(world));
            }
        }
    }
    if menu.button("Delete") {
        flow.open(Screen::Delete);
    }
    if menu.exit("Back") {
        flow.back();
    }
    menu.aside(file.contents.as_ref().map_or(default(), Contents::describe));
}

pub fn confirm_delete(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    library: Res<Library>,
) {
    let Some(file) = &library.chosen else {
        return flow.back();
    };
    let note = format!("{} would be gone for good.", file.title);
    menu.open(Page::new("Delete it?", note));
    // First, so that a stray press does nothing.
    if menu.exit("Keep it") {
        flow.back();
    }
    if menu.button("Delete it") {
        flow.back();
        flow.back();
        if let Err(error) = store::remove(&file.path) {
            let cause = format!("cannot delete {}: {error}", file.title);
            let trouble = Trouble::new(cause, "It may be gone already, or its folder read-only.");
            commands.queue(|world: &mut World| trouble.show(world));
        }
    }
}
