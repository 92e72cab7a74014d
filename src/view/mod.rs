//! The picture and sound of a match. It reads the driver's [`Shown`](crate::drive::Shown), and
//! never writes to it.

mod analysis;
mod ball;
mod brush;
mod burst;
mod camera;
mod course;
mod crowd;
mod effects;
mod figure;
mod gauges;
mod ghosts;
mod goals;
mod labels;
mod motion;
mod outlines;
pub mod palette;
mod pitch;
mod props;
mod slow_motion;
pub mod sound;
mod stage;
#[cfg(test)]
mod tests;
pub mod typeface;

use bevy::prelude::*;
use bevy_vector_shapes::prelude::*;

pub use analysis::{Map, Overlays, heat_colour};
pub use camera::{Angle, Framing};
pub use ghosts::Ghosts;
pub use outlines::Outlines;
pub use stage::Stage;

use crate::drive::{Shown, Viewer};
use crate::replay::MachineId;
use crate::sim::{Actor, Team};
use brush::Brush;
use camera::Lens;
use effects::Effects;
use labels::Labels;
use motion::Motion;

/// What the player has asked of the picture.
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
    Direct,
    /// Draws it.
    Paint,
}

/// Adds the picture and the sound.
pub fn plugin(app: &mut App) {
    app.add_plugins((
        Shape2dPlugin::default(),
        typeface::plugin,
        direction,
        sound::plugin,
    ))
    .insert_resource(ClearColor(palette::NIGHT))
    .init_resource::<Lens>()
    .init_resource::<Labels>()
    .add_systems(Startup, camera::spawn)
    .add_systems(
        Update,
        (camera::follow, paint, labels::place)
            .chain()
            .in_set(ViewSystems::Paint),
    );
}

/// The part of the view that needs no window.
pub(crate) fn direction(app: &mut App) {
    app.init_resource::<Preferences>()
        .init_resource::<Stage>()
        .init_resource::<slow_motion::SlowMotion>()
        .init_resource::<Motion>()
        .init_resource::<Effects>()
        .init_resource::<Ghosts>()
        .init_resource::<Framing>()
        .init_resource::<Overlays>()
        .add_message::<sound::Sound>()
        .configure_sets(Update, (ViewSystems::Direct, ViewSystems::Paint).chain())
        .add_systems(
            Update,
            (
                slow_motion::run,
                stage::set,
                motion::follow,
                ghosts::follow,
                effects::update,
                sound::cue,
            )
                .chain()
                .in_set(ViewSystems::Direct),
        );
}

/// Something upright, which hides what is behind it.
enum Body {
    Actor(Actor),
    Ball,
    Piece(course::Piece),
}

/// Paints the scene from back to front.
fn paint(
    painter: ShapePainter,
    mut labels: ResMut<Labels>,
    (lens, stage, motion, effects): (Res<Lens>, Res<Stage>, Res<Motion>, Res<Effects>),
    (viewer, overlays, ghosts): (Option<Res<Viewer>>, Res<Overlays>, Res<Ghosts>),
    (shown, outlines): (Option<Res<Shown>>, Option<Res<Outlines>>),
) {
    let brush = &mut Brush::new(painter, *lens, &mut labels);
    crowd::paint(brush, &stage);
    pitch::paint(brush);
    goals::paint_backs(brush, &effects);
    if let (Some(viewer), Some(map)) = (&viewer, overlays.map) {
        goals::paint_fronts(brush, &effects);
        pitch::paint_near_boards(brush);
        return map.paint(brush, &stage, viewer);
    }
    props::paint_pickup(brush, &stage);
    course::paint_on_grass(brush, &stage);

    let seats = stage.setup.seats().map(Actor::Seat);
    let actors = (seats.chain(Team::ALL.map(Actor::Keeper))).chain(course::defenders(&stage));
    let pieces = course::pieces(&stage).into_iter().map(Body::Piece);
    let mut bodies = Vec::from_iter(actors.map(Body::Actor).chain([Body::Ball]).chain(pieces));
    let spot = |body: &Body| match body {
        Body::Actor(actor) => motion.actor(*actor),
        Body::Ball => motion.ball(),
        Body::Piece(piece) => piece.spot(),
    };
    bodies.retain(|body| brush.lens.sees(spot(body), 4.0));
    bodies.sort_by(|a, b| spot(b).y.total_cmp(&spot(a).y));
    for body in &bodies {
        if let Body::Actor(actor) = *body {
            gauges::paint_underfoot(brush, &stage, motion.actor(actor), actor);
        }
    }
    if let Some(viewer) = &viewer {
        overlays.paint(brush, &stage, &motion, viewer);
    }
    ball::paint_shadow(brush, motion.ball());
    effects.paint_on_grass(brush);
    props::paint_walls(brush, &stage);
    ghosts.paint(brush);
    for body in bodies {
        match body {
            Body::Actor(actor) => figure::paint(brush, &stage, &motion, actor),
            Body::Ball => ball::paint(brush, &stage, &motion),
            Body::Piece(piece) => piece.paint(brush),
        }
    }

    goals::paint_fronts(brush, &effects);
    pitch::paint_near_boards(brush);
    ball::paint_outline(brush, motion.ball());
    if stage.marks_people {
        for seat in stage.setup.seats() {
            gauges::paint_overhead(brush, &stage, &effects, motion.actor(seat.into()), seat);
        }
    }
    course::paint_on_top(brush, &stage);
    effects.paint_in_air(brush);
    if let Some(shown) = outlines.and(shown) {
        outlines::paint(brush, &stage, &motion, &shown.confirmed);
    }
}
