//! Entering and leaving a room. Even a local match is played in one, with a single machine in it.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_ggrs::Session;

use super::entry::{HeldKey, JoinedRoom};
use super::rollback::{Running, SessionConfig};
use super::scope::{RemoveOnExit, switch};
use super::{AppMode, Lag, Live, Machine, Pads, Queue, Recording, Wire};
use crate::net::{Node, Transport};

/// Where this machine keeps replays, settings and keys.
#[derive(Resource, Clone, Deref)]
pub struct DataDir(pub PathBuf);

/// What room this machine is in. A room's resources go when it is left.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RoomKind {
    /// It is in no room, so there is no [`Machine`].
    #[default]
    None,
    /// Only this machine, with no network.
    Local,
    /// This machine and a simulated one, behind a [`Lag`].
    Lagged,
    /// A local match against bots, to pass the time in a [`Queue`].
    WarmUp,
    /// Other machines can be in it.
    Online,
}

impl RoomKind {
    /// The kind of room that `world` is in.
    pub fn of(world: &World) -> Self {
        **world.resource::<State<Self>>()
    }

    /// Whether this machine is talking to a server or to other machines, in real time.
    pub fn uses_network(self) -> bool {
        matches!(self, Self::WarmUp | Self::Online)
    }
}

/// A run condition: whether there is a [`Machine`].
pub fn has_room(room: Res<State<RoomKind>>) -> bool {
    **room != RoomKind::None
}

/// A run condition: whether there is a room whose matches are recorded and reported.
pub fn is_real_match(room: Res<State<RoomKind>>) -> bool {
    !matches!(**room, RoomKind::None | RoomKind::WarmUp)
}

/// What the program does once this machine has left its room.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AfterLeaving {
    /// It exits, as a command such as `join` does.
    #[default]
    Exit,
    /// It shows the title screen.
    Title,
}

pub(super) fn plugin(app: &mut App) {
    app.init_state::<RoomKind>()
        .init_resource::<AfterLeaving>()
        .remove_on_exit::<RoomKind, Machine>()
        .remove_on_exit::<RoomKind, Wire>()
        .remove_on_exit::<RoomKind, JoinedRoom>()
        .remove_on_exit::<RoomKind, HeldKey>()
        .remove_on_exit::<RoomKind, Queue>()
        .remove_on_exit::<RoomKind, Lag>()
        .remove_on_exit::<RoomKind, Session<SessionConfig>>()
        .remove_on_exit::<RoomKind, Running>()
        .remove_on_exit::<RoomKind, Live>();
}

/// Closes any other room, and shows the one that `node` is in.
pub(super) fn open(world: &mut World, kind: RoomKind, node: Node) {
    switch(world, kind);
    switch(world, AppMode::Match);
    if let Some(mut recording) = world.get_resource_mut::<Recording>() {
        recording.start_afresh();
    }
    world.insert_resource(Pads::default());
    world.insert_resource(Machine(node));
}

/// Plays with no network.
pub fn start_alone(world: &mut World, node: Node) {
    open(world, RoomKind::Local, node);
}

/// Plays with the machines that `transport` reaches.
pub fn start_connected(world: &mut World, node: Node, transport: impl Transport + 'static) {
    open(world, RoomKind::Online, node);
    world.insert_resource(Wire(Box::new(transport)));
}

/// Asks the program to exit, once this machine has said goodbye to its room.
pub fn quit(world: &mut World) {
    world.insert_resource(AfterLeaving::Exit);
    match RoomKind::of(world) {
        RoomKind::None => switch(world, AppMode::Off),
        _ => world.resource_mut::<Machine>().leave(),
    }
}
