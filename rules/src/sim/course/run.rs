//! How far a run has got: what the state stores, and the view of it that others read.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::{Checkpoint, Course, Track};
use crate::sim::enums::stored_enum;
use crate::sim::{Phase, Setup, State, Ticks};

stored_enum! {
    /// The first step of a two-step checkpoint: hitting the board, or beating the defender.
    pub(in crate::sim) Feat in FeatByte {
        ToDo,
        Done,
    }
}

/// A run's part of the state. In a match it stays zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub(in crate::sim) struct Progress {
    splits: [Ticks; Course::MAX_CHECKPOINTS],
    pub(in crate::sim) elapsed: Ticks,
    /// A countdown after a miss. When it ends, a new ball is put on the spot.
    pub(in crate::sim) ball_due: Ticks,
    passed: u8,
    pub(super) feat: FeatByte,
    /// `Pod` allows no hidden padding.
    padding: [u8; 2],
}

impl Progress {
    /// The current course, and how many of its checkpoints are passed.
    pub(in crate::sim) fn place<'a>(&self, track: &'a Track) -> (&'a Course, usize) {
        let (mut courses, mut passed) = (track.courses(), usize::from(self.passed));
        while let [course, rest @ ..] = courses
            && !rest.is_empty()
            && passed >= course.checkpoints.len()
        {
            passed -= course.checkpoints.len();
            courses = rest;
        }
        (&courses[0], passed)
    }

    pub(in crate::sim) fn has_begun(&self) -> bool {
        self.elapsed != Ticks::ZERO
    }

    pub(in crate::sim) fn has_feat(&self) -> bool {
        self.feat.get() == Feat::Done
    }

    pub(in crate::sim) fn set_feat(&mut self, feat: Feat) {
        self.feat = feat.into();
    }

    /// Records the split time of the checkpoint that has just been passed.
    pub(in crate::sim) fn split(&mut self) {
        self.splits[usize::from(self.passed)] = self.elapsed;
        self.passed += 1;
        self.set_feat(Feat::ToDo);
    }

    /// Makes `checkpoint` the next.
    pub(in crate::sim) fn go_to(&mut self, checkpoint: usize) {
        self.passed = checkpoint as u8;
    }
}

/// What a tick meant for a run. Starting is `Event::KickOff`, and any end is `Event::FinalWhistle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// A checkpoint was passed. Its time is the last of [`Run::splits`].
    Checkpoint,
    /// The last checkpoint of a course was passed, and the runner is at the start of the next.
    NextCourse,
    /// The last checkpoint of all was passed.
    Finish,
    /// The ball went wide, was saved or was lost.
    Miss,
    /// A new ball was put on the spot.
    NewBall,
}

/// Where a run stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    /// At the start of a course, with the clock stopped until the runner moves.
    Waiting,
    /// The clock is running.
    Running,
    /// Every checkpoint is passed.
    Finished,
    /// It reached its time limit.
    Abandoned,
}

/// A state, read as a run of a time trial.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    trial: &'a Track,
    pub(super) state: &'a State,
    pub(super) setup: &'a Setup,
}

impl State {
    /// A run that waits to start at one of its checkpoints, to show how that is laid out.
    pub fn lined_up_for(setup: &Setup, checkpoint: usize) -> Self {
        let mut state = Self::new(setup);
        if let Some(track) = setup.trial() {
            (state.progress).go_to(checkpoint.min(track.checkpoints().count() - 1));
            crate::sim::phases::trial::start::line_up(&mut state, setup, track);
        }
        state
    }

    /// The progress of the run, if `setup` is a time trial's.
    pub fn run<'a>(&'a self, setup: &'a Setup) -> Option<Run<'a>> {
        Some(Run {
            trial: setup.trial()?,
            state: self,
            setup,
        })
    }
}

impl<'a> Run<'a> {
    /// What is being run.
    pub fn trial(&self) -> &'a Track {
        self.trial
    }

    /// The course that the runner is on, or finished on.
    pub fn course(&self) -> &'a Course {
        self.state.progress.place(self.trial).0
    }

    /// How many of that course's checkpoints are passed.
    pub fn passed_on_course(&self) -> usize {
        self.state.progress.place(self.trial).1
    }

    /// What to do next, unless the run is finished.
    pub fn next_checkpoint(&self) -> Option<&'a Checkpoint> {
        self.course().checkpoints.get(self.passed_on_course())
    }

    /// The clock.
    pub fn elapsed(&self) -> Ticks {
        self.state.progress.elapsed
    }

    /// The clock at each checkpoint passed so far, in the order of [`Track::checkpoints`].
    pub fn splits(&self) -> &'a [Ticks] {
        let progress = &self.state.progress;
        &progress.splits[..usize::from(progress.passed)]
    }

    /// Whether the clock is running, and if not, why.
    pub fn status(&self) -> RunStatus {
        match (self.state.phase(), self.next_checkpoint()) {
            (_, None) => RunStatus::Finished,
            (Phase::Over, _) => RunStatus::Abandoned,
            (Phase::KickOff, _) => RunStatus::Waiting,
            (Phase::Play | Phase::Goal | Phase::Foul, _) => RunStatus::Running,
        }
    }

    /// The final time, once there is one.
    pub fn time(&self) -> Option<Ticks> {
        (self.status() == RunStatus::Finished).then(|| self.elapsed())
    }
}
