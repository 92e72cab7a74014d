//! Keeping each recent frame as it was first played, and comparing later playings with that.

use ggrs::Frame;

use crate::{Difference, Fields};

/// A view of a game's state that a [`Probe`] can keep, and later compare with another.
pub trait Sample {
    /// What is kept of it.
    type Kept;

    /// Makes that.
    fn keep(&self) -> Self::Kept;

    /// Whether it is certainly the same as `kept`. This is all that a passing test pays for, and if
    /// it cannot tell quickly it may say no.
    fn is(&self, kept: &Self::Kept) -> bool;

    /// The fields of one, for when two may differ.
    fn fields(kept: &Self::Kept) -> Fields;
}

/// The first place at which a frame came out differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch<P> {
    /// The frame that was being played, or the one that the game was resting at.
    pub frame: Frame,
    /// Where in it the game looked.
    pub point: P,
    /// Each field's value the first time, and then the other.
    pub fields: Vec<Difference>,
}

/// The comparing at the heart of a sync-test. Use it directly to look several times in each frame,
/// and so learn which part of the frame wrote the field. `P` names those places.
pub struct Probe<K, P> {
    /// For each frame that can still be rolled back: its samples when it was first played.
    first_playings: Vec<Vec<K>>,
    /// The first frame that has never been played.
    frontier: Frame,
    /// The frame that is being played, and on a repeat how many of its samples have been checked.
    playing: (Frame, Option<usize>),
    resting: Option<K>,
    mismatch: Option<Mismatch<P>>,
}

impl<K, P> Probe<K, P> {
    /// For a session that rolls back `check_distance` frames.
    pub fn new(check_distance: usize) -> Self {
        Self {
            first_playings: (0..=check_distance).map(|_| Vec::new()).collect(),
            frontier: 0,
            playing: (0, None),
            resting: None,
            mismatch: None,
        }
    }

    /// The first thing that came out differently.
    pub fn mismatch(&self) -> Option<&Mismatch<P>> {
        self.mismatch.as_ref()
    }

    fn slot(&self) -> usize {
        self.playing.0.unsigned_abs() as usize % self.first_playings.len()
    }

    /// Starts to watch the playing of `frame`. Returns whether this is its first.
    pub fn begin(&mut self, frame: Frame) -> bool {
        let is_first = frame >= self.frontier;
        self.playing = (frame, (!is_first).then_some(0));
        if is_first {
            let slot = self.slot();
            self.first_playings[slot].clear();
            self.frontier = frame + 1;
        }
        is_first
    }

    /// Keeps a sample the first time that a frame is played, and compares with it on later times.
    /// Samples are matched by their order, which is the same each time until something differs.
    #[inline]
    pub fn look<S: Sample<Kept = K>>(&mut self, point: P, now: &S) {
        let slot = self.slot();
        let (frame, Some(checked)) = &mut self.playing else {
            return self.first_playings[slot].push(now.keep());
        };
        if let Some(first) = self.first_playings[slot].get(*checked)
            && self.mismatch.is_none()
            && !now.is(first)
        {
            self.mismatch = explain(*frame, point, first, now);
        }
        *checked += 1;
    }

    /// Keeps a sample once ggrs's requests have all been handled.
    pub fn rest<S: Sample<Kept = K>>(&mut self, now: &S) {
        self.resting = Some(now.keep());
    }

    /// Checks that nothing has changed the state since [`Self::rest`], because a rollback would undo that.
    pub fn wake<S: Sample<Kept = K>>(&mut self, point: P, now: &S) {
        if let Some(left) = self.resting.take()
            && self.mismatch.is_none()
            && !now.is(&left)
        {
            self.mismatch = explain(self.frontier, point, &left, now);
        }
    }
}

#[cold]
fn explain<S: Sample, P>(frame: Frame, point: P, first: &S::Kept, now: &S) -> Option<Mismatch<P>> {
    let fields = S::fields(first).differences(&S::fields(&now.keep()));
    (!fields.is_empty()).then_some(Mismatch {
        frame,
        point,
        fields,
    })
}
