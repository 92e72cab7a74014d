//! A player's records, kept as the replays that set them.
//!
//! Each run has a file of its own, named after its contents, so no write can touch another record.
//! There is no index to damage: the bests are worked out again from the files.

use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{Bests, Clock, Improvement, RunError, RunResult};
use crate::replay::{MAX_FILE_BYTES, ReadError, Replay};
use crate::sim::Trial;
use crate::store;

/// This many of the fastest runs are kept, so that losing the best one's file leaves the next.
const FASTEST_KEPT: usize = 3;

/// The records of one trial.
#[derive(Debug)]
pub struct Records {
    folder: PathBuf,
    runs: Vec<Kept>,
    bests: Bests,
    skipped: Vec<Skipped>,
}

#[derive(Debug)]
struct Kept {
    replay: Replay,
    result: RunResult,
    file: File,
}

#[derive(Debug, PartialEq)]
enum File {
    /// Not written yet.
    Pending,
    /// Written by the game, which may delete it once it is beaten.
    Ours(PathBuf),
    /// Put in the folder or changed by someone else, so never deleted.
    Theirs,
}

/// A file or folder that gave no record. It is left as it is.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Skipped {
    /// Where it is.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: RunError,
}

/// What came of [`Records::submit`].
#[derive(Debug)]
pub struct Submitted {
    /// The run's times.
    pub result: RunResult,
    /// The records that it set.
    pub improvement: Improvement,
    /// Why a record is not stored yet. It still counts, and [`Records::save`] tries again.
    pub unsaved: Option<io::Error>,
}

impl Records {
    /// Reads the records of `trial` under the data folder. See [`Records::skipped`] for any trouble.
    pub fn open(data_dir: &Path, trial: Trial) -> Self {
        let mut records = Self {
            folder: data_dir.join("records").join(trial.name()),
            runs: Vec::new(),
            bests: Bests::new(trial),
            skipped: Vec::new(),
        };
        let paths = store::list(&records.folder).unwrap_or_else(|error| {
            let (path, cause) = (records.folder.clone(), ReadError::from(error).into());
            records.skipped.push(Skipped { path, cause });
            Vec::new()
        });
        let is_replay = |path: &PathBuf| {
            (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("dragback"))
        };
        for path in paths.into_iter().filter(is_replay) {
            if let Err(cause) = records.read(&path) {
                records.skipped.push(Skipped { path, cause });
            }
        }
        records
    }

    fn read(&mut self, path: &Path) -> Result<(), RunError> {
        let bytes = store::read(path, MAX_FILE_BYTES + 1).map_err(ReadError::from)?;
        let replay = Replay::from_bytes(&bytes)?;
        let result = RunResult::of(&replay)?;
        self.count(&result)?;
        let file = if path == self.folder.join(file_name(&result, &bytes)) {
            File::Ours(path.into())
        } else {
            File::Theirs
        };
        self.runs.push(Kept {
            replay,
            result,
            file,
        });
        Ok(())
    }

    fn count(&mut self, result: &RunResult) -> Result<Improvement, RunError> {
        let (found, wanted) = (result.trial(), self.bests.trial);
        if found != wanted {
            Err(RunError::OtherTrial { found, wanted })
        } else if result.is_standard() {
            Ok(self.bests.add(result))
        } else {
            Err(RunError::NotStandard)
        }
    }

    /// Counts a run, and stores it if it set a record. Submit a run that is given up too, because
    /// it may hold a best segment.
    ///
    /// # Errors
    /// If it is not a standard run of this trial. Nothing changes then.
    pub fn submit(&mut self, replay: &Replay) -> Result<Submitted, RunError> {
        let (result, end) = RunResult::with_end(replay)?;
        let improvement = self.count(&result)?;
        if improvement != Improvement::default() {
            let mut replay = replay.clone();
            replay.check(&end);
            self.runs.push(Kept {
                replay,
                result: result.clone(),
                file: File::Pending,
            });
        }
        Ok(Submitted {
            result,
            improvement,
            unsaved: self.save().err(),
        })
    }

    /// Writes each record that is not stored yet, and only then deletes runs that are beaten.
    ///
    /// # Errors
    /// If the store refuses. Every stored record is then as it was.
    pub fn save(&mut self) -> io::Result<()> {
        for run in self.runs.iter_mut().filter(|run| run.file == File::Pending) {
            let bytes = run.replay.to_bytes();
            let path = self.folder.join(file_name(&run.result, &bytes));
            store::replace(&path, &bytes)?;
            run.file = File::Ours(path);
        }
        self.delete_beaten();
        Ok(())
    }

    fn delete_beaten(&mut self) {
        let mut times = Vec::from_iter(self.runs.iter().filter_map(|run| run.result.time()));
        times.sort();
        times.truncate(FASTEST_KEPT);
        self.runs.retain(|run| {
            let is_fast = run.result.time().is_some_and(|time| times.contains(&time));
            let mut segments = run.result.segments().zip(&self.bests.segments);
            match &run.file {
                File::Ours(path) if !is_fast && segments.all(|(own, &best)| own > best) => {
                    // One that will not go does no harm, and is tried again when next opened.
                    _ = store::remove(path);
                    false
                }
                _ => true,
            }
        });
    }

    /// The personal best and the best segments.
    pub fn bests(&self) -> &Bests {
        &self.bests
    }

    /// The run that is the personal best.
    pub fn best_run(&self) -> Option<&Replay> {
        let is_best = |run: &&Kept| run.result.splits() == self.bests.splits;
        self.bests.time()?;
        self.runs.iter().find(is_best).map(|run| &run.replay)
    }

    /// What could not be counted when the records were opened.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }
}

/// The time in a name is for whoever looks in the folder, and is never read back.
fn file_name(result: &RunResult, bytes: &[u8]) -> String {
    let time = result.time().map_or("unfinished".into(), |time| {
        Clock(time).to_string().replace(':', "m") + "s"
    });
    format!("{time}-{:016x}.dragback", xxh3_64(bytes))
}
