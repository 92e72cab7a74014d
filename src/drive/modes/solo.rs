//! Play with no other machine: a time trial, a replay that has been taken over, or the bots behind
//! the title screen.
//!
//! Nothing is predicted, so there is no ggrs session and no input delay, and a restart is instant.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;

use crate::drive::record::ReplayFile;
use crate::drive::{Pads, Presentation, Saves};
use crate::net::TICK;
use crate::replay::{Day, Note, Replay, Timeline};
use crate::roster::{MachineId, Name, Occupant, Person, Roster};
use crate::sim::{Options, Row, Seat, Setup, State, Tick, Track, Trial, Tuning};
use crate::snapshot::Snapshot;

/// Who plays the other seats after a take-over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OtherSeats {
    /// The other seats repeat their recorded inputs, and bots take over where the recording ends.
    #[default]
    Recording,
    /// Bots, who react to what now happens.
    Bots,
}

/// A take-over starts with the player's first press, so that they can get ready.
#[derive(Clone, Copy, PartialEq)]
enum TakeOverStart {
    /// The button that chose it in the menu may still be down.
    LettingGo,
    Ready,
    Begun,
}

/// A log that this machine is adding to by itself.
#[derive(Resource)]
pub struct Solo {
    replay: Replay,
    snapshot: Snapshot,
    /// The person's seat. Behind the title screen there is none.
    seat: Option<Seat>,
    /// What the other seats press, by tick.
    script: Vec<Row>,
    start: TakeOverStart,
    /// The time since the last tick was played. It keeps growing after the end.
    since_tick: Duration,
    /// A take-over's file, until it is finished.
    file: Option<ReplayFile>,
    saved_as: Option<PathBuf>,
}

impl Solo {
    /// A match between bots. It is not written anywhere.
    pub(super) fn bots(seed: u64) -> Self {
        let setup = Setup::new(Options::default(), seed).expect("the default options are valid");
        let snapshot = Snapshot::new(&setup);
        Self::new(Replay::new(setup), snapshot, None)
    }

    /// A run of `trial` by `name`. It is not written anywhere.
    pub fn run(trial: Track, tuning: Tuning, name: Name) -> Self {
        let mut setup = Setup::for_trial(trial);
        setup.tuning = tuning;
        let snapshot = Snapshot::new(&setup);
        let mut replay = Replay::new(setup);
        replay.note(Note::Dated(Day::today()));
        Self::new(replay, snapshot, Some((Trial::RUNNER, name)))
    }

    /// `name` plays on in `seat` from `tick`, and the result grows as a new file in `folder`,
    /// if there is one.
    pub fn take_over(
        original: &Timeline,
        (tick, seat, others): (Tick, Seat, OtherSeats),
        name: Name,
        folder: Option<PathBuf>,
    ) -> Self {
        let mut replay = original.replay().taken_over(tick, seat);
        let mut snapshot = Snapshot::new(replay.setup());
        snapshot.state = original.seek(tick);
        replay.check(&snapshot.state);
        let script = match others {
            OtherSeats::Recording => original.replay().rows().to_vec(),
            OtherSeats::Bots => {
                let kits = replay.roster_at(tick).kits;
                replay.note(Note::Roster(Box::new(Roster { kits, ..default() })));
                Vec::new()
            }
        };
        Self {
            script,
            start: TakeOverStart::LettingGo,
            file: folder.map(ReplayFile::in_folder),
            ..Self::new(replay, snapshot, Some((seat, name)))
        }
    }

