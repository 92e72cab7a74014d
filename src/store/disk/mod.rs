//! The store on a disk.

mod append;
mod claim;
mod seat_key;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use append::AppendFile;
pub use claim::FileClaim;
pub use seat_key::SeatKey;

/// The file at `path`, or its first `max_bytes`.
///
/// # Errors
/// If it is missing or cannot be read.
pub fn read(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The length of the file at `path`, in bytes.
///
/// # Errors
/// If it is missing.
pub fn size(path: &Path) -> io::Result<u64> {
    Ok(fs::metadata(path)?.len())
}

/// Makes or replaces the file at `path` in one step, and makes its folder.
///
/// # Errors
/// If the disk refuses, which leaves the file as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("only an ordinary file can be replaced"));
    }
    let path = std::path::absolute(follow_link(path))?;
    let mut fresh = tempfile::NamedTempFile::new_in(make_folder_of(&path)?)?;
    fresh.write_all(bytes)?;
    fresh.as_file().sync_data()?;
    if let Some(old) = old {
        fresh.as_file().set_permissions(old.permissions())?;
    }
    Ok(fresh.into_temp_path().persist(path)?)
}

/// The files in `folder` that are not hidden, by name. A folder that is missing has none.
///
/// # Errors
/// If it cannot be read.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry?;
        if entry.path().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Deletes the file at `path`.
///
/// # Errors
/// If it is missing, or its folder cannot be written.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// The file that `path` links to, so that replacing that file leaves the link working.
pub(super) fn follow_link(path: &Path) -> PathBuf {
    match fs::canonicalize(path) {
        Ok(target) if path.is_symlink() => target,
        _ => path.into(),
    }
}

/// The suffix that makes a new file's name unique. None is needed, because a disk refuses a name
/// that is taken.
pub fn name_suffix() -> String {
    String::new()
}

fn make_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().unwrap_or(path);
    match fs::create_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Err(io::ErrorKind::NotADirectory.into())
        }
        made => made.map(|()| folder),
    }
}

/// The time by the player's own clock, for a file's name.
pub fn local_time() -> jiff::civil::DateTime {
    jiff::Zoned::now().datetime()
}
