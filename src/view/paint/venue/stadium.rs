//! A small stadium at night: mown grass in pools of light, a running track, and full stands.

use bevy::prelude::*;

use super::site::{BOARD_M, REACH, Site, every, lit, mottle};
use crate::view::palette::{CHALK, INK, NIGHT, hex};

const GRASS: [Color; 2] = [hex(0x2f8f44), hex(0x3aa04c)];
const WORN: Color = hex(0x8a8a4a);
const STRIPES: f32 = 14.0;
const STEEL: Color = hex(0xb9c7d6);
const TERRACE: Color = hex(0x26304a);
/// From one row of seats to the next: how far back, and how far up.
const STEP: Vec2 = vec2(1.1, 0.5);
const SEAT_M: f32 = 0.92;
/// From the lines to the first row: behind a goal, and along the far side.
const GAP: Vec2 = vec2(4.2, 1.5);
/// From the near line to the track, and to the row behind it.
const TRACK: [f32; 2] = [1.3, 5.7];
const SIGNS: [&str; 4] = ["DRAGBACK", "TOP BINS", "NUTMEG TEA", "FIVE A SIDE"];

/// Returns the colour of the distance.
pub fn build(site: &mut Site) -> Color {
    let corner = site.corner;
    site.surroundings(GAP.y + 0.5, 0.5, |at| {
        let beyond = (at.abs() - corner).max_element();
        lit(GRASS[0], 0.42).mix(&NIGHT, (beyond / 9.0).clamp(0.0, 1.0))
    });
    grass(site);
    track(site);
    stands(site);
    site.markings(CHALK);
    hoardings(site);
    site.end_boards(hex(0x27407c), STEEL);
    NIGHT
}

fn grass(site: &mut Site) {
    let corner = site.corner;
    let floodlight = |at: Vec2| {
        let pool = |middle: Vec2| (-2.6 * (at.abs() / corner - middle).length_squared()).exp();
        0.5 + 0.62 * pool(vec2(0.5, 0.1)) + 0.25 * pool(Vec2::ZERO)
    };
    let wear = |at: Vec2| {
        let from_keeper = (at.abs() - vec2(corner.x - 1.5, 0.0)) / vec2(2.2, 2.8);
        0.5 * (-from_keeper.length_squared()).exp() + 0.2 * (-at.length_squared() / 5.0).exp()
    };
    let edge = |stripe: f32| corner.x * (2.0 * stripe / STRIPES - 1.0);
    for stripe in every(1.0, 0.0, STRIPES - 1.0) {
        let (near, far) = (
            vec2(edge(stripe), -corner.y),
            vec2(edge(stripe + 1.0), corner.y),
        );
        site.field([near, far], (1.8, 0.42), |at| {
            let grass = GRASS[stripe as usize % 2].mix(&WORN, wear(at));
            lit(grass, floodlight(at) + 0.05 * mottle(at, 4.0))
        });
    }
}

fn track(site: &mut Site) {
    let (end, [inner, outer]) = (site.corner.x + GAP.x, TRACK.map(|it| -site.corner.y - it));
    site.field([vec2(-end, outer), vec2(end, inner)], (5.0, 0.25), |at| {
        lit(
            hex(0xa2493c),
            0.75 - 0.09 * (inner - at.y) - 0.25 * (at.x / end).powi(2),
        )
    });
    for y in every(1.1, outer, inner) {
        let [from, to] = [-end, end].map(|x| vec3(x, y, 0.0));
        site.brush.rod(from, to, 0.06, CHALK.with_alpha(0.3));
    }
}

