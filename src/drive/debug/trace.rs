//! Writing what this machine showed on each frame, predictions included.

use std::io;
use std::path::Path;

use bevy::prelude::*;

use crate::drive::{AppMode, DriveSystems, Presentation, is_real_match};
use crate::replay::Frame;
use crate::store::{self, AppendFile, NameClash};

/// Insert this to write a line of JSON for each frame of a match.
#[derive(Resource)]
pub struct Trace {
    file: AppendFile,
    written: io::Result<()>,
}

impl Trace {
    /// Starts a trace at `path`, as [`store::create`] does.
    ///
    /// # Errors
    /// If the file cannot be made.
    pub fn create(path: &Path) -> io::Result<(Self, Option<NameClash>)> {
        let (file, clash) = store::create(path)?;
        let (file, written) = (file.keep_open()?, Ok(()));
        Ok((Self { file, written }, clash))
    }

    /// Says whether every line was written.
    ///
    /// # Errors
    /// If any of the trace was lost.
    pub fn finish(&mut self) -> io::Result<()> {
        std::mem::replace(&mut self.written, Ok(()))
    }
}

pub(in crate::drive) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        write
            .run_if(is_real_match.and_then(in_state(AppMode::Match)))
            .in_set(DriveSystems::Send),
    );
}

fn write(
    presentation: If<Res<Presentation>>,
    mut trace: If<ResMut<Trace>>,
    mut was_over: Local<bool>,
) {
    let is_over = presentation.confirmed.is_over();
    if std::mem::replace(&mut *was_over, is_over) && is_over || trace.written.is_err() {
        return;
    }
    let mut frame = Frame::new(
        presentation.state(),
        &presentation.setup,
        &presentation.events,
    );
    frame.phase = presentation.phase();
    frame.score = presentation.confirmed.score;
    frame.local = Some(&presentation.local);
    let mut line = Vec::new();
    trace.written = (frame.write(&mut line)).and_then(|()| trace.file.append(&line));
}
