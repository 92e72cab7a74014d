//! A beach at noon: raked sand inside a blown-up wall, parasols, palms and the sea.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::site::{REACH, Site, every, lit, mottle};
use crate::view::palette::{INK, SHADOW, hex};

/// The pitch is damp, and so dark enough for the light kits to stand out.
const PITCH: Color = hex(0xcda56a);
const SAND: Color = hex(0xecd09a);
const SHALLOWS: Color = hex(0x52cfc6);
const DEEP: Color = hex(0x1478b4);
const FOAM: Color = hex(0xfff6e2);
const CANVAS: [Color; 3] = [hex(0xe8564a), hex(0x1fa3a0), hex(0xf2953a)];
/// From the far line to the water.
const SHORE_M: f32 = 4.6;

/// Returns the colour of the distance.
pub fn build(site: &mut Site) -> Color {
    let corner = site.corner;
    site.surroundings(SHORE_M + 1.5, 0.2, |at| {
        lit(SAND, 0.95 + 0.07 * mottle(at, 9.0))
    });
    site.field([-corner, corner], (1.5, 0.26), |at| {
        let glare = 0.2 * (-1.2 * (at / corner).length_squared()).exp();
        lit(
            PITCH,
            0.88 + glare + 0.06 * mottle(at * vec2(0.6, 1.0), 2.6),
        )
    });
    sea(site);
    for _ in 0..110 {
        let at = (vec2(site.between(-0.92, 0.92), site.between(-0.95, 0.95)) * corner).extend(0.0);
        let along = vec3(site.between(0.3, 0.8), site.between(-0.08, 0.08), 0.0);
        for (lift, light) in [(0.0, 0.78), (0.12, 1.22)] {
            let at = at + Vec3::Y * lift;
            site.brush.rod(
                at - along,
                at + along,
                0.07,
                lit(PITCH, light).with_alpha(0.6),
            );
        }
    }
    site.markings(hex(0x1b5fb8));

    for x in every(7.3, -corner.x - 5.0, corner.x + 6.0) {
        let at = vec3(x + site.between(-1.2, 1.2), corner.y + 2.4, 0.0);
        picnic(site, at);
    }
    let [left, right] = [-corner.x, corner.x].map(|x| vec3(x, corner.y + 0.3, 0.0));
    float(site, left, right);
    for [from, to] in site.end_walls() {
        let out = Vec3::X * 0.45 * from.x.signum();
        float(site, from + out, to + out);
    }
    for side in [-1.0, 1.0] {
        for (number, y) in every(corner.y / 2.0, -corner.y, corner.y).enumerate() {
            let at = vec3(side * (corner.x + site.between(5.0, 6.0)), -y, 0.0);
            match number % 2 {
                0 => palm(site, at),
                _ => picnic(site, at),
            }
        }
    }
    for x in every(5.5, -corner.x, corner.x) {
        let y = -corner.y - site.between(1.6, 2.4);
        towel(site, vec3(x, y, 0.0));
        let at = vec3(
            x + site.between(-2.0, 2.0),
            y - site.between(6.0, 14.0),
            0.0,
        );
        picnic(site, at);
    }
    DEEP
}

fn sea(site: &mut Site) {
    let (end, shore) = (site.corner.x + REACH.x, site.corner.y + SHORE_M);
    let edge = |x: f32, out: f32| vec3(x, shore + out + 0.45 * mottle(vec2(x, out), 5.0), 0.0);
    let bands = [
        (-1.3, SAND),
        (-0.1, lit(PITCH, 0.9)),
        (0.0, SHALLOWS.mix(&FOAM, 0.45)),
        (2.2, SHALLOWS),
        (11.0, DEEP),
    ];
    for x in every(1.5, -end, end) {
        for band in bands.windows(2) {
            let corners = [
                (x, band[0]),
                (x + 1.5, band[0]),
                (x + 1.5, band[1]),
                (x, band[1]),
            ];
            (site.ground).face(
                corners.map(|(x, (out, colour))| (edge(x, out), colour)),
                0.0,
            );
        }
        site.brush.rod(edge(x, 0.0), edge(x + 1.5, 0.0), 0.24, FOAM);
        let (out, length) = (site.between(0.8, 14.0), site.between(0.6, 2.2));
        (site.brush).rod(
            edge(x, out),
            edge(x + length, out),
            0.1,
            FOAM.with_alpha(0.55),
        );
    }
}

