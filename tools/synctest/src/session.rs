//! The test for a game that handles ggrs's requests itself.

use std::fmt;
use std::path::PathBuf;

use ggrs::{Config, Frame, GameStateCell, GgrsError, GgrsRequest, SessionBuilder};
use serde::Serialize;

use crate::{Difference, Fields, Mismatch, Probe, Run, Sample, shrink};

/// Where a difference was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// After the frame was played again.
    Played,
    /// Before the frame, in a state that something other than ggrs's requests had changed.
    Resting,
}

/// A mismatch, and the inputs that led to it. It is shown as a table.
#[derive(Clone)]
pub struct Failure<I> {
    /// What differed.
    pub mismatch: Mismatch<Point>,
    /// The inputs.
    pub run: Run<I>,
    /// Where those were saved or why they could not be, if they were to be.
    pub saved: Option<Result<PathBuf, String>>,
}

impl<I: Clone + Serialize + serde::de::DeserializeOwned> Failure<I> {
    pub(crate) fn new(mismatch: &Mismatch<Point>, run: &Run<I>, folder: Option<&PathBuf>) -> Self {
        Self {
            mismatch: mismatch.clone(),
            run: run.clone(),
            saved: folder.map(|folder| run.save_in(folder).map_err(|error| error.to_string())),
        }
    }
}

impl<I: Clone + Default + PartialEq> Failure<I> {
    /// The shortest and plainest run found that fails in the same first field. `play` runs a new
    /// game on each. The result is `None` if the failure does not happen again.
    pub fn shrink(&self, mut play: impl FnMut(&Run<I>) -> Option<Self>) -> Option<Run<I>> {
        let run_of = |frames: &[Vec<I>]| Run {
            check_distance: self.run.check_distance,
            frames: frames.into(),
        };
        let blank = vec![I::default(); self.run.frames.first()?.len()];
        let frames = shrink(self.run.frames.clone(), &blank, |frames| {
            let again = play(&run_of(frames))?;
            let is_same = again.mismatch.fields[0].field == self.mismatch.fields[0].field;
            is_same.then_some(again.run.frames.len())
        });
        frames.map(|frames| run_of(&frames))
    }
}

impl<I> fmt::Display for Failure<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mismatch {
            frame,
            point,
            fields,
        } = &self.mismatch;
        let (what, headings) = match point {
            Point::Played => (
                "differs when it is played again",
                ["first played", "played again"],
            ),
            Point::Resting => (
                "starts from a state that was changed outside ggrs",
                ["as played", "later"],
            ),
        };
        write!(
            f,
            "Frame {frame} {what}.\n{}",
            Difference::table(fields, headings)
        )?;
        match &self.saved {
            Some(Ok(path)) => write!(f, "\nIts inputs are in {}", path.display()),
            Some(Err(cause)) => write!(f, "\nIts inputs could not be saved: {cause}"),
            None => Ok(()),
        }
    }
}

/// The same, so that `?` in `main` and `unwrap` print the table.
impl<I> fmt::Debug for Failure<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<I> std::error::Error for Failure<I> {}

/// A state, and its bytes if postcard can write it.
struct Serialized<'a, S>(&'a S, Option<&'a [u8]>);

impl<S: Serialize + Clone> Sample for Serialized<'_, S> {
    type Kept = (S, Vec<u8>);

    fn keep(&self) -> Self::Kept {
        (self.0.clone(), self.1.unwrap_or_default().into())
    }

    fn is(&self, (_, bytes): &Self::Kept) -> bool {
        self.1 == Some(bytes)
    }

    fn fields((state, _): &Self::Kept) -> Fields {
        Fields::of(state)
    }
}

/// Watches the states that a game saves in a `SyncTestSession`.
pub struct SyncTest<C: Config> {
    probe: Probe<(C::State, Vec<u8>), Point>,
    run: Run<C::Input>,
    /// The frame that the game's state is at.
    frame: Frame,
    folder: Option<PathBuf>,
    bytes: Vec<u8>,
}

