//! The grass, its markings, and the boards round it.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::view::paint::brush::Brush;
use crate::view::paint::labels::Lettering;
use crate::view::palette::{CHALK, GRASS, INK};

const STRIPES: u8 = 14;
const LINE_M: f32 = 0.13;
const BOARD_M: f32 = 1.15;
const RAIL: Color = Color::srgb(0.82, 0.87, 0.92);
const END_BOARDS: Color = Color::srgb(0.2, 0.3, 0.45);
const APRON: Color = Color::srgb(0.12, 0.3, 0.2);
/// Each board's words, its colour and theirs.
const SIGNS: [(&str, Color, Color); 4] = [
    ("DRAGBACK", Color::srgb(0.98, 0.8, 0.2), INK),
    ("NO HOST", Color::srgb(0.13, 0.2, 0.42), Color::WHITE),
    ("FIVE A SIDE", Color::srgb(0.85, 0.25, 0.25), Color::WHITE),
    ("ROLL BACK", Color::srgb(0.92, 0.94, 0.96), INK),
];

pub fn paint(brush: &mut Brush) {
    let (corner, goal) = (brush.projection.corner, brush.projection.goal);
    let rim = corner + vec2(3.4, 1.4);
    brush.floor(
        vec3(-rim.x, -corner.y - 6.0, 0.0),
        vec2(rim.x, -corner.y),
        APRON,
    );
    for side in [-1.0, 1.0] {
        let line = side * corner.x;
        brush.floor(vec3(line, -corner.y, 0.0), vec2(side * rim.x, rim.y), APRON);
        brush.floor(
            vec3(line, -goal.y, 0.0),
            vec2(line + side * goal.x, goal.y),
            GRASS[0],
        );
    }
    let edge = |stripe: u8| corner.x * (2.0 * f32::from(stripe) / f32::from(STRIPES) - 1.0);
    for stripe in 0..STRIPES {
        let (near, far) = (
            vec3(edge(stripe), -corner.y, 0.0),
            vec2(edge(stripe + 1) + 0.03, corner.y + 0.1),
        );
        brush.floor(near, far, GRASS[usize::from(stripe % 2)]);
    }
    // The boards' shadow, and the wear where the keepers stand.
    brush.floor(
        vec3(-corner.x, corner.y - 0.5, 0.0),
        corner,
        Color::BLACK.with_alpha(0.25),
    );
    for (side, radius) in [(-1.0, 1.5), (-1.0, 0.9), (1.0, 1.5), (1.0, 0.9)] {
        brush.patch(
            Vec3::X * side * (corner.x - 1.7),
            radius,
            Color::srgba(0.55, 0.55, 0.25, 0.16),
        );
    }
    paint_markings(brush);
    paint_far_boards(brush);
}

fn paint_markings(brush: &mut Brush) {
    let (corner, goal) = (brush.projection.corner, brush.projection.goal);
    let arc = |centre: Vec2, radius: f32, from: f32, sweep: f32| {
        let steps = (sweep * 8.0) as u8;
        let angle = move |step| from + sweep * f32::from(step) / f32::from(steps);
        (0..=steps).map(move |step| (centre + Vec2::from_angle(angle(step)) * radius).extend(0.0))
    };
    brush.rod(Vec3::Y * corner.y, Vec3::Y * -corner.y, LINE_M, CHALK);
    brush.path(arc(Vec2::ZERO, corner.y * 0.27, 0.0, TAU), LINE_M, CHALK);
    brush.patch(Vec3::ZERO, 0.22, CHALK);
    for side in [-1.0, 1.0] {
        let (line, area) = (side * corner.x, goal.y * 2.0);
        brush.path(
            arc(Vec2::X * line, area, side * PI / 2.0, PI),
            LINE_M,
            CHALK,
        );
        brush.patch(Vec3::X * (line - side * (area + 1.6)), 0.18, CHALK);
        brush.rod(
            vec3(line, -corner.y, 0.0),
            vec3(line, corner.y, 0.0),
            LINE_M,
            CHALK,
        );
    }
}

fn paint_far_boards(brush: &mut Brush) {
    let (corner, goal, top) = (
        brush.projection.corner,
        brush.projection.goal,
        Vec3::Z * BOARD_M,
    );
    let count = (corner.x / 3.0).round();
    let post = |number: f32| vec3(corner.x * (2.0 * number / count - 1.0), corner.y, 0.0);
    let signs = || (0..count as u8).map(f32::from).zip(SIGNS.iter().cycle());
    for (number, &(_, colour, _)) in signs() {
        brush.wall(post(number), post(number + 1.0), BOARD_M, colour);
    }
    for (number, &(words, _, ink)) in signs() {
        brush.words(
            words,
            post(number + 0.5) + top * 0.42,
            0.8,
            ink,
            Lettering::Hoarding,
        );
    }
    brush.rod(post(0.0) + top, post(count) + top, 0.14, RAIL);
    for (side, end) in [(-1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (1.0, -1.0)] {
        let [from, to] = [corner.y, goal.y].map(|y| vec3(side * corner.x, end * y, 0.0));
        // They lean back a little. Upright, they would be seen edge on.
        let top = top + Vec3::X * side * 0.35;
        brush.face([from, to, to + top, from + top], END_BOARDS);
        brush.rod(from + top, to + top, 0.14, RAIL);
    }
}

/// The near boards are glass, so that nobody is hidden behind them.
pub fn paint_near_boards(brush: &mut Brush) {
    let (corner, top) = (brush.projection.corner, Vec3::Z * BOARD_M * 0.7);
    let [from, to] = [-corner.x, corner.x].map(|x| vec3(x, -corner.y, 0.0));
    brush.wall(from, to, top.z, Color::srgba(0.7, 0.85, 1.0, 0.12));
    brush.rod(from, to, 0.16, END_BOARDS);
    brush.rod(from + top, to + top, 0.08, RAIL);
    for share in (0..=12_u8).map(|post| f32::from(post) / 12.0) {
        brush.rod(from.lerp(to, share), from.lerp(to, share) + top, 0.07, RAIL);
    }
}
