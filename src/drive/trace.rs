//! Writing what this machine showed on each frame, predictions included.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use bevy::prelude::*;

use super::{DriveSystems, Shown, Sideshow};
use crate::replay::Frame;

/// Insert this to write a line of JSON for each frame of a match.
#[derive(Resource)]
pub struct Trace {
    file: BufWriter<File>,
    written: io::Result<()>,
}

impl Trace {
    /// A trace that goes to `path`.
    ///
    /// # Errors
    /// If the file cannot be made.
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: BufWriter::new(File::create(path)?),
            written: Ok(()),
        })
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
    trace.written = frame
        .write(&mut trace.file)
        .and_then(|()| trace.file.flush());
}
