//! The developer overlay: pause and step, a graph of rollbacks, added lag, and the state as a tree.

mod commands;
mod dials;
mod graph;
mod panel;
mod state_tree;

use bevy::prelude::*;

pub use commands::{KEY, OverlayCommand};

use super::UiSystems;
use super::flow::{Flow, Screen};
use crate::drive::Lag;
use dials::{Dial, Dials};
use graph::Graph;
use state_tree::StateTree;

/// The overlay's state. It is kept while the overlay is closed, so that it reopens as it was left.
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
    let is_up = |overlay: Res<Overlay>, flow: Res<Flow>| overlay.is_open && can_be_shown(&flow);
    app.init_resource::<Overlay>().add_systems(
        Update,
        (
            commands::read_keys.in_set(UiSystems::Screens),
            panel::describe.run_if(is_up).in_set(UiSystems::Describe),
        ),
    );
}

/// Whether the overlay can be shown. Any menu hides it.
fn can_be_shown(flow: &Flow) -> bool {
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
