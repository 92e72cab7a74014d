//! What the player keeps: files on a disk, or under the same paths in a browser's storage.
//! Nothing here overwrites by accident or leaves half a file behind, even if several games run at once.

#[cfg_attr(not(target_family = "wasm"), path = "disk/mod.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod platform;
#[cfg(test)]
mod tests;
mod text;

use std::path::{Path, PathBuf};
use std::{fmt, io, iter};

pub(crate) use platform::name_suffix;
pub use platform::{AppendFile, FileClaim, SeatKey, list, local_time, read, remove, replace, size};
pub use text::decode_text;

/// What [`create`] did about a name that was taken.
#[derive(Debug, PartialEq, Eq)]
pub enum NameClash {
    /// The file that had the name is now here.
    MovedEarlierFile(PathBuf),
    /// That file is still being written, so the new one is here instead.
    UsedOtherName(PathBuf),
}

impl fmt::Display for NameClash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (words, path) = match self {
            Self::MovedEarlierFile(path) => ("Kept the earlier file as", path),
            Self::UsedOtherName(path) => ("That file is in use, so this one goes to", path),
        };
        write!(f, "{words} {}", path.display())
    }
}

/// Starts the file that the user named, and loses no other. A finished file at `path` moves to a
/// numbered name. One that a game is still writing stays, and the new file gets the numbered name.
///
/// # Errors
/// If the file cannot be made.
pub fn create(path: &Path) -> io::Result<(AppendFile, Option<NameClash>)> {
    if let Some(stream) = AppendFile::open_stream(path)? {
        return Ok((stream, None));
    }
    let path = platform::follow_link(path);
    if let Some(claim) = FileClaim::take(&path) {
        let holds_data = size(&path).is_ok_and(|size| size > 0);
        let kept = holds_data.then(|| keep_aside(&path)).transpose()?;
        let file = AppendFile::open(&path)?.holding(claim);
        return Ok((file, kept.map(NameClash::MovedEarlierFile)));
    }
    let file = first_unused(numbered(&path), |name| {
        let claim = FileClaim::take(name).ok_or(io::ErrorKind::AlreadyExists)?;
        Ok(AppendFile::create_new(name)?.holding(claim))
    })?;
    let clash = NameClash::UsedOtherName(file.path().into());
    Ok((file, Some(clash)))
}

/// Starts the first of `name.ext`, `name-2.ext`, `name-3.ext`… that does not exist, and its folder.
///
/// # Errors
/// If the folder cannot be written.
pub fn create_unused(path: &Path) -> io::Result<AppendFile> {
    let names = iter::once(path.into()).chain(numbered(path));
    first_unused(names, AppendFile::create_new)
}

/// Moves the file at `path` to a numbered name that is free, and returns that name.
///
/// # Errors
/// If its folder cannot be written.
pub fn keep_aside(path: &Path) -> io::Result<PathBuf> {
    move_onto(path, &first_unused(numbered(path), AppendFile::create_new)?)
}

/// Moves the file at `from` to the first of `to`, `to-2`… that does not exist, and returns that name.
///
/// # Errors
/// If the folder cannot be written.
pub fn rename_unused(from: &Path, to: &Path) -> io::Result<PathBuf> {
    move_onto(from, &create_unused(to)?)
}

/// An empty file has `reserved` the name, so that two games cannot both choose it.
fn move_onto(from: &Path, reserved: &AppendFile) -> io::Result<PathBuf> {
    platform::rename(from, reserved.path()).inspect_err(|_| _ = remove(reserved.path()))?;
    Ok(reserved.path().into())
}

/// Someone's `words` as the start of a file's name. Nothing in it can lead out of a folder, hide the
/// file, or name one of Windows's devices.
pub fn file_stem_from(words: &str) -> String {
    let stem = words.replace(|c: char| !c.is_alphanumeric() && !"- ".contains(c), "_");
    let stem = stem.trim();
    let letters = stem.trim_end_matches(char::is_numeric).to_ascii_lowercase();
    match letters.as_str() {
        "" | "con" | "prn" | "aux" | "nul" | "com" | "lpt" => format!("{stem}_"),
        _ => stem.into(),
    }
}

/// `name-2.ext`, `name-3.ext`, and so on.
fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    (2..u32::MAX).map(move |number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        let extension = path.extension().unwrap_or_default();
        path.with_file_name(name).with_added_extension(extension)
    })
}

fn first_unused(
    names: impl Iterator<Item = PathBuf>,
    create: impl Fn(&Path) -> io::Result<AppendFile>,
) -> io::Result<AppendFile> {
    for name in names {
        match create(&name) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created,
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}
