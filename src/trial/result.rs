//! A run's times, computed by playing its rows.

use super::Medal;
use crate::replay::{PlayError, ReadError, Replay};
use crate::sim::{Rules, State, Ticks, Track};

/// Why a replay gives no result or no record.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum RunError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error("a match, not a run of a time trial")]
    Match,
    #[error("a run of {found}, not of {wanted}")]
    OtherTrial { found: Track, wanted: Track },
    #[error("not a standard run: it has other tuning, or is edited, tool-assisted or a bot's")]
    NotStandard,
    #[error("a run under rules version {0}, whose inputs now give other times")]
    Outdated(Rules),
}

/// A run's times. The only way to get one is to play a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunResult {
    rules: Rules,
    trial: Track,
    splits: Vec<Ticks>,
    time: Option<Ticks>,
    is_standard: bool,
}

impl RunResult {
    /// Plays `replay`, which may stop before the finish.
    ///
    /// # Errors
    /// If it is a match, or its rows do not give what was recorded.
    pub fn of(replay: &Replay) -> Result<Self, RunError> {
        Self::with_end(replay).map(|(result, _)| result)
    }

    /// The result, and the state after the last row.
    pub(super) fn with_end(replay: &Replay) -> Result<(Self, State), RunError> {
        let trial = replay.setup().trial().cloned().ok_or(RunError::Match)?;
        let end = replay.verify()?;
        let run = end.run(replay.setup()).ok_or(RunError::Match)?;
        let result = Self {
            rules: replay.setup().rules(),
            trial,
            splits: run.splits().to_vec(),
            time: run.time(),
            is_standard: replay.is_standard(),
        };
        Ok((result, end))
    }

    /// The rules that it was run under.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// What was run.
    pub fn trial(&self) -> &Track {
        &self.trial
    }

    /// Checks that it is a run of `wanted`, or of a course with the same layout.
    ///
    /// # Errors
    /// If it is not.
    pub fn check_track(&self, wanted: &Track) -> Result<(), RunError> {
        let (found, wanted) = (self.trial.clone(), wanted.clone());
        let is_same = found.key() == wanted.key();
        (is_same.then_some(())).ok_or(RunError::OtherTrial { found, wanted })
    }

    /// The clock at each checkpoint that was passed.
    pub fn splits(&self) -> &[Ticks] {
        &self.splits
    }

    /// The time from each checkpoint, or the start, to the next.
    pub fn segments(&self) -> impl Iterator<Item = Ticks> {
        segments(&self.splits)
    }

    /// The final time, if the run was finished.
    pub fn time(&self) -> Option<Ticks> {
        self.time
    }

    /// The medal that the time is worth, whether or not the run is standard.
    pub fn medal(&self) -> Option<Medal> {
        Medal::earned(&self.trial, self.time()?)
    }

    /// Whether it may count as a record: see [`Replay::is_standard`].
    pub fn is_standard(&self) -> bool {
        self.is_standard
    }
}

pub(super) fn segments(splits: &[Ticks]) -> impl Iterator<Item = Ticks> {
    let starts = [&Ticks::ZERO].into_iter().chain(splits);
    (splits.iter().zip(starts)).map(|(end, start)| Ticks(end.0.saturating_sub(start.0)))
}

/// What each checkpoint of `trial` is called on its course, such as "Gate 3".
pub fn checkpoint_names(trial: &Track) -> impl Iterator<Item = String> {
    trial
        .checkpoints()
        .map(|(course, index)| format!("{} {}", course.checkpoints[index].task.noun(), index + 1))
}
