//! Entering a room that other machines can be in, and coming back to one.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::webrtc::{Mesh, SignallingClient};
use super::{DataDir, Machine, Pilot, start_alone, start_connected};
use crate::net::signalling::{Hello, Ice, NostrRoom, ServerClient, Start, Title, Want};
use crate::net::{
    Failure, Identity, Invite, Node, PlayerChoice, QuickMatch, RoomCode, RoomSettings, ServerUrl,
    Shard,
};
use crate::sim::Options;
use crate::store::SeatKey;

/// How this machine got into a room.
#[derive(Resource)]
pub struct JoinedRoom {
    /// How others get in.
    pub invite: Invite,
    /// Whether this machine opened it.
    pub is_ours: bool,
    /// What this machine called it on the public list.
    pub title: Option<Title>,
    /// What this machine queued for, if the queue sent it here.
    pub quick: Option<QuickMatch>,
    /// Whether leaving it puts this machine back in that queue.
    pub leads_to_queue: bool,
}

/// The player's own TURN server, for rooms with no server.
#[derive(Resource, Clone, Default)]
pub struct OwnTurn(pub Ice);

/// The key to this machine's seats in the room. No other game can use it while it is held.
#[derive(Resource, Deref, DerefMut)]
pub struct HeldKey(SeatKey);

/// How a machine comes into a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RoomEntry {
    /// By an invite or from the public list.
    Join,
    /// It opens the room. With a title, the room is public.
    Open(Box<RoomSettings>, Option<Title>),
    /// It was alone in the room, which may have closed since. It opens it again if so.
    Reopen(Box<RoomSettings>, Option<Title>),
    /// The queue sent it, to begin a match or to a bot's seat.
    Quick(QuickMatch, Option<Start>),
}

impl RoomEntry {
    /// The invite to a new room on `server`, and the entry that opens it.
    pub fn new_room(
        server: ServerUrl,
        settings: RoomSettings,
        title: Option<Title>,
    ) -> (Invite, Self) {
        let room = match title {
            Some(_) => RoomCode::random_on(Shard::PUBLIC),
            None => RoomCode::random(),
        };
        (
            Invite::Server { server, room },
            Self::Open(settings.into(), title),
        )
    }

    /// How `machine` would come back to `room` if it were started again now.
    pub fn for_return(room: &JoinedRoom, machine: &Machine) -> Self {
        let lobby = machine.lobby();
        match (room.quick, lobby.settings()) {
            (Some(wanted), _) => Self::Quick(wanted, None),
            (None, Some(settings)) if lobby.members().len() == 1 => {
                Self::Reopen(settings.clone().into(), room.title.clone())
            }
            (None, _) => Self::Join,
        }
    }

    /// The settings and the title of the room that it opens.
    fn opens(&self) -> Option<(&RoomSettings, &Option<Title>)> {
        match self {
            Self::Open(settings, title) | Self::Reopen(settings, title) => Some((settings, title)),
            Self::Join | Self::Quick(..) => None,
        }
    }

    fn node(&self, identity: Identity, choices: Vec<PlayerChoice>, is_attended: bool) -> Node {
        let node = |settings| Node::new(identity, choices, settings);
        match self {
            Self::Join if is_attended => node(None).with_patience(),
            Self::Join => node(None),
            Self::Open(settings, _) | Self::Reopen(settings, _) => node(Some(*settings.clone())),
            Self::Quick(_, None) => node(None).refusing_tuning(),
            Self::Quick(wanted, Some(start)) => {
                let node = node(Some(wanted.settings(*start)));
                node.refusing_tuning().with_start_deadline()
            }
        }
    }

    fn is_among_strangers(&self, room: &RoomCode) -> bool {
        room.shard() == Shard::PUBLIC || matches!(self, Self::Quick(..))
    }

    fn hello(&self, room: RoomCode, players: usize) -> Hello {
        let among_strangers = self.is_among_strangers(&room);
        let want = match self.clone() {
            Self::Join | Self::Quick(..) => Want::Join(room),
            Self::Open(_, title) => Want::Open { room, title },
            Self::Reopen(_, title) => Want::Return { room, title },
        };
        Hello {
            among_strangers,
            ..Hello::new(players, want)
        }
    }
}

/// Enters the room of `invite`. It needs a [`DataDir`].
pub fn start_in_room(
    world: &mut World,
    invite: Invite,
    choices: Vec<PlayerChoice>,
    entry: RoomEntry,
) {
    let keys = world.resource::<DataDir>().join("keys");
    let key = match SeatKey::open(&keys, &invite.room_name(), &first_name(&choices)) {
        Ok(key) => key,
        Err(error) => {
            let mut node = Node::local(choices, RoomSettings::new(Options::default(), 0));
            node.fail(Failure::NoKey(format!("{}: {error}", keys.display())));
            return start_alone(world, node);
        }
    };
    let place = match &invite {
        Invite::Server { server, room } => {
            let hello = entry.hello(room.clone(), choices.len());
            SignallingClient::new(ServerClient::new(server.clone(), room.shard(), hello))
        }
        Invite::Nostr(invite) => {
            let OwnTurn(ice) = world.get_resource().cloned().unwrap_or_default();
            SignallingClient::new(NostrRoom::new(invite, ice, entry.opens().is_some()))
        }
    };
    let is_attended = !world.contains_resource::<Pilot>();
    let mut node = entry.node(Identity::from_secret(key.secret), choices, is_attended);
    if matches!(&invite, Invite::Server { room, .. } if entry.is_among_strangers(room)) {
        node = node.among_strangers();
    }
    start_connected(world, node, Mesh::new(place));
    world.insert_resource(JoinedRoom {
        invite,
        is_ours: entry.opens().is_some(),
        title: entry.opens().and_then(|(_, title)| title.clone()),
        quick: match entry {
            RoomEntry::Quick(wanted, _) => Some(wanted),
            _ => None,
        },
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
