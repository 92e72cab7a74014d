//! The stored replays and desync reports, and what can be done with one or with several.

mod contents;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::Trouble;
use crate::drive::DataDir;
use crate::replay::Replay;
use crate::store;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::ACCENT;
use crate::ui::trial::race;
use crate::ui::viewer::{title_of, watch_file};
use crate::view::typeface::legible;
use contents::Contents;

/// The files, as they were when the list came up.
#[derive(Resource, Default)]
pub struct Library {
    /// The newest first. `None` if they have to be listed again.
    files: Option<Vec<File>>,
    /// The indices of those that the next action is for.
    chosen: BTreeSet<usize>,
}

struct File {
    path: PathBuf,
    title: String,
    bytes: u64,
    /// The replay's summary. Finding it means playing the file, so that waits until it is in view.
    contents: Option<Contents>,
}

impl File {
    fn describe_beside(&self, menu: &mut Menu) {
        let contents = self
            .contents
            .as_ref()
            .map(|it| it.describe(menu.aside_width()));
        menu.aside(contents.unwrap_or_default());
    }
}

impl Library {
    fn files(&self) -> &[File] {
        self.files.as_deref().unwrap_or_default()
    }

    fn chosen(&self) -> impl Iterator<Item = &File> {
        (self.chosen.iter()).filter_map(|&index| self.files().get(index))
    }

    /// Adds an item for each file, marks the chosen ones, and returns the one that was pressed.
    fn add_items(&mut self, menu: &mut Menu) -> Option<usize> {
        let files = self.files.as_deref_mut().unwrap_or_default();
        let (above, visible) = (menu.item_count(), menu.visible());
        let selected = menu.selected().saturating_sub(above);
        // Read one file per frame, nearest to the selection first, so that a long list never stalls
        // the menu.
        let unread = (files.iter_mut().enumerate())
            .filter(|(index, file)| visible.contains(&(above + index)) && file.contents.is_none());
        if let Some((_, file)) = unread.min_by_key(|(index, _)| index.abs_diff(selected)) {
            file.contents = Some(Contents::of(&file.path));
        }

        let mut pressed = None;
        for (index, file) in files.iter().enumerate() {
            let outcome = file.contents.as_ref().map_or("…", |it| &it.outcome);
            if menu.entry(legible(&file.title, 22), outcome) {
                pressed = Some(index);
            }
            if self.chosen.contains(&index) {
                menu.badge(ACCENT);
            }
        }
        if let Some(file) = files.get(selected).or(files.last()) {
            file.describe_beside(menu);
        }
        pressed
    }
}

fn read_folders(data_dir: &Path) -> io::Result<Vec<File>> {
    let mut files = Vec::new();
    for (folder, prefix) in [("replays", ""), ("desyncs", "Desync ")] {
        for path in store::list(&data_dir.join(folder))? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            files.push(File {
                title: format!("{prefix}{}", title_of(&name)),
                bytes: store::size(&path).unwrap_or(0),
                contents: None,
                path,
            });
        }
    }
    files.sort_by(|a, b| b.path.file_stem().cmp(&a.path.file_stem()));
    Ok(files)
}

/// How many `files` there are, and the space that they take.
fn amount<'a>(files: impl Iterator<Item = &'a File>) -> String {
    let (count, bytes) = files.fold((0, 0), |(count, bytes), it| (count + 1, bytes + it.bytes));
    let plural = if count == 1 { "" } else { "s" };
    match bytes.div_ceil(1000) {
        kilobytes @ ..1000 => format!("{count} replay{plural}, {kilobytes} kB"),
        kilobytes => format!(
            "{count} replay{plural}, {:.1} MB",
            kilobytes as f64 / 1000.0
        ),
    }
}

/// The folders are read again whenever the list comes back up.
pub fn forget(mut library: ResMut<Library>, flow: Res<Flow>) {
    use Screen::{Delete, Replay, Replays, SelectReplays};
    if !matches!(flow.screen, Replays | Replay | SelectReplays | Delete) {
        library.files = None;
    }
}

