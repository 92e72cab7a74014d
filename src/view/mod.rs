//! The picture and sound of a match. It reads the driver's
//! [`Presentation`](crate::drive::Presentation), and never writes to it.

mod paint;
pub mod palette;
mod scene;
pub mod sound;
#[cfg(test)]
mod tests;
pub mod typeface;

use bevy::prelude::*;
use bevy_vector_shapes::prelude::*;

pub use paint::analysis::{Map, Overlays, heat_colour};
pub use paint::gauges::skill_readiness;
pub use paint::ghosts::Ghosts;
pub use paint::outlines::Outlines;
pub use scene::camera::{Angle, Framing};
pub use scene::stage::Stage;

use crate::drive::{AppMode, Presentation, Viewer};
use crate::roster::MachineId;
use crate::sim::{Actor, Team};
use paint::brush::Brush;
use paint::labels::Labels;
use scene::camera::Projection;
use scene::effects::Effects;
use scene::motion::Motion;

/// The player's settings that affect the picture.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Preferences {
    /// No shake, and no flashes.
    pub is_calm: bool,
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
        Shape2dPlugin::default(),
        typeface::plugin,
        scene_plugin,
        sound::plugin,
    ))
    .insert_resource(ClearColor(palette::NIGHT))
    .init_resource::<Projection>()
    .init_resource::<Labels>()
    .add_systems(Startup, scene::camera::spawn)
    .add_systems(
        Update,
        (
            scene::camera::follow,
            paint,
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

/// Something upright, which hides what is behind it.
enum Upright {
    Actor(Actor),
    Ball,
    Piece(paint::course::Piece),
}

/// Paints the scene from back to front.
fn paint(
    painter: ShapePainter,
    mut labels: ResMut<Labels>,
    (projection, stage, motion, effects): (Res<Projection>, Res<Stage>, Res<Motion>, Res<Effects>),
    (viewer, overlays, ghosts): (Option<Res<Viewer>>, Res<Overlays>, Res<Ghosts>),
    (presentation, outlines): (Option<Res<Presentation>>, Option<Res<Outlines>>),
) {
    let brush = &mut Brush::new(painter, *projection, &mut labels);
    paint::stadium::crowd::paint(brush, &stage);
    paint::stadium::pitch::paint(brush);
    paint::stadium::goals::paint_backs(brush, &effects);
    if let (Some(viewer), Some(map)) = (&viewer, overlays.map) {
        paint::stadium::goals::paint_fronts(brush, &effects);
        paint::stadium::pitch::paint_near_boards(brush);
        return map.paint(brush, &stage, viewer);
    }
    paint::props::paint_pickup(brush, &stage);
    paint::course::paint_on_grass(brush, &stage);
    if stage.marks_people {
        paint::laws::paint_on_grass(brush, &stage, &motion);
    }

    let seats = stage.setup.seats().map(Actor::Seat);
    let actors =
        (seats.chain(Team::ALL.map(Actor::Keeper))).chain(paint::course::defenders(&stage));
    let pieces = paint::course::pieces(&stage)
        .into_iter()
        .map(Upright::Piece);
    let mut bodies = Vec::from_iter(
        actors
            .map(Upright::Actor)
            .chain([Upright::Ball])
            .chain(pieces),
    );
    let spot = |body: &Upright| match body {
        Upright::Actor(actor) => motion.actor(*actor),
        Upright::Ball => motion.ball(),
        Upright::Piece(piece) => piece.spot(),
    };
    bodies.retain(|body| brush.projection.sees(spot(body), 4.0));
    bodies.sort_by(|a, b| spot(b).y.total_cmp(&spot(a).y));
    for body in &bodies {
        if let Upright::Actor(actor) = *body {
            paint::gauges::paint_underfoot(brush, &stage, motion.actor(actor), actor);
        }
    }
    if let Some(viewer) = &viewer {
        overlays.paint(brush, &stage, &motion, viewer);
    }
    paint::ball::paint_shadow(brush, motion.ball());
    effects.paint_on_grass(brush);
    paint::props::paint_walls(brush, &stage);
    ghosts.paint(brush);
    for body in bodies {
        match body {
            Upright::Actor(actor) => paint::figure::paint(brush, &stage, &motion, actor),
            Upright::Ball => paint::ball::paint(brush, &stage, &motion),
            Upright::Piece(piece) => piece.paint(brush),
        }
    }

    paint::stadium::goals::paint_fronts(brush, &effects);
    paint::stadium::pitch::paint_near_boards(brush);
    paint::ball::paint_outline(brush, motion.ball());
    if stage.marks_people {
        for seat in stage.setup.seats() {
            paint::gauges::paint_overhead(brush, &stage, &effects, motion.actor(seat.into()), seat);
        }
        paint::laws::paint_on_top(brush, &stage, &motion);
    }
    paint::course::paint_on_top(brush, &stage);
    effects.paint_in_air(brush);
    if let Some(presentation) = outlines.and(presentation) {
        paint::outlines::paint(brush, &stage, &motion, &presentation.confirmed);
    }
}
