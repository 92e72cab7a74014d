//! The window, the controls, and everything written over the match.

mod controls;
mod hud;
mod lobby;
mod menu;
mod network_panel;
mod pause;
mod theme;
mod window;

use bevy::prelude::*;

pub use lobby::RoomInvite;
pub use window::{WindowError, window_app};

/// A frame of the interface, in `Update` and in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum UiSystems {
    /// Keys become a [`menu::Press`].
    Read,
    /// A screen acts on it, and says what its menu holds now.
    Screens,
    /// What has changed is put on screen.
    Draw,
}

fn plugin(app: &mut App) {
    app.configure_sets(
        Update,
        (UiSystems::Read, UiSystems::Screens, UiSystems::Draw).chain(),
    )
    .add_plugins((
        theme::plugin,
        controls::plugin,
        hud::plugin,
        network_panel::plugin,
        menu::plugin,
    ))
    .add_systems(
        Update,
        (pause::run, lobby::run).chain().in_set(UiSystems::Screens),
    );
}
