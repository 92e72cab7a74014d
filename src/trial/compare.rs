//! Where one run gained on another.

use serde::Serialize;

use super::{RunError, RunResult, checkpoint_names};
use crate::replay::Replay;
use crate::sim::{Ticks, Trial, Vec2};

/// One segment of two runs. A difference is positive where the first run was quicker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Segment {
    /// The title of the checkpoint's course.
    pub course: String,
    /// The checkpoint that ends it.
    pub name: String,
    /// The first run's time for it.
    pub a_ticks: Ticks,
    /// The second's.
    pub b_ticks: Ticks,
    /// The difference over this segment.
    pub delta_ticks: i32,
    /// The difference from the start to its end.
    pub total_delta_ticks: i32,
}

/// Each segment that both runs finished.
///
/// # Errors
/// If they are not of the same track.
pub fn compare(a: &RunResult, b: &RunResult) -> Result<Vec<Segment>, RunError> {
    b.check_track(a.trial())?;
    let names = a.trial().checkpoints().zip(checkpoint_names(a.trial()));
    let mut total_delta_ticks = 0;
    let segments = names.zip(a.segments().zip(b.segments()));
    let segments = segments.map(|(((course, _), name), (a_ticks, b_ticks))| {
        let delta_ticks = i32::from(b_ticks.0) - i32::from(a_ticks.0);
        total_delta_ticks += delta_ticks;
        Segment {
            course: course.title.clone(),
            name,
            a_ticks,
            b_ticks,
            delta_ticks,
            total_delta_ticks,
        }
    });
    Ok(segments.collect())
}

/// The way that a runner went: for each tick on the clock, their checkpoints passed and their place.
#[derive(Clone, Debug, Default)]
pub struct RacingLine(Vec<(usize, Vec2)>);

impl RacingLine {
    /// The line of `run`, as far as it plays.
    pub fn of(run: &Replay) -> Self {
        let mut line = Vec::new();
        _ = run.play(|state, _| {
            let now = state.run(run.setup());
            if let Some(now) = now.filter(|it| usize::from(it.elapsed().0) > line.len()) {
                line.push((now.splits().len(), state.player(Trial::RUNNER).position));
            }
        });
        Self(line)
    }

    /// The places on the way to some checkpoints, which are numbered from 0.
    pub fn places(&self, checkpoints: std::ops::Range<usize>) -> impl Iterator<Item = Vec2> {
        self.0[self.ticks_of(checkpoints)].iter().map(|it| it.1)
    }

    /// The ticks on the clock at its end.
    pub fn ticks(&self) -> usize {
        self.0.len()
    }

    fn ticks_of(&self, checkpoints: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let first = |passed| self.0.partition_point(|it| it.0 < passed);
        first(checkpoints.start)..first(checkpoints.end)
    }

    /// By how many ticks this runner was ahead of `other`, `tick` ticks into this line. That is how
    /// much later the other was as far through the same segment, so it is exact at each checkpoint.
    pub fn lead_over(&self, other: &Self, tick: usize) -> Option<i32> {
        let (passed, _) = *self.0.get(tick)?;
        let [own, theirs] = [self, other].map(|line| line.ticks_of(passed..passed + 1));
        let behind = (tick - own.start) * theirs.len() / own.len();
        (!theirs.is_empty()).then(|| (theirs.start + behind) as i32 - tick as i32)
    }
}
