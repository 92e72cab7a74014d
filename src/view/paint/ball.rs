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
    brush.patch(ball.with_z(0.0), RADIUS_M + 0.04 * ball.z, SHADOW);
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
        let mut ahead = centre;
        for (left, spot) in motion.trail() {
            brush.rod(
                ahead,
                spot + lift,
                1.7 * RADIUS_M * left,
                colour.with_alpha(0.6 * left),
            );
            ahead = spot + lift;
        }
    }

    brush.ball(centre, RADIUS_M + 0.05, INK);
    brush.ball(centre, RADIUS_M, Color::srgb(0.8, 0.83, 0.88));
    brush.ball(
        centre + vec3(-0.03, 0.0, 0.04),
        RADIUS_M - 0.045,
        Color::WHITE,
    );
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

/// Its outline goes over everything, so that it is never lost behind a player.
pub fn paint_outline(brush: &mut Brush, ball: Vec3) {
    brush.halo(ball + Vec3::Z * RADIUS_M, RADIUS_M, 0.06, Color::WHITE);
}
