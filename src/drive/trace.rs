//! Writing what this machine showed on each frame, predictions included.

use std::io;
use std::path::Path;

use bevy::prelude::*;

use super::{DriveSystems, Shown, Sideshow};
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

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        write
            .run_if(super::counts)
            .run_if(not(resource_exists::<Sideshow>))
            .in_set(DriveSystems::Send),
    );
}

fn write(shown: If<Res<Shown>>, mut trace: If<ResMut<Trace>>, mut was_over: Local<bool>) {
    let is_over = shown.confirmed.is_over();
    if std::mem::replace(&mut *was_over, is_over) && is_over || trace.written.is_err() {
        return;
    }
    let mut frame = Frame::new(shown.state(), &shown.setup, &shown.events);
    frame.phase = shown.phase();
    frame.score = shown.confirmed.score;
    frame.local = Some(&shown.local);
    let mut line = Vec::new();
    trace.written = (frame.write(&mut line)).and_then(|()| trace.file.append(&line));
}
