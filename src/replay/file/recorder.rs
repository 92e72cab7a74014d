//! Writing a replay while its match runs. No file is ever overwritten.

use std::io;
use std::path::{Path, PathBuf};

use super::Written;
use crate::replay::Replay;
use crate::store::{self, AppendFile, NameClash};

/// A replay file that is kept up to date by appending, so that it plays whenever writing stops.
#[derive(Debug)]
pub struct Recorder {
    file: AppendFile,
    /// How much of the replay the file holds, or `None` if it has to be written whole.
    written: Option<Written>,
}

impl Recorder {
    /// Starts a file at `path`, as [`store::create`] does.
    ///
    /// # Errors
    /// If the file cannot be made.
    pub fn at(path: &Path) -> io::Result<(Self, Option<NameClash>)> {
        store::create(path).map(|(file, clash)| (Self::new(file), clash))
    }

    /// Starts a file in `folder`, named after the time.
    ///
    /// # Errors
    /// If the folder or the file cannot be made.
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let time = store::local_time().strftime("%Y-%m-%d_%H%M%S");
        let name = format!("{time}{}.dragback", store::name_suffix());
        store::create_unused(&folder.join(name)).map(Self::new)
    }

    fn new(file: AppendFile) -> Self {
        let written = Some(Written::default());
        Self { file, written }
    }

    /// Where the replay is going.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Appends what `replay` has gained since the last call.
    ///
    /// # Errors
    /// If the disk refuses. The file still plays up to that point, and the next call writes it whole.
    pub fn append(&mut self, replay: &Replay) -> io::Result<()> {
        let Some(mut written) = self.written.take() else {
            return self.rewrite(replay);
        };
        self.file.append(&replay.bytes_after(&mut written))?;
        self.written = Some(written);
        Ok(())
    }

    /// Writes the rest of `replay`, and then swaps the file for its compact form in one step.
    ///
    /// # Errors
    /// If the disk refuses the rest. A refused swap is no error, as the longer file plays the same.
    pub fn finish(mut self, replay: &Replay) -> io::Result<PathBuf> {
        self.append(replay)?;
        _ = self.rewrite(replay);
        Ok(self.path().into())
    }

    /// Makes the next call rewrite the whole file. Call it when the log has been replaced, not
    /// extended.
    pub fn start_over(&mut self) {
        self.written = None;
    }

    fn rewrite(&mut self, replay: &Replay) -> io::Result<()> {
        let mut written = Written::default();
        self.file.replace(&replay.bytes_after(&mut written))?;
        self.written = Some(written);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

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

        let grown = fs::read(recorder.path()).unwrap();
        let compact = fs::read(recorder.finish(&replay).unwrap()).unwrap();
        assert!(compact == replay.to_bytes() && compact.len() < grown.len());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_in_the_way_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cup.final.dragback");
        fs::write(&path, "precious").unwrap();
        let (_, clash) = Recorder::at(&path).unwrap();
        let kept = folder.path().join("cup.final-2.dragback");
        assert_eq!(clash, Some(NameClash::MovedEarlierFile(kept.clone())));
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
        recorder.start_over();
        recorder.append(&replay).unwrap();
        replay.note(crate::replay::Note::ConfirmedBy(Vec::new()));
        recorder.append(&replay).unwrap();
        assert_eq!(Replay::open(recorder.path()).unwrap(), replay);
    }
}
