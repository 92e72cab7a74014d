//! Pickups, and defenders' walls.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use crate::replay::metres;
use crate::sim::PickupKind;
use crate::view::Stage;
use crate::view::palette::{HEALTH, INK, POWER, SKILL, STAMINA};

pub fn pickup_colour(kind: PickupKind) -> Color {
    match kind {
        PickupKind::Health => HEALTH,
        PickupKind::Stamina => STAMINA,
        PickupKind::PowerShot => POWER,
    }
}

pub fn paint_pickup(brush: &mut Brush, stage: &Stage) {
    let Some(pickup) = stage.state.pickup() else {
        return;
    };
    let (at, colour) = (ground(pickup.position), pickup_colour(pickup.kind()));
    if !pickup.is_ready() {
        let due = pickup
            .elapsed()
            .share_of(stage.setup.tuning.pickup_notice_ticks);
        brush.ring(at, 0.9, 0.05, colour);
        return brush.arc(at, 0.9, [0.0, metres(due)], 0.22, colour);
    }
    brush.patch(at, 0.9, colour.with_alpha(0.3));
    let centre = at + Vec3::Z * (0.7 + 0.12 * (metres(pickup.elapsed().seconds()) * 4.0).sin());
    brush.ball(centre, 0.62, Color::WHITE);
    brush.ball(centre, 0.54, colour);
    // Each has a shape as well as a colour: a cross, an arrow or a bolt.
    let strokes: &[[f32; 4]] = match pickup.kind() {
        PickupKind::Health => &[[-1.0, 0.0, 1.0, 0.0], [0.0, -1.1, 0.0, 1.1]],
        PickupKind::Stamina => &[[-0.5, 1.0, 0.7, -0.2], [-0.5, -1.0, 0.7, 0.2]],
        PickupKind::PowerShot => &[
            [0.4, 1.2, -0.6, -0.2],
            [-0.6, 0.0, 0.6, 0.0],
            [0.6, 0.2, -0.4, -1.2],
        ],
    };
    for &[x, z, to_x, to_z] in strokes {
        let (from, to) = (vec3(x, 0.0, z) * 0.36, vec3(to_x, 0.0, to_z) * 0.36);
        brush.rod(centre + from, centre + to, 0.17, INK);
    }
}

pub fn paint_walls(brush: &mut Brush, stage: &Stage) {
    let tuning = &stage.setup.tuning;
    for (seat, wall) in stage.state.walls() {
        let colour = stage.strip(stage.setup.team(seat)).shirt;
        let [a, b] = wall.ends(tuning).map(ground);
        let top = Vec3::Z * metres(tuning.wall_height_m);
        brush.wall(a, b, top.z, colour.with_alpha(0.6));
        brush.rod(a + top, b + top, 0.2, SKILL);
        brush.rod(a, b, 0.2, SKILL);
        for end in [a, b] {
            brush.rod(end, end + top, 0.2, SKILL);
        }
    }
}
