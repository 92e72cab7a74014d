//! Painting in metres on a tilted pitch. A point is `x` along it, `y` across it and `z` up.

use bevy::prelude::*;
use bevy_vector_shapes::prelude::*;

use crate::replay::metres;
use crate::sim::{self, Pitch};

/// How much of a metre across the pitch, and of a metre upward, is left on the screen.
const TILT: Vec2 = Vec2::new(0.8, 0.85);
/// The share of the window's height that is left for the scoreboard and the hints.
const MARGINS: f32 = 0.17;

/// A point of the simulation, on the grass.
pub fn ground(point: sim::Vec2) -> Vec3 {
    Vec3::new(metres(point.x), metres(point.y), 0.0)
}

/// The pitch's size, and how it is fitted into the window.
#[derive(Resource, Clone, Copy, Default)]
pub struct Lens {
    /// From the centre spot to a corner.
    pub corner: Vec2,
    /// A goal's depth, half its width, and its height.
    pub goal: Vec3,
    pub pixels_per_metre: f32,
}

impl Lens {
    pub fn fitting(pitch: Pitch, window: Vec2) -> Self {
        let corner = Vec2::new(metres(pitch.half_length), metres(pitch.half_width));
        let goal = [pitch.goal_depth, pitch.goal_half_width, pitch.goal_height];
        let goal = Vec3::from(goal.map(metres));
        let needed = 2.0 * Vec2::new(corner.x + goal.x + 0.6, corner.y * TILT.x + 1.0);
        Self {
            corner,
            goal,
            pixels_per_metre: (window * Vec2::new(1.0, 1.0 - MARGINS) / needed).min_element(),
        }
    }

    /// Where `point` is, in pixels from the middle of the window.
    pub fn project(&self, point: Vec3) -> Vec2 {
        Vec2::new(point.x, point.yz().dot(TILT) - 0.8) * self.pixels_per_metre
    }
}

/// Paints shapes, each in front of the last.
pub struct Brush<'w, 's> {
    pub lens: Lens,
    painter: ShapePainter<'w, 's>,
    depth: f32,
}

impl<'w, 's> Brush<'w, 's> {
    pub fn new(painter: ShapePainter<'w, 's>, lens: Lens) -> Self {
        Self {
            lens,
            painter,
            depth: 0.0,
        }
    }

    /// Readies the painter at `at` for a filled shape, or an outline of `width`. It works in pixels,
    /// for its thin lines and triangles go wrong under a scale.
    fn begin(&mut self, at: Vec3, colour: Color, width: Option<f32>) -> &mut ShapePainter<'w, 's> {
        self.depth += 0.01;
        self.painter.transform =
            Transform::from_translation(self.lens.project(at).extend(self.depth));
        self.painter.color = colour;
        self.painter.hollow = width.is_some();
        self.painter.thickness = self.pixels(width.unwrap_or_default());
        self.painter.cap = Cap::Round;
        &mut self.painter
    }

    /// As [`Brush::begin`], for a shape that lies on the grass.
    fn begin_flat(
        &mut self,
        at: Vec3,
        colour: Color,
        width: Option<f32>,
    ) -> &mut ShapePainter<'w, 's> {
        let painter = self.begin(at, colour, width);
        painter.transform.scale.y = TILT.x;
        painter
    }

    fn pixels(&self, length: f32) -> f32 {
        length * self.lens.pixels_per_metre
    }

    /// A sphere.
    pub fn ball(&mut self, at: Vec3, radius: f32, colour: Color) {
        let radius = self.pixels(radius);
        self.begin(at, colour, None).circle(radius);
    }

    /// A rod, rounded off beyond both ends.
    pub fn rod(&mut self, from: Vec3, to: Vec3, width: f32, colour: Color) {
        let span = self.lens.project(to) - self.lens.project(from);
        if span.length() < 0.5 {
            return self.ball(from, width / 2.0, colour);
        }
        self.begin(from, colour, Some(width))
            .line(Vec3::ZERO, span.extend(0.0));
    }

    /// The part of the screen between two opposite corners.
    pub fn panel(&mut self, from: Vec3, to: Vec3, colour: Color) {
        let span = self.lens.project(to) - self.lens.project(from);
        self.begin(from.midpoint(to), colour, None).rect(span.abs());
    }

    /// A triangle that points down at `tip`.
    pub fn pointer(&mut self, tip: Vec3, size: f32, colour: Color) {
        let [left, right] = [-0.8, 0.8].map(|x| Vec2::new(x, 1.0) * self.pixels(size));
        self.begin(tip, colour, None)
            .triangle(Vec2::ZERO, right, left);
    }

    /// A disc on the grass.
    pub fn patch(&mut self, at: Vec3, radius: f32, colour: Color) {
        let radius = self.pixels(radius);
        self.begin_flat(at, colour, None).circle(radius);
    }

    /// A circle on the grass.
    pub fn ring(&mut self, at: Vec3, radius: f32, width: f32, colour: Color) {
        let radius = self.pixels(radius);
        self.begin_flat(at, colour, Some(width)).circle(radius);
    }

    /// Part of a circle on the grass, in turns clockwise from the far side.
    pub fn arc(&mut self, at: Vec3, radius: f32, turns: [f32; 2], width: f32, colour: Color) {
        let ([from, to], radius) = (
            turns.map(|t| t * std::f32::consts::TAU),
            self.pixels(radius),
        );
        let painter = self.begin_flat(at, colour, Some(width));
        painter.cap = Cap::None;
        painter.arc(radius, from, to);
    }
}
