//! The picture of a match. It reads [`Shown`] and never writes to it.

mod brush;
mod effects;
mod figures;
mod labels;
mod motion;
pub mod palette;
mod pitch;
mod props;

use bevy::prelude::*;
use bevy_vector_shapes::prelude::*;

use crate::drive::Shown;
use crate::sim::{Actor, Options, Setup, Team};
use brush::{Brush, Lens};
use effects::Effects;
use motion::Motion;

/// Adds the camera and everything on the pitch.
pub fn plugin(app: &mut App) {
    app.add_plugins(Shape2dPlugin::default())
        .insert_resource(ClearColor(palette::STANDS))
        .init_resource::<Lens>()
        .init_resource::<Motion>()
        .init_resource::<Effects>()
        .add_systems(Startup, spawn_camera)
        .add_systems(
            Update,
            (
                frame_pitch,
                motion::follow,
                effects::update,
                paint,
                labels::place,
            )
                .chain(),
        );
}

fn spawn_camera(mut commands: Commands) {
    // The shapes smooth their own edges.
    commands.spawn((Camera2d, Msaa::Off));
}

fn frame_pitch(
    window: Single<&Window>,
    shown: Option<Res<Shown>>,
    mut lens: ResMut<Lens>,
) -> Result {
    let pitch = match shown {
        Some(shown) => shown.setup.pitch(),
        None => Setup::new(Options::default(), 0)?.pitch(),
    };
    *lens = Lens::fitting(pitch, window.size());
    Ok(())
}

/// Paints the scene from back to front.
fn paint(
    painter: ShapePainter,
    lens: Res<Lens>,
    shown: Option<Res<Shown>>,
    motion: Res<Motion>,
    effects: Res<Effects>,
) {
    let brush = &mut Brush::new(painter, *lens);
    pitch::paint_ground(brush);
    if let Some(shown) = &shown {
        props::paint_pickup(brush, shown);
        let seats = shown.setup.seats().map(Actor::Seat);
        let actors = seats.chain(Team::ALL.map(Actor::Keeper));
        let mut standing: Vec<_> = actors.map(Some).chain([None]).collect();
        let spot = |body: &Option<Actor>| body.map_or(motion.ball(), |actor| motion.actor(actor));
        standing.sort_by(|a, b| spot(b).y.total_cmp(&spot(a).y));

        for actor in standing.iter().flatten() {
            figures::paint_underfoot(brush, shown, &motion, *actor);
        }
        props::paint_ball_shadow(brush, motion.ball());
        props::paint_walls(brush, shown);
        for body in standing {
            match body {
                Some(actor) => figures::paint(brush, shown, &motion, actor),
                None => props::paint_ball(brush, &motion),
            }
        }
    }
    pitch::paint_goals(brush);
    if let Some(shown) = &shown {
        effects.paint(brush);
        for seat in shown.setup.seats() {
            props::paint_gauges(brush, shown, motion.actor(seat.into()), seat);
        }
    }
}
