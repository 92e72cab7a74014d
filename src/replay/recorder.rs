//! Writing a replay while its match runs. No file is ever overwritten.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Replay;
use super::file::Written;

/// A replay file that is kept up to date by appending, so that it plays whenever writing stops.
#[derive(Debug)]
pub struct Recorder {
    path: PathBuf,
    file: File,
    written: Written,
}

impl Recorder {
    /// Starts a file at `path`. A file already there is kept under a numbered name, which is
    /// returned too.
    ///
    /// # Errors
    /// If the file cannot be made.
    pub fn at(path: &Path) -> io::Result<(Self, Option<PathBuf>)> {
        let in_use = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
        let kept = in_use.then(|| keep_aside(path)).transpose()?;
        Ok((Self::new((path.into(), File::create(path)?)), kept))
    }

    /// Starts a file in `folder`, named after the time.
    ///
    /// # Errors
    /// If the folder or the file cannot be made.
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let name = jiff::Zoned::now().strftime("%Y-%m-%d_%H%M%S.dragback");
        unused(&folder.join(name.to_string())).map(Self::new)
    }

    fn new((path, file): (PathBuf, File)) -> Self {
        Self {
            path,
            file,
            written: Written::default(),
        }
    }

    /// Where the replay is going.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends what `replay` has gained since the last call.
    ///
    /// # Errors
    /// If the disk refuses. The file still plays up to that point, so stop using the recorder.
    pub fn append(&mut self, replay: &Replay) -> io::Result<()> {
        self.file.write_all(&replay.bytes_after(&mut self.written))
    }

    /// Replaces the file's contents in one step, for a log that is not a longer form of the last.
    ///
    /// # Errors
    /// If the disk refuses, which leaves the file as it was.
    pub fn rewrite(&mut self, replay: &Replay) -> io::Result<()> {
        let old = self.file.metadata()?;
        if !old.is_file() {
            return Err(io::Error::other("only an ordinary file can be rewritten"));
        }
        let path = fs::canonicalize(&self.path)?;
        let mut fresh = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        let mut written = Written::default();
        fresh.write_all(&replay.bytes_after(&mut written))?;
        fresh.as_file().set_permissions(old.permissions())?;
        self.file = fresh.persist(path)?;
        self.written = written;
        Ok(())
    }
}

/// Moves the file at `path` to a numbered name that is free, and returns that.
///
/// # Errors
/// If its folder cannot be written.
pub fn keep_aside(path: &Path) -> io::Result<PathBuf> {
    let (kept, _) = unused(path)?;
    fs::rename(path, &kept).map(|()| kept)
}

/// Creates the first of `name.ext`, `name-2.ext`, `name-3.ext`… that does not exist.
fn unused(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut candidate = path.to_owned();
    let mut number = 1;
    loop {
        match File::create_new(&candidate) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            result => return Ok((candidate, result?)),
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        candidate = path.with_file_name(name);
        candidate.add_extension(path.extension().unwrap_or_default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::CHECK_INTERVAL;
    use crate::sim::{Options, Row, Setup, State, Tick, step};

    fn empty(seed: u64) -> Replay {
        Replay::new(Setup::new(Options::default(), seed).unwrap())
    }

    #[test]
    fn the_file_is_never_more_than_two_seconds_behind() {
        let folder = tempfile::tempdir().unwrap();
        let mut recorder = Recorder::in_folder(folder.path()).unwrap();
        let mut replay = empty(1);
        let mut state = State::new(replay.setup());
        for _ in 0..3 * CHECK_INTERVAL + 5 {
            step(&mut state, replay.setup(), &Row::default());
            replay.push(Row::default(), &state);
            recorder.append(&replay).unwrap();
        }
        let on_disk = || Replay::open(recorder.path()).unwrap().verify().unwrap();
        assert_eq!(on_disk().tick, Tick(3 * CHECK_INTERVAL));

        replay.check(&state);
        recorder.append(&replay).unwrap();
        assert_eq!(Replay::open(recorder.path()).unwrap(), replay);
    }

    #[test]
    fn a_file_in_the_way_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cup.final.dragback");
        fs::write(&path, "precious").unwrap();
        let (_, kept) = Recorder::at(&path).unwrap();
        let kept = kept.unwrap();
        assert_eq!(kept, folder.path().join("cup.final-2.dragback"));
        assert_eq!(fs::read_to_string(kept).unwrap(), "precious");
    }

    #[test]
    fn matches_begun_in_the_same_second_get_a_file_each() {
        let folder = tempfile::tempdir().unwrap();
        for _ in 0..3 {
            Recorder::in_folder(folder.path()).unwrap();
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    fn a_rewritten_file_holds_only_the_new_log_and_can_grow() {
        let folder = tempfile::tempdir().unwrap();
        let mut recorder = Recorder::in_folder(folder.path()).unwrap();
        recorder.append(&empty(1)).unwrap();
        let mut replay = empty(2);
        recorder.rewrite(&replay).unwrap();
        replay.note(crate::replay::Note::ConfirmedBy(Vec::new()));
        recorder.append(&replay).unwrap();
        assert_eq!(Replay::open(recorder.path()).unwrap(), replay);
    }
}
