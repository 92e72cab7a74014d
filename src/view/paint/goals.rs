//! The posts, the bar, and nets that ripple.

use bevy::prelude::*;

use crate::view::paint::brush::Brush;
use crate::view::palette::INK;
use crate::view::scene::effects::Effects;

const NET: Color = Color::srgba(1.0, 1.0, 1.0, 0.5);
const CORD_M: f32 = 0.035;
const POST_M: f32 = 0.22;
const CORDS: u8 = 12;
/// The net's outline from the bar over to the grass, as shares of the goal's depth and height.
const PROFILE: [Vec2; 6] = [
    Vec2::new(0.0, 1.0),
    Vec2::new(0.3, 0.95),
    Vec2::new(0.6, 0.88),
    Vec2::new(0.82, 0.62),
    Vec2::new(0.93, 0.3),
    Vec2::new(1.0, 0.0),
];

/// One goal's shape at this moment.
struct Goal {
    side: f32,
    line: f32,
    size: Vec3,
    /// How long ago the ball hit the net, and how far across.
    ripple: Option<(f32, f32)>,
}

impl Goal {
    fn each_in_view(brush: &Brush, effects: &Effects) -> Vec<Self> {
        let goal = |(side, ripple): (f32, _)| Self {
            side,
            line: side * brush.projection.corner.x,
            size: brush.projection.goal,
            ripple,
        };
        let goals = [-1.0, 1.0].into_iter().zip(effects.ripples).map(goal);
        goals
            .filter(|goal| brush.projection.sees(Vec3::X * goal.line, 6.0))
            .collect()
    }

    /// The point at `shares` of the goal's depth and height, and `across` it from -1 to 1.
    fn at(&self, shares: Vec2, across: f32) -> Vec3 {
        let y = across * self.size.y;
        let bulge = self.ripple.map_or(0.0, |(age, hit)| {
            let away = (y - hit).abs();
            1.5 * (age * 11.0 - away * 1.1).cos() * (-age * 2.6 - away * 0.4).exp()
        });
        let slack = (shares.x * 1.5).min(1.0) * (shares.y * 3.0).min(1.0) * (1.0 - across.powi(4));
        // The frame leans back a little. Upright, its posts and bar would be one line on screen.
        let back = shares.x * self.size.x + 0.55 * shares.y + bulge * slack;
        vec3(self.line + self.side * back, y, shares.y * self.size.z)
    }

    fn paint_side(&self, brush: &mut Brush, across: f32) {
        for top in PROFILE {
            brush.rod(
                self.at(top, across),
                self.at(top.with_y(0.0), across),
                CORD_M,
                NET,
            );
            brush.rod(
                self.at(top, across),
                self.at(top.with_x(0.0), across),
                CORD_M,
                NET,
            );
        }
        self.paint_frame(brush, self.at(Vec2::ZERO, across), self.at(Vec2::Y, across));
    }

    fn paint_frame(&self, brush: &mut Brush, from: Vec3, to: Vec3) {
        brush.rod(from, to, POST_M + 0.08, INK.with_alpha(0.8));
        brush.limb(from, to, [POST_M; 2], Color::WHITE);
    }
}

/// The far post and its side net, which go behind the players.
pub fn paint_backs(brush: &mut Brush, effects: &Effects) {
    for goal in Goal::each_in_view(brush, effects) {
        goal.paint_side(brush, 1.0);
    }
}

/// The rest of the goal is drawn in front of the players, because a ball in the net is seen through
/// it.
pub fn paint_fronts(brush: &mut Brush, effects: &Effects) {
    let cords = || (0..=CORDS).map(|cord| 2.0 * f32::from(cord) / f32::from(CORDS) - 1.0);
    for goal in Goal::each_in_view(brush, effects) {
        for across in cords() {
            brush.path(PROFILE.map(|shares| goal.at(shares, across)), CORD_M, NET);
        }
        for &shares in &PROFILE[1..] {
            brush.path(cords().map(|across| goal.at(shares, across)), CORD_M, NET);
        }
        goal.paint_frame(brush, goal.at(Vec2::Y, 1.0), goal.at(Vec2::Y, -1.0));
        goal.paint_side(brush, -1.0);
    }
}
