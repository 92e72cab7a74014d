//! Reading and writing `settings.toml`.
//!
//! Each setting is read separately, so one that this version does not understand does not reset the
//! others. Only changed settings are written, so two windows do not undo each other's changes.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use toml::{Table, Value};

use super::Settings;
use crate::drive::{Announcement, DataDir, RETRY_INTERVAL};
use crate::store::{self, FileClaim};

const NAME: &str = "settings.toml";
const MAX_BYTES: u64 = 64 << 10;

/// A value that is stored as the text that it prints and parses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spelled<T>(pub T);

impl<T: Display> Serialize for Spelled<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Spelled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.trim().parse().map(Self).map_err(de::Error::custom)
    }
}

/// Why the file gives no settings at all.
#[derive(Debug, thiserror::Error)]
enum FileError {
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("is damaged ({0})")]
    Damaged(String),
}

/// The settings in `folder`, and anything to tell the player. A damaged file is moved aside.
pub fn load(folder: &Path) -> (Settings, Option<String>) {
    let (path, (settings, mut complaint)) = (folder.join(NAME), read(folder));
    if let (Err(FileError::Damaged(_)), Some(complaint)) = (read_table(&path), &mut complaint)
        && let Ok(kept) = store::keep_aside(&path)
    {
        *complaint += &format!(". It is kept as {}", kept.display());
    }
    (settings, complaint)
}

/// The settings in `folder`, with defaults in place of any that cannot be used, and why those cannot.
pub fn read(folder: &Path) -> (Settings, Option<String>) {
    let table = match read_table(&folder.join(NAME)) {
        Ok(table) => table.unwrap_or_default(),
        Err(error) => return (Settings::default(), Some(format!("{NAME} {error}"))),
    };
    let (mut settings, mut accepted, mut faults) = (Settings::default(), Table::new(), Vec::new());
    for (key, value) in entries(&table) {
        let mut candidate = accepted.clone();
        set(&mut candidate, &key, Some(value.clone()));
        let parsed = candidate.clone().try_into::<Settings>();
        let parsed = parsed.map_err(|error| error.message().to_owned());
        match parsed.and_then(|parsed| parsed.check().map(|()| parsed)) {
            Ok(parsed) => (settings, accepted) = (parsed, candidate),
            Err(cause) if cause.starts_with("unknown field") => {
                faults.push(format!("{} (no such setting)", key.join(".")));
            }
            Err(cause) => faults.push(format!("{} ({cause})", key.join("."))),
        }
    }
    let complaint = faults.first().map(|first| match faults.len() - 1 {
        0 => format!("{NAME}: ignoring {first}"),
        more => format!("{NAME}: ignoring {first} and {more} more"),
    });
    (settings, complaint)
}

/// The file's contents, or `None` if there is no file.
fn read_table(path: &Path) -> Result<Option<Table>, FileError> {
    let bytes = match store::read(path, MAX_BYTES + 1) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(FileError::Unreadable)?,
    };
    parse(&bytes).map(Some).map_err(FileError::Damaged)
}

fn parse(bytes: &[u8]) -> Result<Table, String> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("it is over {} KiB", MAX_BYTES >> 10));
    }
    let text = store::decode_text(bytes).ok_or("it is not UTF-8 or UTF-16 text")?;
    // Text that is pasted from a web page has non-breaking spaces, which TOML does not allow. They
    // are replaced only if they are in the way, because a name may hold one.
    let table = toml::from_str(&text).or_else(|error: toml::de::Error| {
        toml::from_str(&text.replace('\u{a0}', " ")).map_err(|_| error)
    });
    let table = table.map_err(|error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        format!("line {line}: {}", error.message())
    })?;
    lower_keys(table)
}

fn lower_keys(table: Table) -> Result<Table, String> {
    let mut lowered = Table::new();
    for (key, value) in table {
        let value = match value {
            Value::Table(inner) => lower_keys(inner)?.into(),
            value => value,
        };
        if lowered.insert(key.to_ascii_lowercase(), value).is_some() {
            return Err(format!("it has {key} twice"));
        }
    }
    Ok(lowered)
}

/// Each value in `table` and in the tables within it, with the keys that lead to it.
fn entries(table: &Table) -> Vec<(Vec<&str>, &Value)> {
    let mut found = Vec::new();
    for (key, value) in table {
        let inner = value.as_table().map_or(vec![(Vec::new(), value)], entries);
        let prefixed = |(rest, value)| ([vec![key.as_str()], rest].concat(), value);
        found.extend(inner.into_iter().map(prefixed));
    }
    found
}

/// Sets or removes the value that `key` leads to.
fn set(table: &mut Table, key: &[&str], value: Option<Value>) {
    match (key, value) {
        (&[last], Some(value)) => _ = table.insert(last.into(), value),
        (&[last], None) => _ = table.remove(last),
        (&[first, ref rest @ ..], value) => {
            let mut inner = match table.remove(first) {
                Some(Value::Table(inner)) => inner,
                _ => Table::new(),
            };
            set(&mut inner, rest, value);
            table.insert(first.into(), inner.into());
        }
        ([], _) => {}
    }
}

/// Makes the changes from `before` to `after` in the file as it is now, in one step.
fn save(folder: &Path, before: &Settings, after: &Settings) -> io::Result<()> {
    let path = folder.join(NAME);
    let _claim = FileClaim::take(&path).ok_or(io::ErrorKind::WouldBlock)?;
    let as_table = |settings| Table::try_from(settings).map_err(io::Error::other);
    let (before, after) = (as_table(before)?, as_table(after)?);
    let mut stored = match read_table(&path) {
        Ok(stored) => stored.unwrap_or_else(|| after.clone()),
        Err(FileError::Damaged(_)) => store::keep_aside(&path).map(|_| after.clone())?,
        Err(FileError::Unreadable(error)) => return Err(error),
    };
    let (before, after) = (entries(&before), entries(&after));
    for (key, _) in before.iter().filter(|entry| !after.contains(entry)) {
        set(&mut stored, key, None);
    }
    for (key, value) in after.iter().filter(|entry| !before.contains(entry)) {
        set(&mut stored, key, Some(Value::clone(value)));
    }
    store::replace(&path, stored.to_string().as_bytes())
}

/// The settings as this window last read or saved them.
#[derive(Resource)]
pub struct Saved {
    settings: Settings,
    /// While saving fails, when to try again.
    retry_at: Option<Duration>,
}

impl Saved {
    pub fn new(settings: Settings) -> Self {
        let retry_at = None;
        Self { settings, retry_at }
    }
}

pub fn save_changes(
    (settings, mut saved): (Res<Settings>, ResMut<Saved>),
    (folder, time): (Res<DataDir>, Res<Time<Real>>),
    mut announcements: MessageWriter<Announcement>,
) {
    if saved.settings == *settings || saved.retry_at > Some(time.elapsed()) {
        return;
    }
    match save(&folder, &saved.settings, &settings) {
        Ok(()) => *saved = Saved::new(settings.clone()),
        // Another window is saving just now.
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
        Err(error) => {
            if saved.retry_at.is_none() {
                let news = format!("The settings are not saved yet: {error}. Trying again");
                announcements.write(Announcement(news));
            }
            saved.retry_at = Some(time.elapsed() + RETRY_INTERVAL);
        }
    }
}

#[cfg(test)]
mod tests;