impl<C: Config<State: Serialize + Clone>> SyncTest<C> {
    /// For a session with this check distance, from its first frame. It saves a failure's inputs in
    /// the current folder.
    pub fn new(check_distance: usize) -> Self {
        Self {
            probe: Probe::new(check_distance),
            run: Run {
                check_distance,
                frames: Vec::new(),
            },
            frame: 0,
            folder: Some(".".into()),
            bytes: Vec::new(),
        }
    }

    /// Saves them in another folder, or nowhere.
    #[must_use]
    pub fn saving_in(self, folder: Option<PathBuf>) -> Self {
        Self { folder, ..self }
    }

    /// Has `handle` carry out one frame's `requests`, and checks what it saves. One save is added
    /// before them and one after, because ggrs never saves a frame's first playing.
    ///
    /// # Errors
    /// At the first difference. Stop then.
    pub fn check(
        &mut self,
        requests: Vec<GgrsRequest<C>>,
        handle: impl FnOnce(Vec<GgrsRequest<C>>),
    ) -> Result<(), Failure<C::Input>> {
        let [before, after] = [(); 2].map(|()| GameStateCell::default());
        let save = |cell: &GameStateCell<_>, frame| GgrsRequest::SaveGameState {
            cell: cell.clone(),
            frame,
        };
        let (first, mut saves, mut is_new) = (save(&before, self.frame), Vec::new(), false);
        for request in &requests {
            match request {
                GgrsRequest::LoadGameState { frame, .. } => (self.frame, is_new) = (*frame, false),
                GgrsRequest::SaveGameState { cell, frame } => {
                    saves.extend(std::mem::take(&mut is_new).then(|| (frame - 1, cell.clone())));
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    if self.frame as usize == self.run.frames.len() {
                        self.run.frames.push(inputs.iter().map(|it| it.0).collect());
                    }
                    (self.frame, is_new) = (self.frame + 1, true);
                }
            }
        }
        let last = save(&after, self.frame);
        handle([first].into_iter().chain(requests).chain([last]).collect());

        self.with_saved(&before, |probe, state| probe.wake(Point::Resting, state));
        for (frame, cell) in saves {
            self.probe.begin(frame);
            self.with_saved(&cell, |probe, state| probe.look(Point::Played, state));
        }
        self.probe.begin(self.frame - 1);
        self.with_saved(&after, |probe, state| {
            probe.look(Point::Played, state);
            probe.rest(state);
        });
        let failure = |mismatch| Err(Failure::new(mismatch, &self.run, self.folder.as_ref()));
        self.probe.mismatch().map_or(Ok(()), failure)
    }

    fn with_saved(
        &mut self,
        cell: &GameStateCell<C::State>,
        visit: impl FnOnce(&mut Probe<(C::State, Vec<u8>), Point>, &Serialized<C::State>),
    ) {
        let state = cell
            .data()
            .expect("the game must save its state in the cell, and not only a checksum");
        self.bytes.clear();
        let bytes = postcard::to_extend(&*state, std::mem::take(&mut self.bytes)).ok();
        visit(&mut self.probe, &Serialized(&*state, bytes.as_deref()));
        self.bytes = bytes.unwrap_or_default();
    }

    /// Plays `run` in a session of its own, where `handle` is a new game's. Returns any failure,
    /// which is not saved.
    ///
    /// # Errors
    /// If ggrs refuses the run, or if the game's checksum differs though no field does.
    pub fn play(
        run: &Run<C::Input>,
        mut handle: impl FnMut(Vec<GgrsRequest<C>>),
    ) -> Result<Option<Failure<C::Input>>, GgrsError> {
        let mut session = SessionBuilder::<C>::new()
            .with_num_players(run.frames.first().map_or(1, Vec::len))?
            .with_max_prediction_window(run.check_distance + 1)
            .with_check_distance(run.check_distance)
            .start_synctest_session()?;
        let mut test = Self::new(run.check_distance).saving_in(None);
        for inputs in &run.frames {
            for (player, &input) in inputs.iter().enumerate() {
                session.add_local_input(player, input)?;
            }
            if let Err(failure) = test.check(session.advance_frame()?, &mut handle) {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }
}
