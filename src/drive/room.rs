//! Entering and leaving a room. Even a local match is played in one, with a single machine in it.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_ggrs::Session;

use super::rollback::{Running, SessionConfig};
use super::scope::{RemoveOnExit, switch};
use super::webrtc::{Mesh, SignallingClient};
use super::{AppMode, Lag, Live, Machine, Pads, Queue, Recording, Wire};
use crate::net::signalling::{Start, Want};
use crate::net::{
    Failure, Identity, Invite, Node, PlayerChoice, QuickMatch, RoomCode, RoomSettings, ServerUrl,
    Shard, Transport,
};
use crate::roster::Name;
use crate::sim::Options;
use crate::store::SeatKey;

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

/// How this machine got into a room on a server.
#[derive(Resource)]
pub struct JoinedRoom {
    /// How others get in.
    pub invite: Invite,
    /// Whether this machine opened it.
    pub is_ours: bool,
    /// What this machine queued for, if the queue sent it here.
    pub quick: Option<QuickMatch>,
    /// Whether leaving it puts this machine back in that queue.
    pub leads_to_queue: bool,
}

/// The key to this machine's seats in the room. No other game can use it while it is held.
#[derive(Resource, Deref, DerefMut)]
pub(super) struct HeldKey(SeatKey);

/// How a machine comes into a room.
pub enum RoomEntry {
    /// By an invite or from the public list.
    Join,
    /// It opens the room. With a title, the room is public.
    Open(Box<RoomSettings>, Option<Name>),
    /// The queue sent it, to begin a match or to a bot's seat.
    Quick(QuickMatch, Option<Start>),
}

impl RoomEntry {
    /// The invite to a new room on `server`, and the entry that opens it.
    pub fn new_room(
        server: ServerUrl,
        settings: RoomSettings,
        title: Option<Name>,
    ) -> (Invite, Self) {
        let room = match title {
            Some(_) => RoomCode::random_on(Shard::PUBLIC),
            None => RoomCode::random(),
        };
        (Invite { server, room }, Self::Open(settings.into(), title))
    }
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

/// Enters the room of `invite`. It needs a [`DataDir`].
pub fn start_in_room(
    world: &mut World,
    invite: Invite,
    choices: Vec<PlayerChoice>,
    entry: RoomEntry,
) {
    let (keys, room) = (
        world.resource::<DataDir>().join("keys"),
        invite.room.clone(),
    );
    let key = match SeatKey::open(&keys, &room.to_string(), &first_name(&choices)) {
        Ok(key) => key,
        Err(error) => {
            let mut node = Node::local(choices, RoomSettings::new(Options::default(), 0));
            node.fail(Failure::NoKey(format!("{}: {error}", keys.display())));
            return start_alone(world, node);
        }
    };
    let (players, is_ours) = (choices.len(), matches!(entry, RoomEntry::Open(..)));
    let node = |settings| Node::new(Identity::from_secret(key.secret), choices, settings);
    let (node, want, quick) = match entry {
        RoomEntry::Join => (node(None), Want::Join(room), None),
        RoomEntry::Open(settings, title) => {
            (node(Some(*settings)), Want::Open { room, title }, None)
        }
        RoomEntry::Quick(wanted, None) => {
            (node(None).refusing_tuning(), Want::Join(room), Some(wanted))
        }
        RoomEntry::Quick(wanted, Some(start)) => {
            let node = node(Some(wanted.settings(start)))
                .refusing_tuning()
                .with_start_deadline();
            (node, Want::Join(room), Some(wanted))
        }
    };
    let client = SignallingClient::open(&invite.server, invite.room.shard(), players, want);
    start_connected(world, node, Mesh::new(client));
    world.insert_resource(JoinedRoom {
        invite,
        is_ours,
        quick,
        leads_to_queue: false,
    });
    world.insert_resource(HeldKey(key));
}

/// A spectator has no name.
fn first_name(choices: &[PlayerChoice]) -> String {
    (choices.first()).map_or(String::new(), |choice| choice.name.to_string())
}

/// A player who changes their name in the lobby can come back under the new one.
pub(super) fn keep_key_named(mut key: If<ResMut<HeldKey>>, machine: Res<Machine>) {
    key.set_player(&first_name(machine.lobby().choices()));
}
