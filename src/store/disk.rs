//! The store on a disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// The file at `path`, or its first `max_bytes`.
///
/// # Errors
/// If it is missing or cannot be read.
pub fn read(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Makes or replaces the file at `path` in one step, and makes its folder.
///
/// # Errors
/// If the disk refuses, which leaves the file as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    swap_in(path, bytes).map(drop)
}

fn swap_in(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("only an ordinary file can be replaced"));
    }
    // A link goes on pointing at the file.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut fresh = tempfile::NamedTempFile::new_in(make_folder_of(&path)?)?;
    fresh.write_all(bytes)?;
    fresh.as_file().sync_data()?;
    if let Some(old) = old {
        fresh.as_file().set_permissions(old.permissions())?;
    }
    Ok(fresh.persist(path)?)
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

/// The files in `folder`, by name. A folder that is missing has none.
///
/// # Errors
/// If it cannot be read.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.path())),
    };
    let mut paths: Vec<_> = entries.collect::<io::Result<_>>()?;
    paths.retain(|path| path.is_file());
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

/// Whether `path` is an ordinary file with something in it.
pub fn holds_data(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// A file that is being added to.
#[derive(Debug)]
pub struct Growing {
    path: PathBuf,
    file: File,
}

impl Growing {
    /// Starts the file at `path`, and empties any that is there.
    ///
    /// # Errors
    /// If it cannot be made.
    pub fn create(path: &Path) -> io::Result<Self> {
        let (file, path) = (File::create(path)?, path.into());
        Ok(Self { path, file })
    }

    pub(super) fn create_new(path: &Path) -> io::Result<Self> {
        make_folder_of(path)?;
        let (file, path) = (File::create_new(path)?, path.into());
        Ok(Self { path, file })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds `bytes` to its end.
    ///
    /// # Errors
    /// If the disk refuses, which may be part of the way through.
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }

    /// Replaces its contents in one step. It can go on growing from there.
    ///
    /// # Errors
    /// If the disk refuses, or it is a pipe or a device. It is then left as it was.
    pub fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file = swap_in(&self.path, bytes)?;
        Ok(())
    }
}

/// Random bytes that are the same after a restart, and that no other running game has.
pub struct Secret {
    /// The bytes.
    pub bytes: [u8; 32],
    /// Locked for as long as they are in use.
    _file: File,
}

impl Secret {
    /// The first secret in `folder` that is not in use, or a new one.
    ///
    /// # Errors
    /// If the folder cannot be read or written.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let mut file = lock_unused(folder)?;
        let mut bytes = [0; 32];
        if file.metadata()?.len() < bytes.len() as u64 {
            getrandom::fill(&mut bytes).map_err(io::Error::other)?;
            file.write_all(&bytes)?;
        } else {
            file.read_exact(&mut bytes)?;
        }
        Ok(Self { bytes, _file: file })
    }
}

fn lock_unused(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let mut options = File::options();
    options.read(true).write(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut number = 1;
    loop {
        let file = options.open(folder.join(format!("{number}.key")))?;
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(fs::TryLockError::WouldBlock) => number += 1,
            Err(fs::TryLockError::Error(error)) => return Err(error),
        }
    }
}
