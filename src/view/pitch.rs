//! The grass, its markings, the boards and the goals.

use bevy::prelude::*;

use super::brush::Brush;
use super::palette::{BOARD_TOPS, BOARDS, CHALK, GRASS};

const STRIPES: u8 = 12;
const LINE_M: f32 = 0.12;
const BOARD_M: f32 = 1.0;
const NET: Color = Color::srgba(1.0, 1.0, 1.0, 0.3);

pub fn paint_ground(brush: &mut Brush) {
    let (corner, goal) = (brush.lens.corner, brush.lens.goal);
    let rim = corner + 0.35;
    brush.panel(-rim.extend(0.0), rim.extend(BOARD_M), BOARD_TOPS);
    brush.panel(
        -corner.extend(0.0),
        (corner + Vec2::Y * 0.2).extend(BOARD_M),
        BOARDS,
    );
    // One whole panel first, so that no seam shows between the stripes.
    brush.panel(-corner.extend(0.0), corner.extend(0.0), GRASS[0]);
    let edge = |stripe: u8| corner.x * (2.0 * f32::from(stripe) / f32::from(STRIPES) - 1.0);
    for stripe in (1..STRIPES).step_by(2) {
        let near = vec3(edge(stripe), -corner.y, 0.0);
        brush.panel(near, vec3(edge(stripe + 1), corner.y, 0.0), GRASS[1]);
    }

    brush.rod(Vec3::Y * corner.y, Vec3::Y * -corner.y, LINE_M, CHALK);
    brush.ring(Vec3::ZERO, corner.y * 0.28, LINE_M, CHALK);
    brush.patch(Vec3::ZERO, 0.2, CHALK);
    for (side, turns) in [(-1.0, [0.0, 0.5]), (1.0, [0.5, 1.0])] {
        let (line, area) = (side * corner.x, goal.y * 2.0);
        brush.arc(Vec3::X * line, area, turns, LINE_M, CHALK);
        brush.patch(Vec3::X * (line - side * (area + 1.5)), 0.16, CHALK);
        let back = vec3(line + side * goal.x, goal.y, 0.0);
        brush.panel(vec3(line, -goal.y, 0.0), back, GRASS[0].darker(0.06));
        brush.rod(
            vec3(line, -goal.y, 0.0),
            vec3(line, goal.y, 0.0),
            LINE_M,
            CHALK,
        );
    }
}

/// The goals go in front of everything, for a ball in the net is seen through it.
pub fn paint_goals(brush: &mut Brush) {
    let (corner, goal) = (brush.lens.corner, brush.lens.goal);
    for side in [-1.0, 1.0] {
        // The frame leans back a little. Upright, its posts and bar would be one line on screen.
        let at = |deep: f32, across: f32, up: f32| {
            let lean = 0.45 * up * (1.0 - deep);
            vec3(
                side * (corner.x + deep * goal.x + lean),
                across * goal.y,
                up * goal.z,
            )
        };
        for step in 0..=12_u8 {
            let across = f32::from(step) / 6.0 - 1.0;
            brush.rod(at(0.0, across, 1.0), at(1.0, across, 0.6), 0.04, NET);
        }
        for deep in [0.25, 0.5, 0.75, 1.0] {
            let up = 1.0 - 0.4 * deep;
            brush.rod(at(deep, -1.0, up), at(deep, 1.0, up), 0.04, NET);
            brush.rod(at(deep, -1.0, up), at(deep, -1.0, 0.0), 0.04, NET);
        }
        brush.rod(at(0.0, -1.0, 0.0), at(1.0, -1.0, 0.0), 0.06, NET);
        for across in [-1.0, 1.0] {
            brush.rod(
                at(0.0, across, 0.0),
                at(0.0, across, 1.0),
                0.2,
                Color::WHITE,
            );
        }
        brush.rod(at(0.0, -1.0, 1.0), at(0.0, 1.0, 1.0), 0.2, Color::WHITE);
    }
}
