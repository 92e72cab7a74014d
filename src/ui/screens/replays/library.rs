//! The stored files, and the order and the part of them that the list shows.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::contents::Contents;
use crate::replay::{MAX_FILE_BYTES, Replay};
use crate::sim::Ticks;
use crate::store;
use crate::ui::menu::Menu;
use crate::ui::theme::ACCENT;
use crate::ui::viewer::title_of;
use crate::view::typeface::legible;

/// How much of a frame may go on reading files.
const READING_TIME: Duration = Duration::from_millis(8);
/// A file that the game has named starts like this, with any digits.
const STAMP: &str = "0000-00-00_000000";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Order {
    #[default]
    Newest,
    Name,
    /// By course, and then the quickest first.
    Time,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shown {
    #[default]
    All,
    Matches,
    Runs,
}

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub order: Order,
    pub shown: Shown,
    /// In the file's name or the course's title.
    pub words: String,
}

/// The files, as they were when the list came up.
#[derive(Resource, Default)]
pub struct Library {
    /// The newest first. `None` if they have to be listed again.
    pub(super) files: Option<Vec<File>>,
    /// The indices of those that the next action is for.
    pub(super) chosen: BTreeSet<usize>,
    pub filter: Filter,
    /// The indices of those that are listed, in order.
    pub(super) listed: Vec<usize>,
    /// The filter that gave those, and how many files had been glanced at.
    listed_for: Option<(Filter, usize)>,
    glanced: usize,
}

pub struct File {
    pub path: PathBuf,
    pub title: String,
    pub bytes: u64,
    /// If it is a run: its course's title in lower case, and its time. A filter needs this of every file.
    run: Option<(String, Option<Ticks>)>,
    /// The replay's summary. Finding it means playing the file, so that waits until it is in view.
    pub contents: Option<Contents>,
}

/// A name's stamp, if it has one, and the rest.
fn split_stamp(name: &str) -> (&str, &str) {
    let fits = |(c, like): (u8, u8)| c == like || like == b'0' && c.is_ascii_digit();
    let is_stamped = name.len() >= STAMP.len() && name.bytes().zip(STAMP.bytes()).all(fits);
    name.split_at(if is_stamped { STAMP.len() } else { 0 })
}

impl File {
    fn at(path: PathBuf, prefix: &str) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // A file that has been renamed keeps its stamp, which is what puts it in order.
        let given = split_stamp(&name).1.strip_prefix(' ');
        Self {
            title: format!("{prefix}{}", title_of(given.unwrap_or(&name))),
            bytes: store::size(&path).unwrap_or(0),
            run: None,
            contents: None,
            path,
        }
    }

    /// Only a run is played for this, because a match takes far longer.
    fn glance(&self) -> Option<(String, Option<Ticks>)> {
        let bytes = store::read(&self.path, MAX_FILE_BYTES + 1).ok()?;
        let setup = Replay::setup_in(&bytes).ok()?;
        let title = setup.trial()?.title().to_lowercase();
        let end = Replay::from_bytes(&bytes)
            .ok()
            .and_then(|it| it.verify().ok());
        Some((title, end.and_then(|end| end.run(&setup)?.time())))
    }

    pub fn rename(path: &Path, name: &str) -> io::Result<()> {
        let old = path.file_name().unwrap_or_default().to_string_lossy();
        let name = format!(
            "{} {}.dragback",
            split_stamp(&old).0,
            store::file_stem_from(name)
        );
        let new = path.with_file_name(name.trim_start());
        if new != path {
            store::rename_unused(path, &new)?;
        }
        Ok(())
    }

    pub fn describe_beside(&self, menu: &mut Menu) {
        let contents = self
            .contents
            .as_ref()
            .map(|it| it.describe(menu.aside_width()));
        menu.aside(contents.unwrap_or_default());
    }
}

