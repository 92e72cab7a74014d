//! The player's courses, which are files in a folder, and their authors' runs.

use std::io;
use std::path::{Path, PathBuf};

use super::Ghost;
use crate::replay::Replay;
use crate::sim::{Course, CourseError, Track};
use crate::store;

/// Why a file gives no course.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum CourseFileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not UTF-8 text: save the file in that encoding")]
    Encoding,
    #[error(transparent)]
    Course(#[from] CourseError),
}

/// Reads a course's file.
///
/// # Errors
/// At its first mistake.
pub fn open_course(path: &Path) -> Result<Course, CourseFileError> {
    read_course(&store::read(path, Course::MAX_FILE_BYTES + 1)?)
}

/// Reads the bytes of a course's file.
///
/// # Errors
/// At its first mistake.
pub fn read_course(bytes: &[u8]) -> Result<Course, CourseFileError> {
    if bytes.len() as u64 > Course::MAX_FILE_BYTES {
        return Err(CourseError::TooLarge.into());
    }
    let text = store::decode_text(bytes).ok_or(CourseFileError::Encoding)?;
    Ok(text.parse()?)
}

/// The folder of courses in a data folder.
#[derive(Clone)]
pub struct Shelf(PathBuf);

impl Shelf {
    /// The one under `data_dir`.
    pub fn in_folder(data_dir: &Path) -> Self {
        Self(data_dir.join("courses"))
    }

    /// Each file, by name, with its course or its mistake.
    pub fn courses(&self) -> Vec<(PathBuf, Result<Course, CourseFileError>)> {
        let paths = store::list(&self.0).unwrap_or_default().into_iter();
        paths
            .map(|path| (path.clone(), open_course(&path)))
            .collect()
    }

    /// Puts `course` in a new file.
    ///
    /// # Errors
    /// If the store refuses.
    pub fn add(&self, course: &Course) -> io::Result<PathBuf> {
        let name = format!("{}.course", store::file_stem_from(&course.title));
        let mut file = store::create_unused(&self.0.join(name))?;
        file.append(course.to_string().as_bytes())?;
        Ok(file.path().into())
    }

    fn ghost_path(&self, track: &Track) -> PathBuf {
        self.0.join("authors").join(track.key() + ".dragback")
    }

    /// Keeps `run` as its course's author's.
    ///
    /// # Errors
    /// If the store refuses.
    pub fn keep_authors_run(&self, run: &Replay) -> io::Result<()> {
        let path = run.setup().trial().map(|track| self.ghost_path(track));
        path.map_or(Ok(()), |path| store::replace(&path, &run.to_bytes()))
    }

    /// The author's run of `track`, if it comes with the game or has been kept.
    pub fn author(&self, track: &Track) -> Option<Ghost> {
        let ghost = match track {
            Track::BuiltIn(trial) => Ghost::author(*trial),
            Track::Custom(_) => Ghost::new(Replay::open(&self.ghost_path(track)).ok()?),
        };
        ghost.ok()
    }
}
