//! The window, the controls, the settings, and the screens around a match.

mod bookmark;
mod clipboard;
mod devices;
#[cfg(target_family = "wasm")]
mod download;
mod editor;
mod flow;
mod handheld;
mod hints;
mod hud;
mod menu;
mod network_panel;
mod overlay;
mod page;
mod progress;
mod screens;
mod settings;
mod sharing;
mod space;
mod statistics;
mod survey;
#[cfg(test)]
mod tests;
mod theme;
mod thumbs;
mod tree;
mod trial;
mod viewer;
mod window;

use bevy::prelude::*;

pub use bookmark::Bookmark;
#[cfg(target_family = "wasm")]
pub use download::download;
pub use flow::{Flow, leave, offer_quick_match, pause, show_title};
pub use screens::{ThisPage, follow_link};
pub use settings::{Internet, Settings};
pub use sharing::open_link;
pub use survey::{Piece, survey};
pub use trial::{Finished, TrialTuning, offer_trials, start_trial};
#[cfg(not(target_family = "wasm"))]
pub use viewer::{ClipFile, Filming};
pub use viewer::{MAX_RIVALS, compare_with, watch, watch_outside, watch_replay};
pub use window::{WindowError, window_app};

use crate::view::ViewSystems;

/// A frame of the interface, in `Update` and in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UiSystems {
    /// The screen is decided, and keys, buttons and clicks become presses.
    Read,
    /// That screen acts on them, and says what its menu holds now.
    Screens,
    /// Everything on top of the pitch is described.
    Describe,
    /// Bevy's UI nodes are updated to match the descriptions.
    Draw,
}

fn plugin(app: &mut App) {
    use UiSystems::{Describe, Draw, Read, Screens};
    app.configure_sets(
        Update,
        (Read, Screens, Describe, Draw)
            .chain()
            .after(ViewSystems::Paint),
    )
    .add_plugins((
        tree::plugin,
        settings::plugin,
        devices::plugin,
        space::plugin,
        thumbs::plugin,
        flow::plugin,
        menu::plugin,
    ))
    .add_plugins((
        progress::plugin,
        screens::plugin,
        hud::plugin,
        hints::plugin,
        network_panel::plugin,
        overlay::plugin,
        viewer::plugin,
        trial::plugin,
        editor::plugin,
    ));
}