    fn new(mut replay: Replay, snapshot: Snapshot, player: Option<(Seat, Name)>) -> Self {
        let seat = player.as_ref().map(|&(seat, _)| seat);
        if let Some((seat, name)) = player {
            let (mut roster, machine) = (replay.roster_at(replay.end()), MachineId(0));
            roster.seats[seat.index()] = Occupant::Present(Person { name, machine });
            replay.note(Note::Roster(Box::new(roster)));
        }
        Self {
            replay,
            snapshot,
            seat,
            script: Vec::new(),
            start: TakeOverStart::Begun,
            since_tick: Duration::ZERO,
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
        &self.snapshot.state
    }

    /// Whether ticks are being played. Only a take-over waits here for a first press: in a time
    /// trial, it is the rules that hold the clock until the runner moves.
    pub fn has_begun(&self) -> bool {
        self.start == TakeOverStart::Begun
    }

    /// How long ago it ended, if it has.
    pub fn over_for(&self) -> Option<Duration> {
        self.state().is_over().then_some(self.since_tick)
    }

    /// The file, if there is one and the disk has not refused any of it.
    pub fn path(&self) -> Option<&Path> {
        (self.saved_as.as_deref()).or(self.file.as_ref().and_then(ReplayFile::path))
    }

    /// Stops writing, and deletes the file.
    pub fn discard(&mut self) {
        self.file.take().into_iter().for_each(ReplayFile::discard);
        // A file that cannot be deleted does no harm, because it is a valid replay.
        _ = self.saved_as.take().map(|path| crate::store::remove(&path));
    }

    /// Writes the last rows of the [`Solo`] in `world`, and closes its file.
    pub fn save(world: &mut World) {
        world.try_resource_scope(|world, mut solo: Mut<Self>| {
            solo.finish_file(&mut world.resource_mut());
        });
    }

    pub(in crate::drive) fn presentation(&self) -> Presentation {
        let roster = self.replay.roster_at(self.replay.end());
        let mut presentation =
            Presentation::detached(self.replay.setup().clone(), roster, self.snapshot);
        presentation.local = Vec::from_iter(self.seat);
        presentation
    }

    pub(in crate::drive) fn note_pause(&mut self, note: Note) {
        let run = self.state().run(self.replay.setup());
        let is_on_clock = run.is_none_or(|run| run.elapsed().is_running());
        if self.has_begun() && is_on_clock && !self.state().is_over() {
            self.replay.note(note);
        }
    }

    pub(in crate::drive) fn note_assistance(&mut self) {
        if !self.replay.is_tool_assisted() {
            self.replay.note(Note::ToolAssisted);
        }
    }

    fn step(&mut self, pads: &mut Pads, presentation: &mut Presentation) {
        let (setup, input) = (self.replay.setup(), pads.take_first());
        let scripted = self.script.get(self.snapshot.state.tick.0 as usize);
        let has_bots = scripted.is_none() && setup.trial().is_none();
        let mut row = scripted.map_or(if has_bots { Row::BOTS } else { default() }, |&row| row);
        if let Some(seat) = self.seat {
            row[seat] = input;
        }
        let played = match has_bots {
            true => self.snapshot.advance(setup, row),
            false => self.snapshot.replay(setup, row),
        };
        if let Some(played) = played {
            self.replay.push(played.row, &self.snapshot.state);
            presentation.push_confirmed(played);
        }
    }

    fn finish_file(&mut self, saves: &mut Saves) {
        if self.has_begun()
            && let Some(file) = self.file.take()
        {
            self.replay.check(&self.snapshot.state);
            self.saved_as = file.finish(&self.replay, saves);
        }
    }
}

pub(super) fn play(
    mut solo: ResMut<Solo>,
    (mut presentation, mut pads, time): (ResMut<Presentation>, ResMut<Pads>, Res<Time<Virtual>>),
    mut saves: ResMut<Saves>,
) {
    presentation.start_frame();
    if time.is_paused() {
        return;
    }
    solo.start = match (solo.start, pads.is_first_idle()) {
        (TakeOverStart::Ready, false) | (TakeOverStart::Begun, _) => TakeOverStart::Begun,
        (TakeOverStart::LettingGo, false) => TakeOverStart::LettingGo,
        (_, true) => TakeOverStart::Ready,
    };
    if !solo.has_begun() {
        pads.take_first();
        return;
    }
    solo.since_tick += time.delta();
    while solo.since_tick >= TICK && !solo.state().is_over() {
        solo.since_tick -= TICK;
        solo.step(&mut pads, &mut presentation);
    }
    let solo = &mut *solo;
    if solo.state().is_over() {
        solo.finish_file(&mut saves);
    } else if let Some(file) = &mut solo.file {
        file.grow(&solo.replay, &mut saves);
    }
}
