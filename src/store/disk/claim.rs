//! Keeping two games from changing one file at once.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;
use xxhash_rust::xxh3::xxh3_64;

/// The right to move or replace the file with some name, until this is dropped or the game dies.
///
/// It is a lock on a hidden file beside that one. A lock on the file itself would be lost when the
/// file is replaced, and on Windows would stop others from reading it.
#[derive(Debug)]
pub struct FileClaim(Option<(PathBuf, Handle)>);

impl FileClaim {
    /// Claims `path`, unless another game has.
    pub fn take(path: &Path) -> Option<Self> {
        // In lower case, because many disks take two such spellings for one name.
        let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
        let name = format!(".dragback-{:016x}.lock", xxh3_64(name.as_encoded_bytes()));
        let lock_path = path.with_file_name(name);
        loop {
            // If the folder refuses a lock file, go on without one. The write that follows will
            // report the cause.
            let mut options = File::options();
            let Ok(lock) = options.write(true).create(true).open(&lock_path) else {
                return Some(Self(None));
            };
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                return None;
            }
            let Ok(locked) = Handle::from_file(lock) else {
                return Some(Self(None));
            };
            // The last holder may have deleted the lock file just after we opened it.
            if Handle::from_path(&lock_path).is_ok_and(|current| current == locked) {
                return Some(Self(Some((lock_path, locked))));
            }
        }
    }
}

impl Drop for FileClaim {
    fn drop(&mut self) {
        if let Some((lock_path, _)) = &self.0 {
            _ = fs::remove_file(lock_path);
        }
    }
}
