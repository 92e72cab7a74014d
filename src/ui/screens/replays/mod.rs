//! The stored replays and desync reports, and what can be done with one or with several.

mod contents;
mod library;

use bevy::prelude::*;

use super::{Trouble, Typing};
use crate::drive::DataDir;
use crate::replay::Replay;
use crate::store;
use crate::trial::Ghost;
use crate::ui::clipboard::paste_all;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::{Menu, Press};
use crate::ui::open_link;
use crate::ui::page::Page;
use crate::ui::trial::race;
use crate::ui::viewer::{MAX_RIVALS, compare_with, watch_file};
use crate::view::typeface::legible;
pub use library::Library;
use library::{File, Order, Shown};

/// The longest name that a replay can be given, in characters.
const NAME_CHARS: usize = 34;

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
    use Screen::{Delete, Replay, Replays, SelectReplays, SortReplays, Typing};
    if !matches!(
        flow.screen,
        Replays | Replay | SelectReplays | SortReplays | Typing | Delete
    ) {
        library.files = None;
    }
}

pub fn list(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (mut library, folder): (ResMut<Library>, Res<DataDir>),
) {
    let is_fresh = library.files.is_none();
    if is_fresh && let Err(error) = library.read(&folder) {
        let cause = format!("cannot read the replay folder: {error}");
        flow.back();
        let trouble = Trouble::new(cause, "A replay can still be dropped on the window.");
        commands.queue(|world: &mut World| trouble.show(world));
    }
    let is_complete = library.apply_filter();
    library.chosen.clear();
    let note = match library.files() {
        [] => "Each match and run that you play is kept here".into(),
        files if library.listed.len() == files.len() => amount(files.iter()),
        files if is_complete => format!("{} of {}", amount(library.listed()), files.len()),
        _ => format!("{} so far", amount(library.listed())),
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
    if menu.button("Paste a link") || menu.press() == Some(&Press::Paste) {
        commands.queue(|world: &mut World| {
            let text = paste_all(world);
            open_link(world, &text);
        });
    }
    if !library.files().is_empty() {
        if menu.button("Sort and filter") {
            flow.open(Screen::SortReplays);
        }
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

/// Which replays are listed, and in what order.
pub fn sort(
    (mut commands, mut menu, mut flow): (Commands, ResMut<Menu>, ResMut<Flow>),
    mut library: ResMut<Library>,
) {
    library.apply_filter();
    menu.open(Page::new("Sort and filter", amount(library.listed()) + "."));
    let filter = &mut library.filter;
    let orders = [Order::Newest, Order::Name, Order::Time];
    menu.choice("Order", &mut filter.order, &orders, |it| {
        ["Newest first", "By name", "By course and time"][it as usize].into()
    });
    let kinds = [Shown::All, Shown::Matches, Shown::Runs];
    menu.choice("Show", &mut filter.shown, &kinds, |it| {
        ["Everything", "Matches", "Time trials"][it as usize].into()
    });
    if menu.entry("Name or course has", legible(&filter.words, 16)) {
        commands.queue(Typing::begin(
            "Name or course",
            filter.words.clone(),
            |world, text| {
                world.resource_mut::<Library>().filter.words = text.into();
                Ok(())
            },
        ));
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
    if file.contents.as_ref().is_some_and(|it| it.is_run) && menu.button("Race it") {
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
    if menu.button("Rename") {
        let path = file.path.clone();
        flow.back();
        commands.queue(Typing::begin(
            "The replay's name",
            String::new(),
            move |world, name| {
                let fits = (1..=NAME_CHARS).contains(&name.trim().chars().count());
                anyhow::ensure!(fits, "a name has 1 to {NAME_CHARS} characters");
                File::rename(&path, name)?;
                world.resource_mut::<Library>().files = None;
                Ok(())
            },
        ));
    }
    if menu.button("Delete") {
        flow.open(Screen::Delete);
    }
    if menu.exit("Back") {
        flow.back();
    }
    file.describe_beside(&mut menu);
}

/// Choosing several replays, to compare, delete or download them together.
pub fn select(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    mut library: ResMut<Library>,
) {
    let note = format!("Selected: {}.", amount(library.chosen()));
    menu.open(Page::new("Select replays", note));
    let (total, count) = (library.listed.len(), library.chosen.len());
    if menu.button(format!(
        "Select {}",
        if count < total { "all" } else { "none" }
    )) {
        library.chosen = (library.listed.iter().copied().filter(|_| count < total)).collect();
    }
    #[cfg(target_family = "wasm")]
    if menu.button("Download the selected") && count > 0 {
        download(&mut commands, &library);
    }
    if menu.button("Delete the selected") && count > 0 {
        flow.open(Screen::Delete);
    }
    if menu.button("Compare the selected runs") && count > 0 {
        let named = library
            .chosen()
            .take(1 + MAX_RIVALS)
            .map(|it| (it.path.clone(), it.title.clone()));
        let named = Vec::from_iter(named);
        flow.back();
        commands.queue(move |world: &mut World| {
            let ghost = |(path, name): &(std::path::PathBuf, String)| {
                Some((Ghost::new(Replay::open(path).ok()?).ok()?, name.clone()))
            };
            watch_file(world, &named[0].0);
            compare_with(world, named[1..].iter().filter_map(ghost).collect());
        });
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
