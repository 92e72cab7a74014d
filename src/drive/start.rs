//! Giving the driver a machine to run, in place of whatever it was running.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_ggrs::Session;

use super::online::{Line, Mesh};
use super::rollback::{Config, Running};
use super::{Freeze, Lag, Machine, Pads, Pilot, Queue, Recording, Shown, Wire};
use crate::net::signalling::{Start, Want};
use crate::net::{
    Card, Failure, Identity, Invite, Node, QuickMatch, RoomCode, ServerUrl, Shard, Terms,
};
use crate::replay::Name;
use crate::sim::{Input, Options};
use crate::store::SeatKey;

/// Where this machine keeps replays, settings and keys.
#[derive(Resource, Clone, Deref)]
pub struct DataDir(pub PathBuf);

/// The room that this machine is in. A local game has none.
#[derive(Resource)]
pub struct Room {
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
pub enum Entry {
    /// By an invite or from the public list.
    Join,
    /// It opens the room. With a title, the room is public.
    Open(Box<Terms>, Option<Name>),
    /// The queue sent it, to begin a match or to a bot's seat.
    Quick(QuickMatch, Option<Start>),
}

impl Entry {
    /// The invite to a new room on `server`, and the entry that opens it.
    pub fn new_room(server: ServerUrl, terms: Terms, title: Option<Name>) -> (Invite, Self) {
        let room = match title {
            Some(_) => RoomCode::random_on(Shard::PUBLIC),
            None => RoomCode::random(),
        };
        (Invite { server, room }, Self::Open(terms.into(), title))
    }
}

/// The match is only scenery. Nothing of it is recorded, traced or reported.
#[derive(Resource)]
pub struct Backdrop;

/// A run condition: whether the match is more than scenery or a warm-up.
pub fn counts(backdrop: Option<Res<Backdrop>>, queue: Option<Res<Queue>>) -> bool {
    backdrop.is_none() && queue.is_none()
}

/// Plays with no network.
pub fn start_alone(world: &mut World, node: Node) {
    super::Sideshow::end(world);
    if world.remove_resource::<Backdrop>().is_some() {
        world.remove_resource::<Pilot>();
    }
    world.remove_resource::<Session<Config>>();
    world.remove_resource::<Running>();
    world.remove_resource::<Shown>();
    world.remove_resource::<Freeze>();
    world.remove_resource::<Wire>();
    world.remove_resource::<Lag>();
    world.remove_resource::<Room>();
    world.remove_resource::<HeldKey>();
    world.remove_resource::<Queue>();
    if let Some(mut recording) = world.get_resource_mut::<Recording>() {
        recording.start_afresh();
    }
    world.insert_resource(Pads::default());
    world.insert_resource(Machine(node));
}

/// Plays a match between bots, to go behind a menu.
pub fn start_backdrop(world: &mut World, seed: u64) {
    let terms = Terms::new(Options::default(), seed);
    start_alone(world, Node::alone(vec![Card::default()], terms));
    world.insert_resource(Backdrop);
    world.insert_resource(Pilot::new(|_, _, _| Input::BOT));
}

/// Enters the room of `invite`. It needs a [`DataDir`].
pub fn start_in_room(world: &mut World, invite: Invite, cards: Vec<Card>, entry: Entry) {
    let (keys, room) = (
        world.resource::<DataDir>().join("keys"),
        invite.room.clone(),
    );
    let key = match SeatKey::open(&keys, &room.to_string(), &first_name(&cards)) {
        Ok(key) => key,
        Err(error) => {
            let mut node = Node::local(cards, Terms::new(Options::default(), 0));
            node.fail(Failure::NoKey(format!("{}: {error}", keys.display())));
            return start_alone(world, node);
        }
    };
    let (players, is_ours) = (cards.len(), matches!(entry, Entry::Open(..)));
    let node = |terms| Node::new(Identity::from_secret(key.secret), cards, terms);
    let (node, want, quick) = match entry {
        Entry::Join => (node(None), Want::Join(room), None),
        Entry::Open(terms, title) => (node(Some(*terms)), Want::Open { room, title }, None),
        Entry::Quick(wanted, None) => (node(None).untuned(), Want::Join(room), Some(wanted)),
        Entry::Quick(wanted, Some(start)) => {
            let node = node(Some(wanted.terms(start))).untuned().in_a_hurry();
            (node, Want::Join(room), Some(wanted))
        }
    };
    let line = Line::open(&invite.server, invite.room.shard(), players, want);
    start_alone(world, node);
    world.insert_resource(Wire(Box::new(Mesh::new(line))));
    world.insert_resource(Room {
        invite,
        is_ours,
        quick,
        leads_to_queue: false,
    });
    world.insert_resource(HeldKey(key));
}

/// A spectator has no name.
fn first_name(cards: &[Card]) -> String {
    (cards.first()).map_or(String::new(), |card| card.name.to_string())
}

/// A player who changes their name in the lobby can come back under the new one.
pub(super) fn keep_key_named(mut key: If<ResMut<HeldKey>>, machine: Res<Machine>) {
    key.set_player(&first_name(machine.lobby().cards()));
}
