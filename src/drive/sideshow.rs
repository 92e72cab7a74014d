//! Showing something that is not this machine's match: a replay, or play that nobody else is in.
//!
//! The machine runs on underneath, so a room is not left. Its next match ends the sideshow.

use bevy::prelude::*;

use super::{Backdrop, Freeze, Machine, Pads, Shown, Solo, Viewer, start_alone};
use crate::net::{Card, Node, Terms};
use crate::sim::Options;

/// Present while [`Shown`] belongs to a [`Viewer`] or a [`Solo`].
#[derive(Resource)]
pub struct Sideshow;

impl Sideshow {
    /// Whether one can be shown now, which is whenever no real match is under way.
    pub fn is_possible(world: &World) -> bool {
        let machine = world.resource::<Machine>();
        let is_playing = machine.current().is_some_and(|it| it.ending().is_none());
        !machine.is_leaving() && (!is_playing || world.contains_resource::<Backdrop>())
    }

    /// Shows a replay, in place of any other sideshow.
    pub fn watch(world: &mut World, viewer: Viewer) {
        Self::begin(world, viewer.shown());
        world.insert_resource(viewer);
    }

    /// Plays alone, in place of any other sideshow.
    pub fn play(world: &mut World, solo: Solo) {
        Self::begin(world, solo.shown());
        world.insert_resource(Pads::default());
        world.insert_resource(solo);
    }

    fn begin(world: &mut World, shown: Shown) {
        if world.contains_resource::<Backdrop>() {
            let terms = Terms::new(Options::default(), 0);
            start_alone(world, Node::local(vec![Card::default()], terms));
        }
        Self::end(world);
        world.remove_resource::<Shown>();
        world.insert_resource(shown);
        world.insert_resource(Self);
    }

    /// Goes back to showing the machine's own match or lobby.
    pub fn end(world: &mut World) {
        if world.remove_resource::<Self>().is_some() {
            Solo::save(world);
            world.remove_resource::<Freeze>();
            world.remove_resource::<Solo>();
            world.remove_resource::<Viewer>();
            world.remove_resource::<Shown>();
        }
    }
}

pub(super) fn give_way(world: &mut World) {
    if !Sideshow::is_possible(world) {
        Sideshow::end(world);
    }
}
