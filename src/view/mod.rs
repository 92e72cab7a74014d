//! The picture and sound of a match. It reads the driver's
//! [`Presentation`](crate::drive::Presentation), and never writes to it.

mod paint;
pub mod palette;
mod render;
mod scene;
pub mod sound;
#[cfg(test)]
mod tests;
pub mod typeface;

use bevy::prelude::*;

pub use paint::analysis::{Map, Overlays, heat_colour};
pub use paint::figure::Likeness;
pub use paint::gauges::skill_readiness;
pub use paint::ghosts::Ghosts;
pub use paint::outlines::Outlines;
pub use paint::plan::Plan;
pub use paint::venue::Venue;
pub use render::detail::Detail;
pub use render::portraits::{PORTRAIT_M, Portraits};
pub use scene::camera::{Angle, Framing, Projection};
pub use scene::slow_motion::Reel;
pub use scene::stage::Stage;

use crate::drive::AppMode;
use crate::roster::MachineId;
use paint::labels::Labels;
use scene::effects::Effects;
use scene::motion::Motion;

/// The player's settings that affect the picture.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Preferences {
    /// No shake, flashes or held frames, and the crowd keeps still.
    pub is_calm: bool,
    /// Where matches are shown. With none, each match's seed picks one.
    pub venue: Option<Venue>,
    /// The camera holds still on the whole pitch.
    pub shows_whole_pitch: bool,
    /// A small map of the pitch is in a corner.
    pub has_radar: bool,
    /// The ground keeps its grain even when frames run late.
    pub has_full_detail: bool,
    /// Nobody else's chat or calls are shown.
    pub mutes_all: bool,
    /// These machines' chat and calls are not shown.
    pub muted: Vec<MachineId>,
}

/// A frame of the view, in `Update` and in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewSystems {
    /// Decides what there is to see and hear.
    Arrange,
    /// Draws it.
    Paint,
}

/// Adds the picture and the sound.
pub fn plugin(app: &mut App) {
    app.add_plugins((
        render::plugin,
        typeface::plugin,
        scene_plugin,
        sound::plugin,
    ))
    .init_resource::<paint::venue::Built>()
    .init_resource::<Projection>()
    .init_resource::<Labels>()
    .add_systems(
        Update,
        (
            scene::camera::follow,
            paint::venue::build,
            paint::frame,
            paint::labels::place_inscriptions,
            paint::labels::place,
        )
            .chain()
            .in_set(ViewSystems::Paint),
    );
}

/// The part of the view that needs no window.
pub(crate) fn scene_plugin(app: &mut App) {
    app.init_resource::<Preferences>()
        .init_resource::<Stage>()
        .init_resource::<scene::slow_motion::SlowMotion>()
        .init_resource::<Motion>()
        .init_resource::<Effects>()
        .init_resource::<Ghosts>()
        .init_resource::<Framing>()
        .init_resource::<Overlays>()
        .init_resource::<Portraits>()
        .add_message::<sound::Sound>()
        .add_systems(OnExit(AppMode::Match), scene::slow_motion::clear)
        .configure_sets(Update, (ViewSystems::Arrange, ViewSystems::Paint).chain())
        .add_systems(
            Update,
            (
                scene::slow_motion::run.run_if(in_state(AppMode::Match)),
                scene::stage::set,
                scene::motion::follow,
                paint::ghosts::follow,
                scene::effects::update,
                sound::cue.run_if(not(in_state(AppMode::Title))),
            )
                .chain()
                .in_set(ViewSystems::Arrange),
        );
}
