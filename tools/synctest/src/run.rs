//! The inputs of a test: saving them, and making them few.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How many shorter runs are tried before the shortest so far is taken.
const MOST_TRIES: usize = 500;

/// All that is needed to play a test again, given the same game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run<I> {
    /// The session's check distance.
    pub check_distance: usize,
    /// For each frame from 0, each player's input, after any input delay.
    pub frames: Vec<Vec<I>>,
}

impl<I: Serialize + DeserializeOwned> Run<I> {
    /// Writes it as JSON to the first of `synctest-1.json`, `synctest-2.json`… that is not in `folder`.
    ///
    /// # Errors
    /// If the folder cannot be written.
    pub fn save_in(&self, folder: &Path) -> io::Result<PathBuf> {
        let text = serde_json::to_vec(self)?;
        std::fs::create_dir_all(folder)?;
        for path in (1..u32::MAX).map(|number| folder.join(format!("synctest-{number}.json"))) {
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => return file?.write_all(&text).map(|()| path),
            }
        }
        Err(io::ErrorKind::AlreadyExists.into())
    }

    /// Reads one that was saved.
    ///
    /// # Errors
    /// If the file is missing, or is not a run with these inputs.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(serde_json::from_reader(BufReader::new(File::open(path)?))?)
    }
}

/// Makes a failing list of frames short and plain, by leaving out stretches and by blanking others.
///
/// `fails` plays a list, and if it shows the bug, returns how many of its frames that took. The
/// result is `None` if `frames` does not show it.
pub fn shrink<F: Clone + PartialEq>(
    mut frames: Vec<F>,
    blank: &F,
    mut fails: impl FnMut(&[F]) -> Option<usize>,
) -> Option<Vec<F>> {
    frames.truncate(fails(&frames)?);
    let mut tries = 0..MOST_TRIES;
    let mut size = frames.len().div_ceil(2);
    while size > 0 {
        let mut start = 0;
        while start < frames.len() {
            let end = frames.len().min(start + size);
            let without = [&frames[..start], &frames[end..]].concat();
            let mut blanked = frames.clone();
            blanked[start..end].fill(blank.clone());
            let simpler = [without, blanked]
                .into_iter()
                .filter(|it| *it != frames)
                .find_map(|mut it| {
                    it.truncate(tries.next().and_then(|_| fails(&it))?);
                    Some(it)
                });
            match simpler {
                Some(simpler) => frames = simpler,
                None if tries.is_empty() => return Some(frames),
                None => start = end,
            }
        }
        size = (size / 2).min(frames.len().div_ceil(2));
    }
    Some(frames)
}
