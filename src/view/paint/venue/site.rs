//! A ground while it is being built, and the parts that every ground has.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::roster::Kit;
use crate::view::paint::brush::Brush;
use crate::view::palette::{self, INK, SHADOW, Strip};
use crate::view::render::canvas::Canvas;
use crate::view::scene::camera::Projection;

/// How far beyond the pitch a ground goes on, at its ends and in front.
pub const REACH: Vec2 = Vec2::splat(42.0);
pub const BOARD_M: f32 = 1.1;
const LINE_M: f32 = 0.14;

/// Words that are part of the scenery.
pub struct Sign {
    pub words: &'static str,
    pub at: Vec3,
    pub height: f32,
    pub colour: Color,
}

pub struct Site {
    /// From the centre spot to a corner.
    pub corner: Vec2,
    /// A goal's depth, half its width, and its height.
    pub goal: Vec3,
    pub strips: [Strip; 2],
    /// Solid faces, which go under all that the brush paints.
    pub ground: Canvas,
    pub brush: Brush,
    pub signs: Vec<Sign>,
    pub random: fastrand::Rng,
}

/// Smooth blotches about `size` across, from -1 to 1.
pub fn mottle(at: Vec2, size: f32) -> f32 {
    let Vec2 { x, y } = at * PI / size;
    ((x + 1.7 * (0.6 * y).sin()).sin() * (0.8 * y + 1.3 * (0.47 * x).cos()).sin()
        + 0.5 * (1.9 * x - 1.4 * y).sin())
        / 1.5
}

/// `colour`, under this much light.
pub fn lit(colour: Color, light: f32) -> Color {
    LinearRgba::from_vec3(colour.to_linear().to_vec3() * light).into()
}

/// `from`, and each `step` after it up to `to`.
pub fn every(step: f32, from: f32, to: f32) -> impl Iterator<Item = f32> + Clone {
    (0..=((to - from) / step + 0.001) as u16).map(move |it| from + step * f32::from(it))
}

impl Site {
    pub fn new(projection: Projection, kits: [Kit; 2]) -> Self {
        Self {
            corner: projection.corner,
            goal: projection.goal,
            strips: kits.map(palette::strip),
            ground: default(),
            brush: Brush::new(projection),
            signs: Vec::new(),
            random: fastrand::Rng::with_seed(7),
        }
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, self.random.f32())
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// A solid face of one colour.
    pub fn slab(&mut self, corners: [Vec3; 4], colour: Color, grain: f32) {
        self.ground.face(corners.map(|at| (at, colour)), grain);
    }

