//! The developer overlay: pause and step, a graph of rollbacks, added lag, and the state as a tree.

mod dials;
mod graph;
mod orders;
mod panel;
mod state_tree;

use bevy::prelude::*;

pub use orders::{KEY, Order};

use super::UiSystems;
use super::flow::{Flow, Screen};
use crate::drive::Lag;
use dials::{Dial, Dials};
use graph::Graph;
use state_tree::StateTree;

/// It is kept while the overlay is closed, so that it opens as it was left.
#[derive(Resource, Default)]
struct Overlay {
    is_open: bool,
    /// The row that the keys act on. The dials come first, and then the lines of the tree.
    cursor: usize,
    dials: Dials,
    graph: Graph,
    tree: StateTree,
}

pub fn plugin(app: &mut App) {
    let is_up = |overlay: Res<Overlay>, flow: Res<Flow>| overlay.is_open && has_room(&flow);
    app.init_resource::<Overlay>().add_systems(
        Update,
        (
            orders::read_keys.in_set(UiSystems::Screens),
            panel::describe.run_if(is_up).in_set(UiSystems::Describe),
        ),
    );
}

/// It gives way to any menu.
fn has_room(flow: &Flow) -> bool {
    matches!(flow.screen, Screen::Match | Screen::Viewer)
}

/// The dials that are on show.
fn dials(world: &World) -> &'static [Dial] {
    if Lag::is_possible(world) {
        &Dial::ALL
    } else {
        &[]
    }
}
