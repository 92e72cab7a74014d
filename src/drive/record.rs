//! Writing each match's log as it is confirmed, and desync reports.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{Announcement, DriveSystems, Machine, Noticed};
use crate::net::{Activity, Ending, Match, Notice};
use crate::replay::{Recorder, Replay};

/// Insert this to keep replays and desync reports.
#[derive(Resource)]
pub struct Recording {
    /// The file for the replay.
    file: Option<PathBuf>,
    /// Failing that, the folder for it. With neither, it is not kept.
    replay_folder: Option<PathBuf>,
    report_folder: PathBuf,
    current: Option<Take>,
    /// What first went wrong. The match goes on regardless.
    pub failure: Option<String>,
}

/// The recording of one match.
struct Take {
    number: u32,
    generation: u32,
    /// `None` once the match has ended, or the disk has refused.
    recorder: Option<Recorder>,
}

impl Recording {
    /// Records to `file`, or else in `replay_folder`, or else not at all.
    pub fn new(
        file: Option<PathBuf>,
        replay_folder: Option<PathBuf>,
        report_folder: PathBuf,
    ) -> Self {
        Self {
            file,
            replay_folder,
            report_folder,
            current: None,
            failure: None,
        }
    }

    /// Forgets the match in hand, for a new machine numbers its matches from the start.
    pub(super) fn start_afresh(&mut self) {
        self.current = None;
    }

    /// Starts the next replay's file, if replays are kept.
    fn start_file(&self, say: &mut impl FnMut(String)) -> io::Result<Option<Recorder>> {
        let Some(file) = &self.file else {
            return (self.replay_folder.as_deref().map(Recorder::in_folder)).transpose();
        };
        let (recorder, kept) = Recorder::at(file)?;
        kept.inspect(|kept| say(format!("Kept the earlier file as {}", kept.display())));
        Ok(Some(recorder))
    }

    /// Keeps a replay that is already whole, and returns what the player should hear about that.
    pub fn keep(&mut self, replay: &Replay) -> Vec<Announcement> {
        let mut news = Vec::new();
        let mut say = |line| news.push(Announcement(line));
        let started = self.start_file(&mut say);
        match started.and_then(|file| file.map(|file| file.finish(replay)).transpose()) {
            Ok(path) => path.into_iter().for_each(|path| say(saved_as(&path))),
            Err(error) => say(format!(
                "Playing on, but {}",
                self.failure.insert(not_written(&error))
            )),
        }
        news
    }

    fn keep_up(
        &mut self,
        number: u32,
        game: &Match,
        say: &mut impl FnMut(String),
    ) -> io::Result<()> {
        let generation = game.generation();
        self.current.take_if(|take| take.number != number);
        let fresh = self.current.is_none().then(|| self.start_file(say));
        let take = self.current.get_or_insert(Take {
            number,
            generation,
            recorder: None,
        });
        if let Some(recorder) = fresh {
            take.recorder = recorder?;
        }

        let Some(mut recorder) = take.recorder.take() else {
            return Ok(());
        };
        if std::mem::replace(&mut take.generation, generation) == generation {
            recorder.append(game.history().replay())?;
        } else {
            recorder.rewrite(game.history().replay())?;
        }
        match game.ending() {
            Some(_) => say(saved_as(&recorder.finish(game.history().replay())?)),
            None => take.recorder = Some(recorder),
        }
        Ok(())
    }
}

pub(super) fn saved_as(path: &Path) -> String {
    format!("Replay saved as {}", path.display())
}

pub(super) fn not_written(error: &io::Error) -> String {
    format!("the replay could not be written in full: {error}")
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (record, report_desyncs)
            .chain()
            .run_if(super::counts)
            .in_set(DriveSystems::Send),
    );
}

fn record(
    machine: Res<Machine>,
    mut recording: If<ResMut<Recording>>,
    mut announcements: MessageWriter<Announcement>,
) {
    // A newcomer's log is worth a file only once it has arrived, and it has not been turned away.
    let has_log = |game: &&Match| {
        let has_begun = game.history().plans().len() > 1;
        has_begun
            && game.activity() != Activity::CatchingUp
            && game.ending() != Some(&Ending::NoSeat)
    };
    let mut say = |line| _ = announcements.write(Announcement(line));
    if let Some(game) = machine.current().filter(has_log)
        && let Err(error) = recording.keep_up(machine.matches(), game, &mut say)
    {
        let failure = not_written(&error);
        say(format!("Playing on, but {failure}"));
        recording.failure.get_or_insert(failure);
    }
}

fn report_desyncs(
    recording: If<Res<Recording>>,
    mut noticed: MessageReader<Noticed>,
    mut announcements: MessageWriter<Announcement>,
) {
    for Noticed(notice) in noticed.read() {
        if let Notice::Desync(report) = notice {
            announcements.write(Announcement(match save(report, &recording.report_folder) {
                Ok(path) => format!("Desync report saved as {}", path.display()),
                Err(error) => format!("The desync report could not be written: {error}"),
            }));
        }
    }
}

fn save(report: &Replay, folder: &Path) -> io::Result<PathBuf> {
    let mut recorder = Recorder::in_folder(folder)?;
    recorder.append(report)?;
    Ok(recorder.path().into())
}
