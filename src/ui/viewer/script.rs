//! Watching a script, and playing it again whenever it is saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::*;

use crate::drive::{self, Announcement, Viewer};
use crate::replay::{Analysis, MAX_FILE_BYTES, Replay};
use crate::store;

/// The script in the viewer, and the time and size that its file had when it was read.
#[derive(Resource)]
pub struct Script(PathBuf, Option<(SystemTime, u64)>);

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let file = std::fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl Script {
    pub fn at(path: &Path) -> Self {
        Self(path.into(), stamp(path))
    }
}

/// A script with a mistake leaves the last good one on show.
pub fn reload(world: &mut World) {
    let Script(path, read_at) = world.resource::<Script>();
    // An editor may delete or empty the file for a moment as it saves.
    if stamp(path).is_none_or(|now| Some(now) == *read_at || now.1 == 0) {
        return;
    }
    let script = Script::at(path);
    let read = || {
        let text = store::read(&script.0, MAX_FILE_BYTES + 1)?;
        anyhow::Ok(Analysis::new(Replay::from_text(&text)?.replay)?)
    };
    let news = match (read(), world.remove_resource::<Viewer>()) {
        (Ok(analysis), Some(viewer)) => {
            drive::change_replay(world, viewer.with(analysis));
            "Read the script again".into()
        }
        (read, viewer) => {
            viewer.into_iter().for_each(|it| world.insert_resource(it));
            read.err().map_or(String::new(), |error| {
                format!("The script is not read: {error}")
            })
        }
    };
    world.write_message(Announcement(news));
    world.insert_resource(script);
}
