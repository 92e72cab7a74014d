//! The ball, pickups, defenders' walls, and the gauges over the players.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use super::motion::Motion;
use super::palette::{self, HEALTH, INK, PEOPLE, POWER, SHADOW, SKILL, STAMINA};
use crate::drive::Shown;
use crate::replay::metres;
use crate::sim::{PickupKind, Player, Seat};

/// Larger than the ball really is, so that it can be found at a glance.
const BALL_M: f32 = 0.32;
/// Just over the tallest head.
pub const OVERHEAD: Vec3 = Vec3::new(0.0, 0.0, 2.75);

pub fn paint_ball_shadow(brush: &mut Brush, ball: Vec3) {
    brush.patch(ball.with_z(0.0), BALL_M + 0.03 * ball.z, SHADOW);
}

pub fn paint_ball(brush: &mut Brush, motion: &Motion) {
    let centre = motion.ball() + Vec3::Z * BALL_M;
    brush.ball(centre, BALL_M + 0.05, INK);
    brush.ball(centre, BALL_M, Color::WHITE);
    for third in [0.0, 1.0, 2.0] {
        let spot = Vec2::from_angle(third * std::f32::consts::TAU / 3.0 - motion.rolled());
        brush.ball(centre + vec3(spot.x, 0.0, spot.y) * 0.19, 0.08, INK);
    }
}

pub fn pickup_colour(kind: PickupKind) -> Color {
    match kind {
        PickupKind::Health => HEALTH,
        PickupKind::Stamina => STAMINA,
        PickupKind::PowerShot => POWER,
    }
}

pub fn paint_pickup(brush: &mut Brush, shown: &Shown) {
    let Some(pickup) = shown.state().pickup() else {
        return;
    };
    let (at, colour) = (ground(pickup.position), pickup_colour(pickup.kind()));
    if !pickup.is_ready() {
        let due = pickup
            .elapsed()
            .share_of(shown.setup.tuning.pickup_notice_ticks);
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

pub fn paint_walls(brush: &mut Brush, shown: &Shown) {
    let tuning = &shown.setup.tuning;
    for (seat, wall) in shown.state().walls() {
        let colour = palette::kit(shown.roster.kits[shown.setup.team(seat).index()]).0;
        let [a, b] = wall.ends(tuning).map(ground);
        let top = Vec3::Z * metres(tuning.wall_height_m);
        for share in [0.0, 0.33, 0.67, 1.0] {
            brush.rod(
                a + top * share,
                b + top * share,
                0.3,
                colour.with_alpha(0.8),
            );
        }
        for end in [a, b] {
            brush.rod(end, end + top, 0.2, SKILL);
        }
    }
}

/// Health for anyone who is hurt. For the people here, stamina and their ability too.
pub fn paint_gauges(brush: &mut Brush, shown: &Shown, at: Vec3, seat: Seat) {
    let player = shown.state().player(seat);
    let person = shown.local.iter().position(|&local| local == seat);
    let mut bar = |level: f32, share: f32, colour| {
        let (left, size) = (at + vec3(-0.75, 0.0, level), vec3(1.5, 0.0, 0.2));
        if share < 1.0 {
            brush.panel(left - 0.03, left + size + 0.03, INK);
            brush.panel(left, left + size * vec3(share, 0.0, 1.0), colour);
        }
    };
    if !player.is_knocked_out() {
        let health = f32::from(player.health()) / f32::from(Player::FULL_HEALTH);
        bar(OVERHEAD.z - 0.15, health, HEALTH);
    }
    let Some(person) = person else {
        return;
    };
    bar(-1.3, metres(player.stamina()), STAMINA);
    if shown.setup.is_brawl() && !player.cooldown().is_running() {
        brush.ball(at + OVERHEAD + vec3(0.75, 0.0, 0.5), 0.26, INK);
        brush.ball(at + OVERHEAD + vec3(0.75, 0.0, 0.5), 0.2, SKILL);
    }
    let tip = at + OVERHEAD + Vec3::Z * 0.15;
    brush.pointer(tip - Vec3::Z * 0.12, 0.66, INK);
    brush.pointer(tip, 0.5, PEOPLE[person % PEOPLE.len()]);
}
