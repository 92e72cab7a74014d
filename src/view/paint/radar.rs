//! A small map of the pitch, in the window's top right corner.

use bevy::prelude::*;

use super::brush::Brush;
use crate::sim::Team;
use crate::view::palette::{CHALK, INK, POWER, hex};
use crate::view::scene::motion::Motion;
use crate::view::{Stage, palette};

/// From the window's edges, in pixels.
const MARGIN: f32 = 12.0;

pub fn paint(brush: &mut Brush, stage: &Stage, motion: &Motion) {
    if !stage.marks_people || stage.setup.trial().is_some() {
        return;
    }
    let (projection, corner) = (brush.projection, brush.projection.corner);
    let half_height = projection.half_window.min_element() * 0.115;
    let half = corner / corner.y * half_height;
    let middle = projection.half_window - half - MARGIN;
    let place = |spot: Vec2| projection.at_pixel(middle + spot / corner * half);
    let pixel = projection.pixels_per_metre().recip();
    let (line, dot) = (1.2 * pixel, half_height.max(30.0) * 0.085 * pixel);

    let (centre, size) = (place(Vec2::ZERO), 2.0 * half * pixel);
    brush.panel(centre, size + 8.0 * pixel, 7.0 * pixel, INK);
    brush.panel(centre, size, 3.0 * pixel, hex(0x24413c));
    let [far, near] = [1.0, -1.0].map(|side| place(Vec2::Y * side * corner.y));
    brush.rod(far, near, line, CHALK.with_alpha(0.25));
    brush.halo(
        centre,
        0.3 * half_height * pixel,
        line,
        CHALK.with_alpha(0.25),
    );
    for side in [-corner.x, corner.x] {
        let [far, near] = [1.0, -1.0].map(|end| place(vec2(side, end * projection.goal.y)));
        brush.rod(far, near, 2.5 * line, CHALK);
    }
    // Home are discs and Away are squares, so that colour is not all that tells them apart.
    for seat in stage.setup.seats() {
        let (at, team) = (
            place(motion.actor(seat.into()).xy()),
            stage.setup.team(seat),
        );
        let roundness = if team == Team::Home { 1.0 } else { 0.2 };
        if let Some(person) = stage.person(seat) {
            brush.halo(at, 2.1 * dot, 1.3 * line, palette::person(person));
        }
        for (radius, colour) in [(dot + 0.7 * line, CHALK), (dot, stage.strip(team).shirt)] {
            brush.panel(at, Vec2::splat(2.0 * radius), roundness * radius, colour);
        }
    }
    let ball = place(motion.ball().xy());
    brush.ball(ball, dot, INK);
    brush.ball(ball, 0.75 * dot, POWER);
}