    /// The ground between two corners, whose colour is worked out about every `step` metres.
    pub fn field(
        &mut self,
        [from, to]: [Vec2; 2],
        (step, grain): (f32, f32),
        colour: impl Fn(Vec2) -> Color,
    ) {
        let cells = ((to - from).abs() / step).ceil().max(Vec2::ONE);
        for row in every(1.0, 0.0, cells.y - 1.0) {
            for column in every(1.0, 0.0, cells.x - 1.0) {
                let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| {
                    let at = from + (to - from) * (vec2(column, row) + corner) / cells;
                    (at.extend(0.0), colour(at))
                });
                self.ground.face(corners, grain);
            }
        }
    }

    /// The ground round the pitch, out to `far` metres behind it.
    pub fn surroundings(&mut self, far: f32, grain: f32, colour: impl Fn(Vec2) -> Color) {
        // They reach under the pitch a little, so that no crack shows between them.
        let (inner, outer) = (self.corner - 0.05, self.corner + REACH);
        let back = self.corner.y + far;
        let mut part = |from, to| self.field([from, to], (6.0, grain), &colour);
        part(vec2(-outer.x, inner.y), vec2(outer.x, back));
        part(-outer, vec2(outer.x, -inner.y));
        for side in [-1.0, 1.0] {
            let near = vec2(side * inner.x, -inner.y - 0.05);
            part(near, vec2(side * outer.x, inner.y + 0.05));
        }
    }

    /// The centre circle and the two keepers' areas: each one's middle, radius, first angle and sweep.
    pub fn circles(&self) -> [(Vec2, f32, [f32; 2]); 3] {
        let area = |side: f32| {
            let middle = Vec2::X * side * self.corner.x;
            (middle, 2.0 * self.goal.y, [side * PI / 2.0, PI])
        };
        let centre = (Vec2::ZERO, self.corner.y * 0.27, [0.0, TAU]);
        [centre, area(-1.0), area(1.0)]
    }

    /// The points round one of [`Self::circles`].
    pub fn rim(
        (middle, radius, [from, sweep]): (Vec2, f32, [f32; 2]),
    ) -> impl Iterator<Item = Vec3> {
        let angles = every(TAU / 56.0, from, from + sweep);
        angles.map(move |angle| (middle + Vec2::from_angle(angle) * radius).extend(0.0))
    }

    /// The lines, and a floor in each goal in the colour of the side that defends it.
    pub fn markings(&mut self, colour: Color) {
        let (corner, goal) = (self.corner, self.goal);
        for (side, strip) in [-1.0, 1.0].into_iter().zip(self.strips) {
            let [line, back] = [corner.x, corner.x + goal.x].map(|x| side * x);
            let floor = [(line, -1.0), (line, 1.0), (back, 1.0), (back, -1.0)];
            let floor = floor.map(|(x, end)| vec3(x, end * goal.y, 0.0));
            self.brush
                .fade(floor, [strip.shirt, strip.shirt.mix(&INK, 0.5)]);
            let spot = line - side * (2.0 * goal.y + 1.6);
            self.brush.patch(Vec3::X * spot, 0.18, colour);
        }
        for x in [-corner.x, 0.0, corner.x] {
            let [near, far] = [-corner.y, corner.y].map(|y| vec3(x, y, 0.0));
            self.brush.rod(near, far, LINE_M, colour);
        }
        let [left, right] = [-corner.x, corner.x].map(|x| vec3(x, -corner.y, 0.0));
        self.brush.rod(left, right, LINE_M, colour);
        for circle in self.circles() {
            self.brush.path(Self::rim(circle), LINE_M, colour);
        }
        self.brush.patch(Vec3::ZERO, 0.24, colour);

        let [left, right] = [-corner.x, corner.x].map(|x| vec3(x, corner.y, 0.0));
        let shadow = [left, right, right - Vec3::Y * 1.1, left - Vec3::Y * 1.1];
        self.brush.fade(shadow, [SHADOW, SHADOW.with_alpha(0.0)]);
    }

    /// The four stretches of wall from a corner to a post, each from its far end.
    pub fn end_walls(&self) -> [[Vec3; 2]; 4] {
        let (Vec2 { x, y }, post) = (self.corner, self.goal.y);
        [(-x, y, post), (x, y, post), (-x, -post, -y), (x, -post, -y)]
            .map(|(x, far, near)| [far, near].map(|y| vec3(x, y, 0.0)))
    }

    /// The boards at each end. They lean back a little, because upright they would be seen edge on.
    pub fn end_boards(&mut self, colour: Color, rail: Color) {
        for [from, to] in self.end_walls() {
            let top = vec3(0.4 * from.x.signum(), 0.0, BOARD_M);
            let corners = [from, to, to + top, from + top];
            self.brush.fade(corners, [colour.mix(&INK, 0.35), colour]);
            self.brush.path([from + top, from, to, to + top], 0.08, INK);
            self.brush.limb(from + top, to + top, [0.17; 2], rail);
        }
    }

    pub fn sign(&mut self, words: &'static str, at: Vec3, height: f32, colour: Color) {
        self.signs.push(Sign {
            words,
            at,
            height,
            colour,
        });
    }
}
