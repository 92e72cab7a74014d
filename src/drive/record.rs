//! Writing each match's log as it is confirmed, and desync reports.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{DriveSystems, Machine, Noticed, Saves};
use crate::net::{Activity, Ending, Match, Notice};
use crate::replay::{CHECK_INTERVAL, Recorder, Replay};
use crate::sim::Tick;

/// Insert this to keep replays and desync reports.
#[derive(Resource)]
pub struct Recording {
    /// Where replays go. With `None`, they are not kept.
    destination: Option<Destination>,
    report_folder: PathBuf,
    current: Option<MatchRecording>,
}

#[derive(Clone)]
enum Destination {
    File(PathBuf),
    Folder(PathBuf),
}

struct MatchRecording {
    number: u32,
    /// See [`Match::generation`].
    generation: u32,
    /// `None` once the match has ended.
    file: Option<ReplayFile>,
}

impl Recording {
    /// Records to `file`, or else in `replay_folder`, or else not at all.
    pub fn new(
        file: Option<PathBuf>,
        replay_folder: Option<PathBuf>,
        report_folder: PathBuf,
    ) -> Self {
        Self {
            destination: (file.map(Destination::File)).or(replay_folder.map(Destination::Folder)),
            report_folder,
            current: None,
        }
    }

    /// Forgets the current match, because a new machine numbers its matches from the start.
    pub(super) fn start_afresh(&mut self) {
        self.current = None;
    }

    /// Keeps a replay that is already whole, if replays are kept.
    pub fn keep(world: &mut World, replay: &Replay) {
        if let Some(file) = world.get_resource().and_then(Self::next_file) {
            file.finish(replay, &mut world.resource_mut());
        }
    }

    fn next_file(&self) -> Option<ReplayFile> {
        self.destination.clone().map(ReplayFile::new)
    }
}

/// The file of a log that is still growing. Play goes on if the disk refuses it.
pub(super) struct ReplayFile {
    destination: Destination,
    /// `None` until the file has been started.
    recorder: Option<Recorder>,
    /// While writes fail: the first cause, and the log's end at the last try.
    failure: Option<(String, Tick)>,
}

impl ReplayFile {
    fn new(destination: Destination) -> Self {
        Self {
            destination,
            recorder: None,
            failure: None,
        }
    }

    pub fn in_folder(folder: PathBuf) -> Self {
        Self::new(Destination::Folder(folder))
    }

    /// Where it is, if it is up to date.
    pub fn path(&self) -> Option<&Path> {
        match self.failure {
            None => self.recorder.as_ref().map(Recorder::path),
            Some(_) => None,
        }
    }

    /// Adds what `replay` has gained. After a failure it tries again for every 2 s of play.
    pub fn grow(&mut self, replay: &Replay, saves: &mut Saves) {
        let last_try = self.failure.as_ref().map(|&(_, tick)| tick);
        if last_try.is_some_and(|tick| tick.0.abs_diff(replay.end().0) < CHECK_INTERVAL) {
            return;
        }
        if let (Err(cause), None) = (self.write(replay, &mut saves.news), last_try) {
            saves.news.push(format!("Playing on, but {cause}"));
        }
    }

    /// Completes the file, now or as soon as the disk allows. Returns its path if that is now.
    pub fn finish(mut self, replay: &Replay, saves: &mut Saves) -> Option<PathBuf> {
        let replay = replay.clone();
        saves.keep_trying(move |news| {
            self.write(&replay, news)?;
            let recorder = self.recorder.take().expect("it has just been written");
            let path = recorder.finish(&replay).map_err(not_written)?;
            news.push(format!("Replay saved as {}", path.display()));
            Ok(path)
        })
    }

    /// Deletes what has been written.
    pub fn discard(self) {
        // A file that cannot be deleted does no harm, because it is a valid replay.
        _ = self.recorder.map(|it| crate::store::remove(it.path()));
    }

    fn write(&mut self, replay: &Replay, news: &mut Vec<String>) -> Result<(), String> {
        let written = self.recorder(news).and_then(|it| it.append(replay));
        let earlier = self.failure.take().map(|(cause, _)| cause);
        written.map_err(|error| {
            let cause = earlier.unwrap_or_else(|| not_written(error));
            self.failure = Some((cause.clone(), replay.end()));
            cause
        })
    }

    fn recorder(&mut self, news: &mut Vec<String>) -> io::Result<&mut Recorder> {
        let recorder = match (self.recorder.take(), &self.destination) {
            (Some(recorder), _) => recorder,
            (None, Destination::Folder(folder)) => Recorder::in_folder(folder)?,
            (None, Destination::File(path)) => {
                let (recorder, clash) = Recorder::at(path)?;
                news.extend(clash.map(|clash| clash.to_string()));
                recorder
            }
        };
        Ok(self.recorder.insert(recorder))
    }
}

fn not_written(error: io::Error) -> String {
    format!("the replay could not be written in full: {error}")
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (record, report_desyncs)
            .chain()
            .run_if(super::is_real_match)
            .in_set(DriveSystems::Send),
    );
}

fn record(machine: Res<Machine>, mut recording: If<ResMut<Recording>>, mut saves: ResMut<Saves>) {
    // A machine that joins late records only once it has the whole log, and has been given a seat.
    let has_log = |game: &&Match| {
        game.history().end().tick > Tick(0)
            && game.activity() != Activity::CatchingUp
            && game.ending() != Some(&Ending::NoSeat)
    };
    let Some(game) = machine.current().filter(has_log) else {
        return;
    };
    let (number, generation) = (machine.matches(), game.generation());
    let current = match recording.current.take() {
        Some(current) if current.number == number => current,
        _ => MatchRecording {
            number,
            generation,
            file: recording.next_file(),
        },
    };
    let current = recording.current.insert(current);
    let Some(mut file) = current.file.take() else {
        return;
    };
    if current.generation != generation {
        current.generation = generation;
        file.recorder.iter_mut().for_each(Recorder::start_over);
    }
    if game.ending().is_some() {
        file.finish(game.history().replay(), &mut saves);
    } else {
        file.grow(game.history().replay(), &mut saves);
        current.file = Some(file);
    }
}

fn report_desyncs(
    recording: If<Res<Recording>>,
    mut noticed: MessageReader<Noticed>,
    mut saves: ResMut<Saves>,
) {
    for Noticed(notice) in noticed.read() {
        let Notice::Desync(report) = notice else {
            continue;
        };
        let mut file = ReplayFile::in_folder(recording.report_folder.clone());
        let report = Replay::clone(report);
        saves.keep_trying(move |news| {
            let not_written = |error| format!("the desync report could not be written: {error}");
            let recorder = file.recorder(news).map_err(not_written)?;
            recorder.append(&report).map_err(not_written)?;
            let path = recorder.path().display();
            news.push(format!("Desync report saved as {path}"));
            Ok(())
        });
    }
}
