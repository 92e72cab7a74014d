//! Reading and writing `career.toml`. Each save adds to the file as it is then, and replaces it in one
//! step, so neither a second window nor a crash loses a match.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Appearance, Career};
use crate::store::{self, FileClaim};

const NAME: &str = "career.toml";
/// The file does not grow with the number of matches, and stays under 3 kB.
const MAX_BYTES: u64 = 64 << 10;
const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Header {
    format: u32,
}

/// Why the career cannot be read or saved.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum CareerError {
    #[error("{NAME} cannot be used: {0}")]
    Io(#[from] io::Error),
    #[error("{NAME} is being saved by another window")]
    Busy,
    #[error("{NAME} is damaged ({0})")]
    Damaged(String),
    #[error("{NAME} is in format {0}, from a later version of the game")]
    Newer(u32),
}

impl Career {
    /// The career in `folder`, which is empty if no match has been played.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a career that this version understands.
    pub fn read(folder: &Path) -> Result<Self, CareerError> {
        let bytes = match store::read(&folder.join(NAME), MAX_BYTES + 1) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            bytes => bytes?,
        };
        let damaged = |cause: &str| CareerError::Damaged(cause.into());
        if bytes.len() as u64 > MAX_BYTES {
            return Err(damaged("it is over 64 KiB"));
        }
        let text = store::decode_text(&bytes).ok_or_else(|| damaged("it is not text"))?;
        let damaged = |error: toml::de::Error| damaged(error.message());
        match toml::from_str(&text).map_err(damaged)? {
            Header { format: ..=FORMAT } => toml::from_str(&text).map_err(damaged),
            Header { format } => Err(CareerError::Newer(format)),
        }
    }

    /// Adds `matches` to the career in `folder`, and returns it. If the file was damaged, this starts
    /// afresh, and also returns where the old one is kept.
    ///
    /// # Errors
    /// If nothing was saved. It is safe to try again.
    pub fn extend(
        folder: &Path,
        matches: &[Appearance],
    ) -> Result<(Self, Option<PathBuf>), CareerError> {
        let path = folder.join(NAME);
        let _claim = FileClaim::take(&path).ok_or(CareerError::Busy)?;
        let (mut career, kept) = match Self::read(folder) {
            Err(CareerError::Damaged(_)) => (Self::default(), Some(store::keep_aside(&path)?)),
            career => (career?, None),
        };
        matches.iter().for_each(|played| career.add(played));
        let body = toml::to_string(&career).map_err(io::Error::other)?;
        store::replace(&path, format!("format = {FORMAT}\n{body}").as_bytes())?;
        Ok((career, kept))
    }
}
