//! The ball: its spin, its trail, and the shadow that shows its height.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use crate::view::Stage;
use crate::view::palette::{INK, POWER, SHADOW};
use crate::view::scene::motion::Motion;

/// Larger than the ball really is, so that it can be found at a glance.
const RADIUS_M: f32 = 0.3;
/// A ball leaves a trail above this speed.
const TRAIL_MPS: f32 = 11.0;

pub fn paint_shadow(brush: &mut Brush, ball: Vec3) {
    let below = ball.with_z(0.0);
    brush.smudge(
        below,
        below,
        2.4 * RADIUS_M + 0.08 * ball.z,
        SHADOW.with_alpha(0.7),
    );
}

pub fn paint(brush: &mut Brush, stage: &Stage, motion: &Motion) {
    let (ball, lift) = (&stage.state.ball, Vec3::Z * RADIUS_M);
    let centre = motion.ball() + lift;
    if stage.state.carrier().is_none() && ground(ball.velocity).length() > TRAIL_MPS {
        let colour = if ball.flight().is_shot() {
            POWER
        } else {
            Color::WHITE
        };
        // One ribbon, because shapes that overlapped would show as beads.
        let way = brush
            .projection
            .project(centre + ground(ball.velocity) * 0.01)
            - brush.projection.project(centre);
        let across = way.perp().normalize_or_zero() * RADIUS_M;
        let edges = |left: f32, at: Vec3| {
            [1.0, -1.0].map(|side| at + vec3(across.x, 0.0, across.y) * side * left)
        };
        let mut ahead = (1.0, centre);
        for (left, spot) in motion.trail() {
            let ([a, b], [d, c]) = (edges(ahead.0, ahead.1), edges(left, spot + lift));
            brush.fade(
                [a, b, c, d],
                [ahead.0, left].map(|it| colour.with_alpha(0.75 * it)),
            );
            ahead = (left, spot + lift);
        }
    }

    // A fast ball is drawn out along its path.
    let stretch = ground(ball.velocity) * 0.004 * f32::from(stage.state.carrier().is_none());
    let [tail, nose] = [centre - stretch, centre + stretch];
    brush.rod(tail, nose, 2.0 * RADIUS_M + 0.13, INK);
    brush.limb(tail, nose, [2.0 * RADIUS_M; 2], Color::WHITE);
    // The patches sit at the corners of an icosahedron, and those that face us are drawn.
    let corners = [-1.0, 1.0]
        .into_iter()
        .flat_map(|a| [-1.618, 1.618].map(|b| vec3(0.0, a, b)));
    for corner in corners.flat_map(|c| [c, c.yzx(), c.zxy()]) {
        let patch = motion.spin() * corner.normalize();
        if patch.z > 0.25 {
            brush.ball(
                centre + vec3(patch.x, 0.0, patch.y) * RADIUS_M * 0.85,
                0.04 + 0.055 * patch.z,
                INK,
            );
        }
    }
}
