//! A player's records, kept as the replays that set them.
//!
//! Each run has a file of its own, named after its contents, so no write can touch another record.
//! There is no index to damage: the bests are worked out again from the files.
//!
//! A run from older rules stands if its inputs give the same splits under the current ones. So a
//! change voids only the runs that it touches, with no list to keep of what affects which course.

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{Bests, Clock, Improvement, Medal, RunError, RunResult};
use crate::replay::{MAX_FILE_BYTES, ReadError, Replay};
use crate::sim::{Setup, Track};
use crate::store;

/// This many of the fastest runs are kept, so that losing the best one's file leaves the next.
const FASTEST_KEPT: usize = 3;

/// The records of one trial.
#[derive(Debug)]
pub struct Records {
    folder: PathBuf,
    /// The standard setup that a new run has.
    current: Setup,
    /// The runs that stand.
    runs: Vec<Kept>,
    /// The runs from older rules that no longer stand. Their files are never deleted.
    outdated: Vec<RunResult>,
    bests: Bests,
    skipped: Vec<Skipped>,
}

#[derive(Debug)]
struct Kept {
    replay: Replay,
    result: RunResult,
    file: RecordFile,
}

#[derive(Debug, PartialEq)]
enum RecordFile {
    /// Not written yet.
    Pending,
    /// Written by the game, which may delete it once it is beaten.
    Ours(PathBuf),
    /// Put in the folder or changed by someone else, or from older rules, so never deleted.
    Permanent,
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
    pub fn open(data_dir: &Path, trial: impl Into<Track>) -> Self {
        let trial = trial.into();
        Self::open_for(data_dir, trial.clone(), Setup::for_trial(trial))
    }

    /// As [`Records::open`], in a game whose standard setup for `trial` is `current`.
    pub(super) fn open_for(data_dir: &Path, trial: Track, current: Setup) -> Self {
        let mut records = Self {
            folder: data_dir.join("records").join(trial.key()),
            current,
            runs: Vec::new(),
            outdated: Vec::new(),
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
        match self.count(&replay, &result) {
            Ok(_) => {}
            Err(RunError::Outdated(_)) => {
                self.outdated.push(result);
                return Ok(());
            }
            Err(cause) => return Err(cause),
        }
        let has_our_name = path == self.folder.join(file_name(&result, &bytes));
        let file = if has_our_name && self.is_current(&replay) {
            RecordFile::Ours(path.into())
        } else {
            RecordFile::Permanent
        };
        self.runs.push(Kept {
            replay,
            result,
            file,
        });
        Ok(())
    }

    fn count(&mut self, replay: &Replay, result: &RunResult) -> Result<Improvement, RunError> {
        result.check_track(&self.bests.trial)?;
        if !result.is_standard() {
            Err(RunError::NotStandard)
        } else if self.is_current(replay) || self.has_same_splits_now(replay, result) {
            Ok(self.bests.add(result))
        } else {
            Err(RunError::Outdated(result.rules()))
        }
    }

    fn is_current(&self, replay: &Replay) -> bool {
        let setup = replay.setup();
        setup.rules() == self.current.rules() && setup.tuning == self.current.tuning
    }

    fn has_same_splits_now(&self, replay: &Replay, then: &RunResult) -> bool {
        let end = Replay::new(self.current.clone()).fill(replay.rows().iter().copied());
        let now = end.run(&self.current);
        now.is_some_and(|now| now.splits() == then.splits() && now.time() == then.time())
    }

    /// Counts a run, and stores it if it set a record. Submit a run that is given up too, because
    /// it may hold a best segment.
    ///
    /// # Errors
    /// If it is not a standard run of this trial that stands. Nothing changes then.
    pub fn submit(&mut self, replay: &Replay) -> Result<Submitted, RunError> {
        let (result, end) = RunResult::with_end(replay)?;
        let improvement = self.count(replay, &result)?;
        if improvement != Improvement::default() {
            let mut replay = replay.clone();
            replay.check(&end);
            self.runs.push(Kept {
                replay,
                result: result.clone(),
                file: RecordFile::Pending,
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
        for run in self
            .runs
            .iter_mut()
            .filter(|run| run.file == RecordFile::Pending)
        {
            let bytes = run.replay.to_bytes();
            let path = self.folder.join(file_name(&run.result, &bytes));
            store::replace(&path, &bytes)?;
            run.file = RecordFile::Ours(path);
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
                RecordFile::Ours(path) if !is_fast && segments.all(|(own, &best)| own > best) => {
                    // A file that cannot be deleted does no harm, and is tried again when the
                    // records are next opened.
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

    /// The medal of the personal best.
    pub fn medal(&self) -> Option<Medal> {
        Medal::earned(&self.bests.trial, self.bests.time()?)
    }

    /// The best medal that any run has earned, whether or not it still stands.
    pub fn best_medal_ever(&self) -> Option<Medal> {
        let outdated = self.outdated.iter().filter_map(RunResult::medal);
        outdated.chain(self.medal()).max()
    }

    /// The personal best under each older version of the rules, newest first, where that run no
    /// longer stands.
    pub fn outdated_bests(&self) -> Vec<&RunResult> {
        let is_best_of_its_rules = |old: &&RunResult| {
            let standing = self.runs.iter().map(|run| &run.result);
            let of_its_rules = standing.filter(|it| it.rules() == old.rules());
            let mut times = of_its_rules.filter_map(RunResult::time);
            old.time()
                .is_some_and(|time| times.all(|other| time < other))
        };
        let mut bests = Vec::from_iter(self.outdated.iter().filter(is_best_of_its_rules));
        bests.sort_by_key(|it| (Reverse(it.rules()), it.time()));
        bests.dedup_by_key(|it| it.rules());
        bests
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
