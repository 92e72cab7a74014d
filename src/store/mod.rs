//! What the player keeps: files on a disk or, in a browser, entries in the page's local storage
//! under the same paths. Nothing here overwrites by accident or leaves half a file behind.

#[cfg_attr(not(target_family = "wasm"), path = "disk.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod platform;

use std::io;
use std::path::{Path, PathBuf};

pub use platform::{Growing, Secret, holds_data, list, read, remove, replace};

/// Starts the first of `name.ext`, `name-2.ext`, `name-3.ext`… that does not exist, and its folder.
///
/// # Errors
/// If the folder cannot be written.
pub fn create_unused(path: &Path) -> io::Result<Growing> {
    let mut candidate = path.to_owned();
    let mut number = 1;
    loop {
        match Growing::create_new(&candidate) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            result => return result,
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        candidate = path.with_file_name(name);
        candidate.add_extension(path.extension().unwrap_or_default());
    }
}

/// Moves the file at `path` to a numbered name that is free, and returns that.
///
/// # Errors
/// If its folder cannot be written.
pub fn keep_aside(path: &Path) -> io::Result<PathBuf> {
    let kept = create_unused(path)?.path().to_owned();
    platform::rename(path, &kept).map(|()| kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_whole_read_up_to_a_limit_and_listed() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("records");
        assert_eq!(list(&folder).unwrap(), [] as [PathBuf; 0]);

        let path = folder.join("best");
        replace(&path, b"the first").unwrap();
        replace(&path, b"second").unwrap();
        assert_eq!(read(&path, 100).unwrap(), b"second");
        assert_eq!(read(&path, 3).unwrap(), b"sec");

        let kept = keep_aside(&path).unwrap();
        assert_eq!(kept, folder.join("best-2"));
        assert_eq!(list(&folder).unwrap(), [kept]);
    }

    #[test]
    fn games_that_run_at_once_get_a_secret_each_and_a_restart_gets_its_old_one() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Secret::open(folder.path()).unwrap();
        let first = open();
        let bytes = first.bytes;
        assert_ne!(open().bytes, bytes);
        drop(first);
        assert_eq!(open().bytes, bytes);
    }
}
