//! A cage in a back street at dusk: a painted court, a fence, a brick wall, and a low sun.

use bevy::prelude::*;

use super::site::{BOARD_M, REACH, Site, every, lit, mottle};
use crate::view::palette::{INK, SHADOW, hex};

const COURT: Color = hex(0x55708c);
const AREAS: Color = hex(0xb5664a);
const PAVING: Color = hex(0x615a66);
const BRICK: Color = hex(0x74403c);
const SUN: Color = hex(0xffb070);
const DUSK: Color = hex(0x1d1730);
const IRON: Color = hex(0x23242c);
const LAMP: Color = hex(0xffd98a);
const FENCE_M: f32 = 3.4;
/// From the fence to the wall behind it, and from the near side to the kerb.
const PAVEMENT_M: f32 = 2.2;
const WALL_M: f32 = 22.0;

/// Returns the colour of the distance.
pub fn build(site: &mut Site) -> Color {
    let corner = site.corner;
    // The sun is going down to the left.
    let evening = move |colour: Color, at: Vec2| {
        let warmth = (0.5 - 0.5 * at.x / corner.x).clamp(0.0, 1.0);
        let beyond = ((at.abs() - corner).max_element() / 30.0).clamp(0.0, 1.0);
        let sunlit = colour.mix(&SUN, 0.04 + 0.16 * warmth);
        lit(sunlit, 0.82 + 0.2 * warmth + 0.07 * mottle(at, 3.5)).mix(&DUSK, beyond)
    };
    site.surroundings(PAVEMENT_M + 0.1, 0.3, |at| evening(lit(PAVING, 0.6), at));
    site.field([-corner, corner], (1.8, 0.3), |at| evening(COURT, at));
    for circle in site.circles() {
        let rim = Vec::from_iter(Site::rim(circle));
        for pair in rim.windows(2) {
            let middle = circle.0.extend(0.0);
            let corners = [middle, pair[0], pair[1], middle];
            (site.ground).face(corners.map(|at| (at, evening(AREAS, at.xy()))), 0.3);
        }
    }
    street(site);
    wall(site);
    site.markings(hex(0xf1e6d0));
    wear(site);
    for _ in 0..corner.x as u8 {
        let x = site.between(-corner.x, corner.x);
        site.onlooker(vec3(x, corner.y + 1.0, 0.0), DUSK.with_alpha(0.35));
    }
    for y in every(2.9, -corner.y, corner.y) {
        for side in [-1.0, 1.0] {
            let x = side * (corner.x + site.between(3.6, 5.2));
            let y = -y + site.between(-0.9, 0.9);
            site.onlooker(vec3(x, y, 0.0), DUSK.with_alpha(0.35));
        }
    }
    fence(site);
    site.end_boards(hex(0x8a6544), IRON);
    DUSK
}

fn street(site: &mut Site) {
    let (end, kerb) = (site.corner.x + REACH.x, -site.corner.y - PAVEMENT_M);
    let road = [vec2(-end, -site.corner.y - REACH.y), vec2(end, kerb)];
    site.field(road, (14.0, 0.35), |at| {
        hex(0x33313f).mix(&DUSK, ((kerb - at.y) / 25.0).min(1.0))
    });
    let along = |y: f32| [-end, end].map(|x| vec3(x, y, 0.0));
    for x in every(2.0, -site.corner.x - 8.0, site.corner.x + 8.0) {
        let joint = [-site.corner.y, kerb].map(|y| vec3(x, y, 0.0));
        site.brush.path(joint, 0.04, SHADOW);
    }
    site.brush.path(along(kerb), 0.26, hex(0x8d8590));
    for y in [kerb - 0.6, kerb - 0.95] {
        site.brush.path(along(y), 0.1, hex(0xa8862e));
    }
    for x in every(6.0, -end, end) {
        let dash = [x, x + 2.6].map(|x| vec3(x, kerb - 6.0, 0.0));
        site.brush.path(dash, 0.16, hex(0x8d8590));
    }
}

