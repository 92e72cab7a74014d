//! Picking up play with no network where it was, when a page has had to be loaded again.
//!
//! An online room needs none of this, because the other machines have its match.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::viewer::{take_over, watch_replay};
use crate::drive::{AppMode, Machine, OtherSeats, Presentation, RoomKind, Solo, Viewer};
use crate::replay::Replay;
use crate::sim::{Seat, State, Tick};

/// What the player was in the middle of.
#[derive(Serialize, Deserialize)]
pub struct Bookmark {
    replay: Vec<u8>,
    place: Place,
}

#[derive(Serialize, Deserialize)]
enum Place {
    Watching {
        name: String,
        tick: Tick,
    },
    Playing(Seat),
    /// A run that has been broken off cannot count, so it starts again.
    Trial,
}

impl Bookmark {
    /// `None` in the menus, and in an online room.
    pub fn of(world: &World) -> Option<Self> {
        let presentation = world.get_resource::<Presentation>()?;
        let playing = || {
            let seat = presentation
                .local
                .first()
                .filter(|_| !presentation.state().is_over());
            seat.copied().map(Place::Playing)
        };
        // A file ends at its last check, so a log that is still growing needs one now.
        let so_far = |replay: &Replay, state: &State| {
            let mut replay = replay.clone();
            replay.check(state);
            replay.to_bytes()
        };
        let (replay, place) = match AppMode::of(world) {
            _ if RoomKind::of(world) == RoomKind::Online => return None,
            AppMode::Off | AppMode::Title | AppMode::Editor => return None,
            AppMode::Match => {
                let history = world.resource::<Machine>().current()?.history();
                (so_far(history.replay(), history.state()), playing()?)
            }
            mode @ (AppMode::TakeOver | AppMode::Trial) => {
                let solo = world.resource::<Solo>();
                let place = if mode == AppMode::Trial {
                    Place::Trial
                } else {
                    playing()?
                };
                (so_far(solo.replay(), solo.state()), place)
            }
            AppMode::Replay => {
                let viewer = world.resource::<Viewer>();
                let (name, tick) = (viewer.name.clone(), viewer.tick());
                (
                    viewer.analysis.replay().to_bytes(),
                    Place::Watching { name, tick },
                )
            }
        };
        Some(Self { replay, place })
    }

    /// Goes back there. A match goes on as a take-over of its own replay.
    pub fn open(self, world: &mut World) {
        let Ok(replay) = Replay::from_bytes(&self.replay) else {
            return;
        };
        match (self.place, replay.setup().trial().cloned()) {
            (Place::Watching { name, tick }, _) => {
                watch_replay(world, &name, replay);
                if let Some(mut viewer) = world.get_resource_mut::<Viewer>() {
                    viewer.seek(tick);
                    viewer.pause();
                }
            }
            (Place::Playing(seat), _) => {
                let end = replay.end();
                watch_replay(world, "the match", replay);
                take_over::play_on(world, (end, seat, OtherSeats::Bots), false);
            }
            (Place::Trial, Some(trial)) => super::start_trial(world, trial, None, None),
            (Place::Trial, None) => {}
        }
    }
}
