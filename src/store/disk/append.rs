//! A file that grows.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{FileClaim, make_folder_of};

/// A file that is being added to. It is closed between writes, because Windows refuses to replace
/// a file that is open.
#[derive(Debug)]
pub struct AppendFile {
    path: PathBuf,
    /// Set for a pipe or a device, and by [`AppendFile::keep_open`].
    handle: Option<File>,
    _claim: Option<FileClaim>,
}

impl AppendFile {
    fn closed(path: &Path) -> Self {
        Self {
            path: path.into(),
            handle: None,
            _claim: None,
        }
    }

    pub(in crate::store) fn open(path: &Path) -> io::Result<Self> {
        File::options().append(true).create(true).open(path)?;
        Ok(Self::closed(path))
    }

    pub(in crate::store) fn create_new(path: &Path) -> io::Result<Self> {
        make_folder_of(path)?;
        File::create_new(path)?;
        Ok(Self::closed(path))
    }

    /// Opens `path` if it is a pipe or a device, which has no contents to lose.
    pub(in crate::store) fn open_stream(path: &Path) -> io::Result<Option<Self>> {
        let is_stream = fs::metadata(path).is_ok_and(|found| !found.is_file());
        (is_stream.then(|| Self::closed(path).keep_open())).transpose()
    }

    pub(in crate::store) fn holding(mut self, claim: FileClaim) -> Self {
        self._claim = Some(claim);
        self
    }

    /// Leaves it open between writes, for a file that gets many and is never replaced.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn keep_open(mut self) -> io::Result<Self> {
        if self.handle.is_none() {
            self.handle = Some(File::options().append(true).open(&self.path)?);
        }
        Ok(self)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds `bytes` to its end.
    ///
    /// # Errors
    /// If the disk refuses, which may be part of the way through. If it took nothing at all, the
    /// empty file is deleted.
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(handle) = &mut self.handle {
            return handle.write_all(bytes);
        } else if bytes.is_empty() {
            return Ok(());
        }
        let opened = File::options().append(true).open(&self.path);
        let written = opened.and_then(|mut file| file.write_all(bytes));
        if written.is_err() && super::size(&self.path).is_ok_and(|size| size == 0) {
            _ = super::remove(&self.path);
        }
        written
    }

    /// Replaces its contents in one step. It can go on growing from there.
    ///
    /// # Errors
    /// If the disk refuses, or it is a pipe or a device. It is then left as it was.
    pub fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        super::replace(&self.path, bytes)
    }
}