fn wall(site: &mut Site) {
    let (end, y) = (site.corner.x + REACH.x, site.corner.y + PAVEMENT_M);
    let at = |x: f32, z: f32| vec3(x, y, z);
    let rectangle = |x: f32, z: f32, size: Vec2| {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| at(x + it.x * size.x, z + it.y * size.y))
    };
    let brick = |at: Vec3| {
        let sunlit = BRICK.mix(&SUN, (0.1 - 0.003 * at.x).max(0.0));
        sunlit.mix(&DUSK, 0.25 + 0.75 * at.z / WALL_M)
    };
    let whole = rectangle(-end, 0.0, vec2(2.0 * end, WALL_M));
    site.ground.face(whole.map(|it| (it, brick(it))), 0.3);
    let reach = site.corner.x + 12.0;
    for _ in 0..420 {
        let row = site.random.u8(..24);
        let x = site.between(-reach, reach).round() + 0.5 * f32::from(row % 2);
        let corners = rectangle(x, 0.42 * f32::from(row), vec2(0.92, 0.35));
        let light = site.pick(&[0.65, 0.8, 1.25, 1.45]);
        site.slab(corners, lit(brick(corners[0]), light), 0.2);
    }
    for x in every(4.5, -reach, reach) {
        for z in [4.6, 9.0, 13.4] {
            let glass = site.pick(&[LAMP, hex(0xe89a58), hex(0x2b2c4a), hex(0x2b2c4a)]);
            site.slab(rectangle(x - 0.12, z - 0.12, vec2(2.04, 2.44)), IRON, 0.0);
            for pane in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                let corners = rectangle(x + 0.95 * pane.x, z + 1.15 * pane.y, vec2(0.85, 1.05));
                site.slab(corners, glass.mix(&DUSK, z / WALL_M), 0.0);
            }
        }
    }
    let tags = [
        ("DRAGBACK", 0x2f9c95),
        ("MEGS!", 0xc2478a),
        ("TOP BINS", 0x7a5ad0),
        ("PLAY ON", 0xc98a2b),
    ];
    for (share, (words, colour)) in [-0.72, -0.3, 0.33, 0.75].into_iter().zip(tags) {
        let (middle, half) = (at(share * site.corner.x, 2.9), 0.42 * words.len() as f32);
        let blobs = Vec::from_iter(every(0.7, -half, half).map(|x| {
            (
                middle + vec3(x, 0.0, site.between(-0.2, 0.2)),
                site.between(0.7, 0.95),
            )
        }));
        for (rim, colour) in [(0.1, INK), (0.0, hex(colour).mix(&DUSK, 0.3))] {
            blobs
                .iter()
                .for_each(|&(at, radius)| site.brush.ball(at, radius + rim, colour));
        }
        site.sign(words, middle - Vec3::Z * 0.1, 1.1, hex(0xe6d8c8));
    }
}

/// Cracks, and the long shadows of the fence's posts.
fn wear(site: &mut Site) {
    let corner = site.corner;
    for _ in 0..14 {
        let mut at = vec2(site.between(-0.85, 0.85), site.between(-0.85, 0.85)) * corner;
        let way = Vec2::from_angle(site.between(0.0, 6.3));
        let crack = Vec::from_iter((0..6).map(|_| {
            at += Vec2::from_angle(site.between(-0.9, 0.9)).rotate(way) * 0.4;
            at.extend(0.0)
        }));
        site.brush.path(crack, 0.035, INK.with_alpha(0.4));
    }
    for x in every(corner.x / 6.0, -corner.x, corner.x - 7.0) {
        let foot = vec3(x, -corner.y, 0.0);
        (site.brush).smudge(
            foot,
            foot + vec3(6.0, 1.2, 0.0),
            0.16,
            SHADOW.with_alpha(0.25),
        );
    }
}

fn fence(site: &mut Site) {
    let corner = site.corner;
    let at = |x: f32, z: f32| vec3(x, corner.y, z);
    let rise = FENCE_M - BOARD_M;
    for x in every(0.7, -corner.x - rise, corner.x) {
        // Each wire is cut short where it would run past the end of the fence.
        let ends = [x, x + rise].map(|it| it.clamp(-corner.x, corner.x));
        for side in [-1.0, 1.0] {
            let wire = ends.map(|it| at(side * it, BOARD_M + it - x));
            site.brush.path(wire, 0.03, hex(0xc4bcc6).with_alpha(0.3));
        }
    }
    for (number, x) in every(corner.x / 6.0, -corner.x, corner.x - 1.0).enumerate() {
        let [from, to] = [x, x + corner.x / 6.0].map(|x| at(x, 0.0));
        for plank in every(BOARD_M / 3.0, 0.0, BOARD_M * 0.7).map(|z| Vec3::Z * z) {
            let wood = lit(hex(0x8a6544), site.between(0.65, 1.05));
            site.brush
                .wall(from + plank, to + plank, BOARD_M / 3.0, wood);
            site.brush.rod(from + plank, to + plank, 0.05, IRON);
        }
        if matches!(number, 3 | 6 | 9) {
            site.brush
                .glow(at(x, FENCE_M + 0.3), 2.6, LAMP.with_alpha(0.22));
            site.brush
                .plate(at(x, FENCE_M + 0.3), vec2(0.9, 0.36), LAMP);
        }
    }
    for x in every(corner.x / 6.0, -corner.x, corner.x) {
        site.brush.rod(at(x, 0.0), at(x, FENCE_M), 0.16, IRON);
    }
    for z in [BOARD_M, FENCE_M] {
        site.brush
            .rod(at(-corner.x, z), at(corner.x, z), 0.13, IRON);
    }
}
