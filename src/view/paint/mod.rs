//! Painting the scene: a file for each thing in it, and here the order that they go in.

mod aids;
pub(super) mod analysis;
mod ball;
pub(super) mod brush;
mod course;
pub(super) mod figure;
pub(super) mod gauges;
pub(super) mod ghosts;
mod goals;
pub(super) mod labels;
mod laws;
pub(super) mod outlines;
pub(super) mod plan;
pub(super) mod props;
mod radar;
pub(super) mod venue;

use bevy::prelude::*;

use super::render::{Easel, Layer};
use super::scene::camera::Projection;
use super::scene::effects::Effects;
use super::scene::motion::Motion;
use super::{Ghosts, Outlines, Overlays, Plan, Preferences, Stage};
use crate::drive::{Presentation, Viewer};
use crate::sim::{Actor, Team};
use brush::Brush;
use labels::Labels;

/// The carrier is painted in front of anyone who is less than this much nearer, which is all who could hide them.
const CARRIER_LEAD_M: f32 = 3.0;

/// Something upright, which hides what is behind it.
enum Upright {
    Actor(Actor),
    Piece(course::Piece),
}

/// Paints everything that moves, from back to front.
pub(super) fn frame(
    (mut easel, mut labels, built): (Easel, ResMut<Labels>, Res<venue::Built>),
    (projection, stage, motion, effects): (Res<Projection>, Res<Stage>, Res<Motion>, Res<Effects>),
    (viewer, overlays, ghosts): (Option<Res<Viewer>>, Res<Overlays>, Res<Ghosts>),
    (presentation, outlines): (Option<Res<Presentation>>, Option<Res<Outlines>>),
    (preferences, plan): (Res<Preferences>, Option<Res<Plan>>),
) {
    let mut play = Brush::new(*projection);
    let brush = &mut play;
    built.paint_signs(brush);
    goals::paint_backs(brush, &effects);
    if let (Some(viewer), Some(map)) = (&viewer, overlays.map) {
        goals::paint_fronts(brush, &effects);
        map.paint(brush, &stage, viewer);
    } else {
        let bodies = back_to_front(brush, &stage, &motion);
        paint_on_grass(brush, &stage, &motion, &bodies);
        if let Some(viewer) = &viewer {
            overlays.paint(brush, &stage, &motion, viewer);
        }
        if plan.is_some() {
            Plan::paint_on_grass(brush, &stage);
        }
        effects.paint_on_grass(brush);
        props::paint_walls(brush, &stage);
        ghosts.paint(brush, &stage);
        for body in bodies {
            match body {
                Upright::Actor(actor) => figure::paint(brush, &stage, &motion, actor),
                Upright::Piece(piece) => piece.paint(brush),
            }
        }
        // The ball goes in front of everyone, so that it is never lost.
        ball::paint(brush, &stage, &motion);
        paint_on_top(brush, &stage, &motion, &effects);
        plan.inspect(|plan| plan.paint_on_top(brush, &stage));
        if let Some(presentation) = outlines.and(presentation) {
            outlines::paint(brush, &stage, &motion, &presentation.confirmed);
        }
        if preferences.has_radar && !preferences.shows_whole_pitch && viewer.is_none() {
            radar::paint(brush, &stage, &motion);
        }
    }
    labels.0 = play.labels;
    easel.put(Layer::Play, play.canvas);
    let joy = Team::ALL.map(|team| stage.joy_of(team));
    easel.look(&projection, stage.seconds, joy);
}

fn back_to_front(brush: &Brush, stage: &Stage, motion: &Motion) -> Vec<Upright> {
    let seats = stage.setup.seats().map(Actor::Seat);
    let actors = (seats.chain(Team::ALL.map(Actor::Keeper))).chain(course::defenders(stage));
    let pieces = course::pieces(stage).into_iter().map(Upright::Piece);
    let bodies = actors.map(Upright::Actor);
    let mut bodies = Vec::from_iter(bodies.chain(pieces));
    let spot = |body: &Upright| match body {
        Upright::Actor(actor) => motion.actor(*actor),
        Upright::Piece(piece) => piece.spot(),
    };
    let depth = |body: &Upright| match *body {
        Upright::Actor(actor)
            if stage.state.carrier() == Some(actor) && stage.setup.trial().is_none() =>
        {
            spot(body).y - CARRIER_LEAD_M
        }
        _ => spot(body).y,
    };
    bodies.retain(|body| brush.projection.sees(spot(body), 4.0));
    bodies.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    bodies
}

fn paint_on_grass(brush: &mut Brush, stage: &Stage, motion: &Motion, bodies: &[Upright]) {
    props::paint_pickup(brush, stage);
    course::paint_on_grass(brush, stage);
    if stage.marks_people {
        laws::paint_on_grass(brush, stage, motion);
        aids::paint_on_grass(brush, stage, motion);
    }
    for body in bodies {
        if let Upright::Actor(actor) = *body {
            stage.venue.paint_shadow(brush, motion.actor(actor));
            gauges::paint_underfoot(brush, stage, motion.actor(actor), actor);
        }
    }
    ball::paint_shadow(brush, motion.ball());
}

fn paint_on_top(brush: &mut Brush, stage: &Stage, motion: &Motion, effects: &Effects) {
    goals::paint_fronts(brush, effects);
    stage.venue.paint_near_boards(brush);
    if stage.marks_people {
        aids::paint_on_top(brush, stage);
        for seat in stage.setup.seats() {
            gauges::paint_overhead(brush, stage, effects, motion.actor(seat.into()), seat);
        }
        laws::paint_on_top(brush, stage, motion);
    }
    course::paint_on_top(brush, stage);
    effects.paint_in_air(brush);
}
