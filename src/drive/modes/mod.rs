//! The app's mode, which decides what fills the [`Presentation`].
//!
//! | Mode | What plays | Code |
//! |---|---|---|
//! | Match | ggrs, or for a spectator a [`Cursor`](super::Cursor) over the room's log | `rollback`, `spectate` |
//! | Title, Trial, TakeOver | A [`Solo`], with no prediction | `solo` |
//! | Replay | A [`Viewer`], with a cursor over a file's log | `viewer` |
//!
//! The room is a separate state, [`RoomKind`], because a player can watch a replay without leaving
//! their lobby.

pub(super) mod solo;
pub(super) mod viewer;

use bevy::prelude::*;

use super::scope::{RemoveOnExit, switch};
use super::{DriveSystems, Freeze, Machine, Pads, Presentation, RoomKind, Solo, Viewer};
use crate::sim::{self, Setup};
use crate::snapshot::Snapshot;

/// What the app is doing. It is in exactly one mode, and a mode's resources go when it is left.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AppMode {
    /// Nothing has been started yet, or the program is about to exit.
    #[default]
    Off,
    /// The menus, with bots playing behind them.
    Title,
    /// The room's match, or its lobby or results. Only this mode needs a [`Machine`].
    Match,
    /// A run of a time trial.
    Trial,
    /// Playing on from a tick of a replay.
    TakeOver,
    /// Watching a replay.
    Replay,
    /// Making a course, in which nothing plays.
    Editor,
}

impl AppMode {
    /// The mode that `world` is in.
    pub fn of(world: &World) -> Self {
        **world.resource::<State<Self>>()
    }

    /// Whether one person is playing with nobody else involved.
    pub fn is_practice(self) -> bool {
        matches!(self, Self::Trial | Self::TakeOver)
    }
}

/// Whether the room needs the screen: its match is under way, or this machine is leaving it.
pub fn room_needs_screen(world: &World) -> bool {
    if RoomKind::of(world) == RoomKind::None {
        return false;
    }
    let machine = world.resource::<Machine>();
    machine.is_leaving() || machine.current().is_some_and(|it| it.ending().is_none())
}

/// Closes any room, and plays a match between bots to go behind the menus.
pub fn start_title(world: &mut World) {
    switch(world, RoomKind::None);
    start_solo(world, AppMode::Title, Solo::bots(fastrand::u64(..)));
}

/// Enters `mode`, which must be one that a [`Solo`] plays.
pub fn start_solo(world: &mut World, mode: AppMode, solo: Solo) {
    switch(world, mode);
    world.insert_resource(solo.presentation());
    world.insert_resource(Pads::default());
    world.insert_resource(solo);
}

/// Shows a replay.
pub fn start_replay(world: &mut World, viewer: Viewer) {
    switch(world, AppMode::Replay);
    change_replay(world, viewer);
}

/// Shows another replay in place of the one that is being watched.
pub fn change_replay(world: &mut World, viewer: Viewer) {
    cut_to(world, viewer.presentation());
    world.insert_resource(viewer);
}

/// Enters the mode in which the picture is whatever [`show_still`] says.
pub fn start_editor(world: &mut World) {
    switch(world, AppMode::Editor);
}

/// Shows one state.
pub fn show_still(world: &mut World, setup: Setup, state: sim::State) {
    let mut snapshot = Snapshot::new(&setup);
    snapshot.state = state;
    cut_to(world, Presentation::detached(setup, default(), snapshot));
}

/// The view eases nothing from the last frame when the [`Presentation`] is a new one.
fn cut_to(world: &mut World, presentation: Presentation) {
    world.remove_resource::<Presentation>();
    world.insert_resource(presentation);
}

/// Shows the room's match, lobby or results.
pub fn show_room(world: &mut World) {
    switch(world, AppMode::Match);
}

pub(super) fn plugin(app: &mut App) {
    let has_solo = |mode: Res<State<AppMode>>| mode.is_practice() || **mode == AppMode::Title;
    let play = (
        solo::play.run_if(has_solo),
        viewer::play.run_if(in_state(AppMode::Replay)),
    );
    let is_over = |solo: Res<Solo>| solo.state().is_over();
    let restart_title = start_title.run_if(in_state(AppMode::Title).and_then(is_over));
    app.init_state::<AppMode>()
        .remove_on_exit::<AppMode, Presentation>()
        .remove_on_exit::<AppMode, Solo>()
        .remove_on_exit::<AppMode, Viewer>()
        .remove_on_exit::<AppMode, Freeze>()
        .add_systems(OnExit(AppMode::TakeOver), Solo::save)
        .add_systems(First, restart_title)
        .add_systems(
            PreUpdate,
            play.after(super::pauses::note).in_set(DriveSystems::Show),
        );
}

/// Ends a replay or a practice when the room kicks off, or when this machine starts to leave.
pub(super) fn give_way_to_room(world: &mut World) {
    if AppMode::of(world) != AppMode::Match && room_needs_screen(world) {
        show_room(world);
    }
}