pub fn list(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (mut library, folder): (ResMut<Library>, Res<DataDir>),
) {
    let is_fresh = library.files.is_none();
    library.files.get_or_insert_with(|| {
        read_folders(&folder).unwrap_or_else(|error| {
            let cause = format!("cannot read the replay folder: {error}");
            flow.back();
            let trouble = Trouble::new(cause, "A replay can still be dropped on the window.");
            commands.queue(|world: &mut World| trouble.show(world));
            Vec::new()
        })
    });
    library.chosen.clear();
    let note = match library.files() {
        [] => "Each match and run that you play is kept here".into(),
        files => amount(files.iter()),
    };
    let note = note
        + menu
            .space()
            .pick(". You can also drop a replay on the window.", ".");
    menu.open(Page::new("Replays", note));
    #[cfg(target_family = "wasm")]
    if menu.button("Open a file") {
        crate::browser::pick_file();
    }
    if !library.files().is_empty() {
        if menu.button("Select several") {
            flow.open(Screen::SelectReplays);
        }
        if is_fresh {
            let first_file = menu.item_count().max(menu.selected());
            menu.select(first_file);
        }
    }
    if let Some(index) = library.add_items(&mut menu) {
        library.chosen.insert(index);
        flow.open(Screen::Replay);
    }
    if menu.exit("Back") {
        flow.back();
    }
}

/// What can be done with the chosen replay.
pub fn choose(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    library: Res<Library>,
) {
    let Some(file) = library.chosen().next() else {
        return flow.back();
    };
    menu.open(Page::new("Replay", file.title.clone()));
    if menu.button("Watch") {
        let path = file.path.clone();
        flow.back();
        commands.queue(move |world: &mut World| watch_file(world, &path));
    }
    if file.contents.as_ref().is_some_and(|it| it.trial.is_some()) && menu.button("Race it") {
        let replay = Replay::open(&file.path);
        flow.back();
        commands.queue(move |world: &mut World| match replay {
            Ok(replay) => race(world, replay),
            Err(error) => Trouble::new(error, "The file has changed.").show(world),
        });
    }
    #[cfg(target_family = "wasm")]
    if menu.button("Download") {
        download(&mut commands, &library);
    }
    if menu.button("Delete") {
        flow.open(Screen::Delete);
    }
    if menu.exit("Back") {
        flow.back();
    }
    file.describe_beside(&mut menu);
}

/// Choosing several replays, to delete or download them together.
pub fn select(
    #[cfg(target_family = "wasm")] mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    mut library: ResMut<Library>,
) {
    let note = format!("Selected: {}.", amount(library.chosen()));
    menu.open(Page::new("Select replays", note));
    let (total, count) = (library.files().len(), library.chosen.len());
    if menu.button(format!(
        "Select {}",
        if count < total { "all" } else { "none" }
    )) {
        library.chosen = (0..if count < total { total } else { 0 }).collect();
    }
    #[cfg(target_family = "wasm")]
    if menu.button("Download the selected") && count > 0 {
        download(&mut commands, &library);
    }
    if menu.button("Delete the selected") && count > 0 {
        flow.open(Screen::Delete);
    }
    if let Some(index) = library.add_items(&mut menu)
        && !library.chosen.remove(&index)
    {
        library.chosen.insert(index);
    }
    if menu.exit("Back") {
        flow.back();
    }
}

#[cfg(target_family = "wasm")]
fn download(commands: &mut Commands, library: &Library) {
    let paths = Vec::from_iter(library.chosen().map(|file| file.path.clone()));
    if let Err(error) = crate::ui::download(&paths) {
        let trouble = Trouble::new(error, "Another tab may have deleted it.");
        commands.queue(|world: &mut World| trouble.show(world));
    }
}

pub fn confirm_delete(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    mut library: ResMut<Library>,
) {
    let (what, them) = match Vec::from_iter(library.chosen())[..] {
        [] => return flow.back(),
        [file] => (file.title.clone(), "it"),
        _ => (amount(library.chosen()) + ",", "them"),
    };
    let note = format!("{what} would be gone for good.");
    menu.open(Page::new(format!("Delete {them}?"), note));
    // "Keep" comes first, so that a stray press deletes nothing.
    if menu.exit(&format!("Keep {them}")) {
        flow.back();
    }
    if menu.button(format!("Delete {them}")) {
        flow.back();
        flow.back();
        let failure = |file: &File| {
            let error = store::remove(&file.path).err()?;
            Some(format!("cannot delete {}: {error}", file.title))
        };
        if let Some(cause) = library.chosen().filter_map(failure).last() {
            let trouble = Trouble::new(cause, "It may be gone already, or its folder read-only.");
            commands.queue(|world: &mut World| trouble.show(world));
        }
        library.files = None;
    }
}