impl Library {
    pub(super) fn read(&mut self, data_dir: &Path) -> io::Result<()> {
        let files = self.files.insert(Vec::new());
        (self.listed_for, self.glanced) = (None, 0);
        for (folder, prefix) in [("replays", ""), ("desyncs", "Desync ")] {
            let paths = store::list(&data_dir.join(folder))?;
            files.extend(paths.into_iter().map(|path| File::at(path, prefix)));
        }
        files.sort_by(|a, b| b.path.file_stem().cmp(&a.path.file_stem()));
        Ok(())
    }

    pub(super) fn files(&self) -> &[File] {
        self.files.as_deref().unwrap_or_default()
    }

    pub(super) fn chosen(&self) -> impl Iterator<Item = &File> {
        (self.chosen.iter()).filter_map(|&index| self.files().get(index))
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = &File> {
        (self.listed.iter()).filter_map(|&index| self.files().get(index))
    }

    /// Brings the list up to date with the filter. Returns false while it needs more files read.
    pub(super) fn apply_filter(&mut self) -> bool {
        let (files, filter) = (self.files.as_deref_mut().unwrap_or_default(), &self.filter);
        let is_plain = Filter {
            order: filter.order,
            ..default()
        } == *filter
            && filter.order != Order::Time;
        let start = Instant::now();
        while !is_plain && self.glanced < files.len() && start.elapsed() < READING_TIME {
            files[self.glanced].run = files[self.glanced].glance();
            self.glanced += 1;
        }
        let known = if is_plain { files.len() } else { self.glanced };
        let wanted = Some((filter.clone(), known));
        if self.listed_for != wanted {
            let words = filter.words.trim().to_lowercase();
            let passes = |file: &File| {
                let is_found = words.is_empty()
                    || file.title.to_lowercase().contains(&words)
                    || file.run.as_ref().is_some_and(|it| it.0.contains(&words));
                is_found
                    && (filter.shown == Shown::All
                        || file.run.is_some() == (filter.shown == Shown::Runs))
            };
            self.listed = (0..known).filter(|&index| passes(&files[index])).collect();
            match filter.order {
                Order::Newest => {}
                Order::Name => self
                    .listed
                    .sort_by_cached_key(|&it| files[it].title.to_lowercase()),
                Order::Time => self.listed.sort_by_key(|&it| {
                    let run = files[it].run.as_ref();
                    (
                        run.is_none(),
                        run.map(|(title, time)| (title, time.is_none(), *time)),
                    )
                }),
            }
            self.listed_for = wanted;
        }
        known == files.len()
    }

    /// Adds an item for each listed file, marks the chosen ones, and returns the one that was pressed.
    pub(super) fn add_items(&mut self, menu: &mut Menu) -> Option<usize> {
        let files = self.files.as_deref_mut().unwrap_or_default();
        let (above, visible) = (menu.item_count(), menu.visible());
        let selected = menu.selected().saturating_sub(above);
        // The selection may have jumped, and the view follows only after this frame.
        let is_near = |place: usize| {
            visible.contains(&(above + place)) || place.abs_diff(selected) <= visible.len()
        };
        // Read one file per frame, nearest to the selection first, so that a long list never stalls
        // the menu.
        let places = self.listed.iter().copied().enumerate();
        let unread = places
            .clone()
            .filter(|&(place, it)| is_near(place) && files[it].contents.is_none());
        if let Some((_, index)) = unread.min_by_key(|(place, _)| place.abs_diff(selected)) {
            files[index].contents = Some(Contents::of(&files[index].path));
        }

        let mut pressed = None;
        for (place, index) in places {
            let file = &files[index];
            let outcome = file.contents.as_ref().map_or("…", |it| &it.outcome);
            let is_pressed = match is_near(place) {
                true => menu.entry(legible(&file.title, 22), outcome),
                false => menu.button(""),
            };
            pressed = pressed.or(is_pressed.then_some(index));
            if self.chosen.contains(&index) {
                menu.badge(ACCENT);
            }
        }
        if let Some(&index) = self.listed.get(selected).or(self.listed.last()) {
            files[index].describe_beside(menu);
        }
        pressed
    }
}
