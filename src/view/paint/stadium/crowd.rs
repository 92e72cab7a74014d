//! The stands behind the far side and both goals, and the people in them.

use bevy::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::sim::Team;
use crate::view::Stage;
use crate::view::paint::brush::Brush;
use crate::view::palette::{NIGHT, SKINS};

const ROWS: u8 = 7;
/// From one row to the next: how far back, and how far up.
const STEP: Vec2 = Vec2::new(1.05, 0.55);
const SEAT_M: f32 = 0.95;
/// From the lines to the first row: behind a goal, and along the side.
const GAP: Vec2 = Vec2::new(3.6, 1.6);
const TERRACES: [Color; 2] = [Color::srgb(0.15, 0.2, 0.29), Color::srgb(0.12, 0.16, 0.24)];
const COATS: [Color; 3] = [
    Color::srgb(0.8, 0.3, 0.25),
    Color::srgb(0.75, 0.78, 0.82),
    Color::srgb(0.2, 0.5, 0.5),
];

pub fn paint(brush: &mut Brush, stage: &Stage) {
    let corner = brush.projection.corner;
    // Each row runs round three sides, from one near end to the other.
    let row =
        |row: u8| (corner + GAP + STEP.x * f32::from(row)).extend(0.3 + STEP.y * f32::from(row));
    let near = -corner.y - 6.0;
    for number in (0..ROWS).rev() {
        let (inner, colour) = (row(number), TERRACES[usize::from(number % 2)]);
        let outer = inner.xy() + STEP.x * 1.8;
        brush.floor(inner.with_x(-outer.x), outer, colour);
        for side in [-1.0, 1.0] {
            brush.floor(
                vec3(side * inner.x, near, inner.z),
                outer * vec2(side, 1.0),
                colour,
            );
        }
    }

    // Far to near, and all of one shape, so that they are drawn in one batch.
    let places = |from: f32, to: f32| {
        (0..((to - from) / SEAT_M) as u16).map(move |n| to - SEAT_M * f32::from(n))
    };
    for number in (0..ROWS).rev() {
        let seat = row(number) + vec3(0.4, 0.4, 0.0);
        for x in places(-seat.x, seat.x) {
            fan(brush, stage, seat.with_x(x), number);
        }
    }
    for number in (0..ROWS).rev() {
        let seat = row(number) + vec3(0.4, -0.6, 0.0);
        for (y, side) in places(near, seat.y).flat_map(|y| [(y, -1.0), (y, 1.0)]) {
            fan(brush, stage, vec3(side * seat.x, y, seat.z), number);
        }
    }
}

fn fan(brush: &mut Brush, stage: &Stage, seat: Vec3, row: u8) {
    if !brush.projection.sees(seat, 1.5) {
        return;
    }
    let [empty, loyalty, coat, skin, beat, nudge, ..] =
        xxh3_64(bytemuck::bytes_of(&seat.to_array())).to_le_bytes();
    if empty < 20 {
        return;
    }
    // Most sit in the half that their team defends.
    let team = if (seat.x < 0.0) == (loyalty > 40) {
        Team::Home
    } else {
        Team::Away
    };
    let coat = match usize::from(coat % 8) {
        own @ 0..3 => COATS[own],
        _ => stage.strip(team).shirt,
    };
    let joy = match stage.scorers {
        Some(scorers) => f32::from(scorers == team),
        None => 0.08 + 0.5 * stage.excitement,
    };
    let bounce = (stage.seconds * (7.0 + f32::from(beat % 4)) + f32::from(beat))
        .sin()
        .max(0.0);
    let at = seat + vec3(f32::from(nudge) / 900.0, 0.0, 0.45 * joy * bounce);
    // The floodlights are on the pitch, so the back rows fade into the night.
    let lit = |colour: Color| colour.mix(&NIGHT, 0.25 + 0.06 * f32::from(row));
    let skin = lit(SKINS[usize::from(skin) % SKINS.len()]);
    brush.ball(at + Vec3::Z * 0.3, 0.38, lit(coat));
    brush.ball(at + Vec3::Z * 0.82, 0.23, skin);
    if joy > 0.35 && beat % 2 == 0 {
        for side in [-0.36, 0.36] {
            brush.ball(at + vec3(side, 0.0, 0.95 + 0.3 * bounce), 0.1, skin);
        }
    }
}