/// A striped, blown-up wall.
fn float(site: &mut Site, from: Vec3, to: Vec3) {
    let (count, up) = ((from.distance(to) / 2.4).round(), Vec3::Z * 0.45);
    site.brush.rod(from + up, to + up, 1.0, INK.with_alpha(0.6));
    for number in every(1.0, 0.0, count - 1.0) {
        let [from, to] = [number, number + 1.0].map(|it| from.lerp(to, it / count) + up);
        let colour = [CANVAS[0], FOAM][number as usize % 2];
        site.brush.limb(from, to, [0.9; 2], colour);
    }
}

fn towel(site: &mut Site, at: Vec3) {
    let (colour, turn) = (site.pick(&CANVAS), site.between(-0.35, 0.35));
    let place = |x, y| at + Vec2::from_angle(turn).rotate(vec2(x, y)).extend(0.0);
    let outline = [(-1.0, -0.6), (1.0, -0.6), (1.0, 0.6), (-1.0, 0.6)].map(|(x, y)| place(x, y));
    site.brush.face(outline, colour);
    site.brush
        .path(outline.into_iter().chain([outline[0]]), 0.07, colour);
    for x in [-0.7, -0.45, 0.45, 0.7] {
        site.brush.rod(place(x, -0.55), place(x, 0.55), 0.1, FOAM);
    }
}

/// A parasol, with people beside it.
fn picnic(site: &mut Site, at: Vec3) {
    site.brush
        .patch(at + vec3(0.6, 0.3, 0.0), 1.4, SHADOW.with_alpha(0.25));
    towel(site, at + vec3(0.3, -0.4, 0.0));
    for x in [-2.1, -1.3, 1.9] {
        let y = site.between(-0.9, 0.0);
        if site.random.f32() < 0.75 {
            site.onlooker(at + vec3(x, y, 0.0), SAND.with_alpha(0.15));
        }
    }
    let (colour, top) = (site.pick(&CANVAS), at + Vec3::Z * 2.6);
    site.brush.rod(at, top, 0.09, hex(0x7a5a3c));
    let rib = |rib: f32| top + (Vec2::from_angle(rib * TAU / 10.0) * vec2(1.5, 0.9)).extend(-0.65);
    for number in every(1.0, 0.0, 9.0) {
        let [from, to] = [rib(number), rib(number + 1.0)];
        let colour = lit(
            [colour, FOAM][number as usize % 2],
            0.9 - 0.12 * (from.x - top.x),
        );
        site.brush.face([top, from, to, top], colour);
        site.brush.path([top, from, to, top], 0.05, colour);
    }
}

fn palm(site: &mut Site, at: Vec3) {
    let lean = 0.9 * at.x.signum();
    let trunk = |share: f32| at + vec3(lean * share * share, 0.0, 4.4 * share);
    (site.brush).smudge(at, at + vec3(2.2, 0.9, 0.0), 1.3, SHADOW.with_alpha(0.25));
    for share in every(0.125, 0.0, 0.875) {
        let widths = [0.4, 0.5].map(|it| it - 0.15 * share);
        site.brush
            .limb(trunk(share), trunk(share + 0.125), widths, hex(0x9a6f45));
    }
    for number in every(1.0, 0.0, 6.0) {
        let way = Vec2::from_angle(number * 0.62 - 0.3);
        let frond =
            |share: f32| trunk(1.0) + vec3(way.x, 0.0, way.y * 0.8 - 0.55 * share) * share * 2.3;
        let green = lit(hex(0x2f9e52), site.between(0.7, 1.2));
        site.brush
            .limb(frond(0.0), frond(0.55), [0.16, 0.56], green);
        site.brush
            .limb(frond(0.55), frond(1.0), [0.56, 0.06], green);
    }
}
