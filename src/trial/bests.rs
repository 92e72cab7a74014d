//! The best run and the best segments of a trial, and how a run in progress compares with them.

use super::result::segments;
use super::{Gap, RunResult, checkpoint_names};
use crate::sim::{Run, Ticks, Track};

/// The best of some runs of one trial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bests {
    pub(super) trial: Track,
    /// The splits of the fastest finished run, or none.
    pub(super) splits: Vec<Ticks>,
    /// The best segments, as far as any run has got.
    pub(super) segments: Vec<Ticks>,
}

/// What a run did better than those before it. A tie is not better.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Improvement {
    /// Whether it is the new personal best.
    pub is_personal_best: bool,
    /// The checkpoints, numbered from 0, whose segment was the fastest so far.
    pub best_segments: Vec<usize>,
}

/// One line of a table of splits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The title of the checkpoint's course.
    pub course: String,
    /// The checkpoint, such as "Gate 3".
    pub name: String,
    /// This run's clock there, once it is passed.
    pub time: Option<Ticks>,
    /// The best run's clock there.
    pub best: Option<Ticks>,
    /// How the two compare.
    pub gap: Option<Gap>,
    /// Whether this run's segment beats the best so far. A first try at a segment beats nothing.
    pub is_best_segment: bool,
}

impl Bests {
    /// The best of no runs.
    pub fn new(trial: Track) -> Self {
        Self {
            trial,
            splits: Vec::new(),
            segments: Vec::new(),
        }
    }

    /// The best of one run, standard or not, to race against.
    pub fn of(result: &RunResult) -> Self {
        let mut bests = Self::new(result.trial().clone());
        bests.add(result);
        bests
    }

    /// Counts a run of the same trial. One that was given up still counts for its segments.
    pub(super) fn add(&mut self, result: &RunResult) -> Improvement {
        let mut improvement = Improvement::default();
        if let Some(time) = result.time()
            && self.time().is_none_or(|best| time < best)
        {
            self.splits = result.splits().to_vec();
            improvement.is_personal_best = true;
        }
        for (index, segment) in result.segments().enumerate() {
            match self.segments.get_mut(index) {
                Some(best) if *best <= segment => continue,
                Some(best) => *best = segment,
                None => self.segments.push(segment),
            }
            improvement.best_segments.push(index);
        }
        improvement
    }

    /// What they are of.
    pub fn trial(&self) -> &Track {
        &self.trial
    }

    /// The personal best.
    pub fn time(&self) -> Option<Ticks> {
        self.splits.last().copied()
    }

    /// The time of a run made of every best segment, once each has been run.
    pub fn sum_of_best(&self) -> Option<Ticks> {
        self.best_from(0)
    }

    /// The best time that `run` can still reach without a new best segment.
    pub fn best_possible(&self, run: &Run) -> Option<Ticks> {
        let passed = run.splits().len();
        let Some(&segment) = self.segments.get(passed) else {
            return run.time();
        };
        let last = run.splits().last().copied().unwrap_or_default();
        Some((last + segment).max(run.elapsed()) + self.best_from(passed + 1)?)
    }

    fn best_from(&self, checkpoint: usize) -> Option<Ticks> {
        let rest = self.segments.iter().skip(checkpoint);
        (self.segments.len() == self.trial.checkpoints().count())
            .then(|| rest.fold(Ticks::ZERO, |sum, &segment| sum + segment))
    }

    /// How `run` stands against the personal best: the gap at its last checkpoint, or the time by
    /// which it is already late for the next, if that is worse.
    pub fn gap(&self, run: &Run) -> Option<Gap> {
        let mut passed = run.splits().iter().copied().zip(&self.splits);
        let due = self.splits.get(run.splits().len());
        let late = due.filter(|&&due| run.elapsed() > due);
        (passed.next_back().into_iter())
            .chain(late.map(|due| (run.elapsed(), due)))
            .max_by_key(|&(time, best)| i32::from(time.0) - i32::from(best.0))
            .map(|(time, &best)| Gap::between(time, best))
    }

    /// A line for each checkpoint, for a run with these `splits` so far.
    pub fn table(&self, splits: &[Ticks]) -> Vec<Split> {
        let mut segments = segments(splits);
        let named = self.trial.checkpoints().zip(checkpoint_names(&self.trial));
        let lines = named.enumerate().map(|(index, ((course, _), name))| {
            let (time, best) = (splits.get(index).copied(), self.splits.get(index).copied());
            let segment = segments.next().zip(self.segments.get(index));
            Split {
                course: course.title.clone(),
                name,
                time,
                best,
                gap: time.zip(best).map(|(time, best)| Gap::between(time, best)),
                is_best_segment: segment.is_some_and(|(segment, &best)| segment < best),
            }
        });
        lines.collect()
    }
}
