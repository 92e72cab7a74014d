//! One person playing with no room: a time trial, or a replay that they have taken over.
//!
//! Nothing is predicted, so there is no session and no input delay, and a restart costs nothing.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;

use super::record::ReplayFile;
use super::{Pads, Saves, Shown};
use crate::net::{Moment, TICK};
use crate::replay::{MachineId, Name, Note, Occupant, Person, Replay, Roster, Timeline};
use crate::sim::{Row, Seat, Setup, State, Tick, Trial, Tuning};

/// Who plays the other seats after a take-over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Others {
    /// They press what they pressed, and bots play on where that ends.
    #[default]
    Recording,
    /// Bots, who react to what now happens.
    Bots,
}

/// A take-over starts with the player's first press, so that they can get ready.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// The button that chose it in the menu may still be down.
    LettingGo,
    Ready,
    Begun,
}

/// A log that one person is adding to.
#[derive(Resource)]
pub struct Solo {
    replay: Replay,
    moment: Moment,
    seat: Seat,
    /// What the other seats press, by tick.
    script: Vec<Row>,
    start: Start,
    /// The time that is not yet a whole tick or, after the end, the time since.
    owed: Duration,
    /// A take-over's file, until it is finished.
    file: Option<ReplayFile>,
    saved_as: Option<PathBuf>,
}

impl Solo {
    /// A run of `trial` by `name`. It is not written anywhere.
    pub fn run(trial: Trial, tuning: Tuning, name: Name) -> Self {
        let mut setup = Setup::for_trial(trial);
        setup.tuning = tuning;
        let moment = Moment::new(&setup);
        Self::new(Replay::new(setup), moment, Trial::RUNNER, name)
    }

    /// `name` plays on in `seat` from `tick`, and the result grows as a new file in `folder`.
    pub fn take_over(
        original: &Timeline,
        (tick, seat, others): (Tick, Seat, Others),
        name: Name,
        folder: PathBuf,
    ) -> Self {
        let mut replay = original.replay().taken_over(tick, seat);
        let mut moment = Moment::new(replay.setup());
        moment.state = original.seek(tick);
        replay.check(&moment.state);
        let script = match others {
            Others::Recording => original.replay().rows().to_vec(),
            Others::Bots => {
                let kits = replay.roster_at(tick).kits;
                replay.note(Note::Roster(Box::new(Roster { kits, ..default() })));
                Vec::new()
            }
        };
        Self {
            script,
            start: Start::LettingGo,
            file: Some(ReplayFile::in_folder(folder)),
            ..Self::new(replay, moment, seat, name)
        }
    }

    fn new(mut replay: Replay, moment: Moment, seat: Seat, name: Name) -> Self {
        let (mut roster, machine) = (replay.roster_at(replay.end()), MachineId(0));
        roster.seats[seat.index()] = Occupant::Present(Person { name, machine });
        replay.note(Note::Roster(Box::new(roster)));
        Self {
            replay,
            moment,
            seat,
            script: Vec::new(),
            start: Start::Begun,
            owed: Duration::ZERO,
            file: None,
            saved_as: None,
        }
    }

    /// The log so far.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The state after it.
    pub fn state(&self) -> &State {
        &self.moment.state
    }

    /// Whether the player has pressed anything yet. A run's own rules do its waiting.
    pub fn has_begun(&self) -> bool {
        self.start == Start::Begun
    }

    /// How long ago it ended, if it has.
    pub fn over_for(&self) -> Option<Duration> {
        self.state().is_over().then_some(self.owed)
    }

    /// The file, if there is one and the disk has not refused any of it.
    pub fn path(&self) -> Option<&Path> {
        (self.saved_as.as_deref()).or(self.file.as_ref().and_then(ReplayFile::path))
    }

    /// Stops writing, and deletes the file.
    pub fn discard(&mut self) {
        self.file.take().into_iter().for_each(ReplayFile::discard);
        // One that will not go is still a replay that plays.
        _ = self.saved_as.take().map(|path| crate::store::remove(&path));
    }

    /// Writes the last rows of the [`Solo`] in `world`, and closes its file.
    pub fn save(world: &mut World) {
        world.try_resource_scope(|world, mut solo: Mut<Self>| {
            solo.finish_file(&mut world.resource_mut());
        });
    }

    pub(super) fn shown(&self) -> Shown {
        let roster = self.replay.roster_at(self.replay.end());
        let mut shown = Shown::apart(self.replay.setup().clone(), roster, self.moment);
        shown.local = vec![self.seat];
        shown
    }

    pub(super) fn note_pause(&mut self, note: Note) {
        let run = self.state().run(self.replay.setup());
        let is_on_clock = run.is_none_or(|run| run.elapsed().is_running());
        if self.has_begun() && is_on_clock && !self.state().is_over() {
            self.replay.note(note);
        }
    }

    pub(super) fn note_assistance(&mut self) {
        if !self.replay.is_tool_assisted() {
            self.replay.note(Note::ToolAssisted);
        }
    }

    fn step(&mut self, pads: &mut Pads, shown: &mut Shown) {
        let (setup, input) = (self.replay.setup(), pads.take_first());
        let scripted = self.script.get(self.moment.state.tick.0 as usize);
        let has_bots = scripted.is_none() && setup.trial().is_none();
        let mut row = scripted.map_or(if has_bots { Row::BOTS } else { default() }, |&row| row);
        row[self.seat] = input;
        let stepped = match has_bots {
            true => self.moment.advance(setup, row),
            false => self.moment.replay(setup, row),
        };
        if let Some(stepped) = stepped {
            self.replay.push(stepped.row, &self.moment.state);
            shown.push_confirmed(stepped);
        }
    }

    fn finish_file(&mut self, saves: &mut Saves) {
        if self.has_begun()
            && let Some(file) = self.file.take()
        {
            self.replay.check(&self.moment.state);
            self.saved_as = file.finish(&self.replay, saves);
        }
    }
}

pub(super) fn play(
    mut solo: ResMut<Solo>,
    (mut shown, mut pads, time): (ResMut<Shown>, ResMut<Pads>, Res<Time<Virtual>>),
    mut saves: ResMut<Saves>,
) {
    shown.start_frame();
    if time.is_paused() {
        return;
    }
    solo.start = match (solo.start, pads.is_first_idle()) {
        (Start::Ready, false) | (Start::Begun, _) => Start::Begun,
        (Start::LettingGo, false) => Start::LettingGo,
        (_, true) => Start::Ready,
    };
    if !solo.has_begun() {
        pads.take_first();
        return;
    }
    solo.owed += time.delta();
    while solo.owed >= TICK && !solo.state().is_over() {
        solo.owed -= TICK;
        solo.step(&mut pads, &mut shown);
    }
    let solo = &mut *solo;
    if solo.state().is_over() {
        solo.finish_file(&mut saves);
    } else if let Some(file) = &mut solo.file {
        file.grow(&solo.replay, &mut saves);
    }
}