fn stands(site: &mut Site) {
    let (corner, near) = (site.corner, -site.corner.y - TRACK[1]);
    let row = |row: f32| (corner + GAP + STEP.x * row).extend(0.5 + STEP.y * row);
    // The floodlights are on the pitch, so the back rows fade into the night.
    let gloom = |row: f32| NIGHT.with_alpha(0.42 + 0.085 * row);
    let rows = || every(1.0, 0.0, 5.0).map(|it| 5.0 - it);
    for number in rows() {
        let (inner, colour) = (row(number), TERRACE.mix(&NIGHT, number / 7.0));
        let (outer, drop) = (inner + vec3(STEP.x, STEP.x, 0.0), Vec3::NEG_Z * STEP.y);
        for side in [-1.0, 1.0] {
            let [inner, outer] = [inner, outer].map(|it| it * vec3(side, 1.0, 1.0));
            let front = inner.with_y(near);
            site.slab([inner, outer, outer.with_y(near), front], colour, 0.1);
            site.slab(
                [inner, front, front + drop, inner + drop],
                lit(colour, 0.5),
                0.1,
            );
        }
        let [left, back_left] = [inner, outer].map(|it| it.with_x(-it.x));
        site.slab([left, inner, outer, back_left], colour, 0.1);
        site.slab(
            [left, inner, inner + drop, left + drop],
            lit(colour, 0.5),
            0.1,
        );
    }
    // Every ninth seat is an aisle.
    let seats = |from: f32, to: f32| {
        let places = every(SEAT_M, from, to).enumerate();
        places.filter(|it| it.0 % 9 != 4).map(|it| it.1)
    };
    let seat = |site: &mut Site, at: Vec3, row: f32| {
        if site.random.f32() < 0.93 - 0.05 * row {
            let nudge = Vec3::X * site.between(-0.1, 0.1);
            site.fan(at + nudge, gloom(row));
        }
    };
    let end = corner.x + GAP.x;
    for number in rows() {
        let at = row(number) + vec3(0.5, 0.4, 0.2);
        seats(-end, end).for_each(|x| seat(site, at.with_x(x), number));
        for y in seats(-at.y / 1.4, -near / 1.4).filter(|_| number < 3.0) {
            for side in [-1.0, 1.0] {
                seat(site, vec3(side * at.x, -1.4 * y, at.z), number);
            }
        }
    }
    // The near stand steps down toward the track, so only an upright phone sees much of it.
    let outer = corner + REACH;
    site.field([-outer, vec2(outer.x, near)], (100.0, 0.0), |_| NIGHT);
    for number in every(1.0, 0.0, 7.0) {
        let (y, colour) = (near - 0.3 - 1.5 * number, TERRACE.mix(&NIGHT, number / 9.0));
        site.field([vec2(-end, y - 1.3), vec2(end, y)], (100.0, 0.1), |_| {
            colour
        });
        for x in seats(-corner.x * 0.8, corner.x * 0.8) {
            seat(site, vec3(1.25 * x, y - 1.2, 0.0), 0.8 * number);
        }
    }
}

fn hoardings(site: &mut Site) {
    let (corner, top) = (site.corner, Vec3::Z * BOARD_M);
    let count = (corner.x / 3.4).round();
    let post = |number: f32| vec3(corner.x * (2.0 * number / count - 1.0), corner.y, 0.0);
    for (number, &words) in every(1.0, 0.0, count - 1.0).zip(SIGNS.iter().cycle()) {
        let [from, to] = [post(number), post(number + 1.0)];
        let (board, ink) = match number as u8 % 2 {
            0 => (hex(0x1f3a80), hex(0x8fb0ee)),
            _ => (hex(0x155a66), hex(0x7cc9c9)),
        };
        let corners = [from, to, to + top, from + top];
        site.brush.fade(corners, [board.mix(&INK, 0.45), board]);
        site.brush.rod(from, from + top, 0.07, INK);
        site.sign(words, from.midpoint(to) + top * 0.42, 0.72, ink);
    }
    site.brush.rod(post(0.0), post(count), 0.09, INK);
    site.brush
        .limb(post(0.0) + top, post(count) + top, [0.17; 2], STEEL);
}
