//! Giving the driver a machine to run, in place of whatever it was running.

use std::io;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_ggrs::Session;

use super::rollback::{Config, Running};
use super::{Machine, Pads, Pilot, Recording, Shown, WebRtc, Wire};
use crate::net::{Card, Identity, Invite, Node, Terms};
use crate::sim::{Input, Options};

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
}

/// The match is only scenery. Nothing of it is recorded, traced or reported.
#[derive(Resource)]
pub struct Backdrop;

/// Plays with no network.
pub fn start_alone(world: &mut World, node: Node) {
    super::Sideshow::end(world);
    if world.remove_resource::<Backdrop>().is_some() {
        world.remove_resource::<Pilot>();
    }
    world.remove_resource::<Session<Config>>();
    world.remove_resource::<Running>();
    world.remove_resource::<Shown>();
    world.remove_resource::<Wire>();
    world.remove_resource::<Room>();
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

/// Enters the room of `invite`, or with `terms` opens it. It needs a [`DataDir`].
///
/// # Errors
/// If this machine's key cannot be read or made.
pub fn start_in_room(
    world: &mut World,
    invite: Invite,
    cards: Vec<Card>,
    terms: Option<Terms>,
) -> io::Result<()> {
    let keys = world.resource::<DataDir>().join("keys");
    let identity = Identity::for_room(&keys, &invite.room).map_err(|error| {
        io::Error::other(format!(
            "cannot keep this machine's key in {}: {error}",
            keys.display()
        ))
    })?;
    let is_ours = terms.is_some();
    start_alone(world, Node::new(identity, cards, terms));
    world.insert_resource(Wire(Box::new(WebRtc::connect(&invite, is_ours))));
    world.insert_resource(Room { invite, is_ours });
    Ok(())
}
