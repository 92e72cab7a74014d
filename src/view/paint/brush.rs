//! Painting shapes in the pitch's own metres, each in front of the last.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::labels::{Label, Lettering};
use crate::replay::metres;
use crate::sim;
use crate::view::render::Layer;
use crate::view::render::canvas::{Canvas, Jump, Shape};
use crate::view::scene::camera::{Projection, TILT};
use crate::view::typeface::LEAST_TEXT;

/// How much darker a rounded thing is on the side away from the light.
const SHADE: f32 = 0.4;

/// A point of the simulation, on the grass.
pub fn ground(point: sim::Vec2) -> Vec3 {
    Vec3::new(metres(point.x), metres(point.y), 0.0)
}

#[derive(Default)]
pub struct Brush {
    pub projection: Projection,
    /// While this is set, shapes are faint and take its colour.
    pub tint: Option<Color>,
    /// How far shapes are bleached toward white, from 0 to 1.
    pub flash: f32,
    /// How shapes move with the crowd.
    pub jump: Jump,
    pub canvas: Canvas,
    pub labels: Vec<Label>,
}

fn line(from: Vec3, to: Vec3, width: f32) -> Shape {
    Shape {
        ends: [from, to],
        radii: [width / 2.0; 2],
        ..default()
    }
}

fn disc(at: Vec3, radius: f32) -> Shape {
    Shape {
        flattening: 1.0 - TILT.x,
        ..line(at, at, 2.0 * radius)
    }
}

impl Brush {
    pub fn new(projection: Projection) -> Self {
        Self {
            projection,
            ..default()
        }
    }

    fn tinted(&self, colour: Color) -> Color {
        match self.tint {
            Some(tint) => colour.mix(&tint, 0.7).with_alpha(0.28 * colour.alpha()),
            None if self.flash > 0.0 => colour.mix(&Color::WHITE, self.flash),
            None => colour,
        }
    }

    fn shape(&mut self, shape: Shape, colour: Color) {
        self.canvas.shape(shape, self.tinted(colour), self.jump);
    }

    /// A sphere of one colour.
    pub fn ball(&mut self, at: Vec3, radius: f32, colour: Color) {
        self.rod(at, at, 2.0 * radius, colour);
    }

    /// A sphere with a side in shade.
    pub fn orb(&mut self, at: Vec3, radius: f32, colour: Color) {
        self.limb(at, at, [2.0 * radius; 2], colour);
    }

    /// The outline of a sphere.
    pub fn halo(&mut self, at: Vec3, radius: f32, outline: f32, colour: Color) {
        let sphere = line(at, at, 2.0 * radius);
        self.shape(Shape { outline, ..sphere }, colour);
    }

    /// A light in the air, which fades toward its edge.
    pub fn glow(&mut self, at: Vec3, radius: f32, colour: Color) {
        let (blur, sphere) = (radius, line(at, at, radius));
        self.shape(Shape { blur, ..sphere }, colour);
    }

    /// A thick line with rounded ends.
    pub fn rod(&mut self, from: Vec3, to: Vec3, width: f32, colour: Color) {
        self.shape(line(from, to, width), colour);
    }

    /// A rod that tapers from one width to another, with a side in shade.
    pub fn limb(&mut self, from: Vec3, to: Vec3, widths: [f32; 2], colour: Color) {
        let shape = Shape {
            ends: [from, to],
            radii: widths.map(|width| width / 2.0),
            shade: SHADE,
            ..default()
        };
        self.shape(shape, colour);
    }

    /// Rods from each point to the next.
    pub fn path(&mut self, points: impl IntoIterator<Item = Vec3>, width: f32, colour: Color) {
        points.into_iter().reduce(|from, to| {
            self.rod(from, to, width, colour);
            to
        });
    }

    /// A flat face with these corners in turn. Its edges are hard, so that faces join with no seam.
    pub fn face(&mut self, corners: [Vec3; 4], colour: Color) {
        self.fade(corners, [colour; 2]);
    }

    /// A face whose colour blends from its first two corners to its last two.
    pub fn fade(&mut self, [a, b, c, d]: [Vec3; 4], colours: [Color; 2]) {
        let [first, last] = colours.map(|it| self.tinted(it));
        (self.canvas).face([(a, first), (b, first), (c, last), (d, last)], 0.0);
    }

    /// The level rectangle between two opposite corners, at the height of the first.
    pub fn floor(&mut self, from: Vec3, to: Vec2, colour: Color) {
        let to = to.extend(from.z);
        self.face([from, from.with_x(to.x), to, from.with_y(to.y)], colour);
    }

    /// An upright face that stands between two points.
    pub fn wall(&mut self, from: Vec3, to: Vec3, height: f32, colour: Color) {
        let up = Vec3::Z * height;
        self.face([from, to, to + up, from + up], colour);
    }

    /// A rounded plate that faces the viewer.
    pub fn plate(&mut self, at: Vec3, size: Vec2, colour: Color) {
        self.panel(at, size, size.min_element() * 0.4, colour);
    }

    /// A plate whose corners have this `radius`.
    pub fn panel(&mut self, at: Vec3, size: Vec2, radius: f32, colour: Color) {
        let Vec2 { x, y: girth } = size / 2.0 - radius;
        let middle = line(at - Vec3::X * x, at + Vec3::X * x, 2.0 * radius);
        self.shape(Shape { girth, ..middle }, colour);
    }

    /// An arrowhead on the screen, with its tip at the pixel `tip`.
    pub fn arrow(&mut self, tip: Vec2, pointing: Vec2, pixels: f32, colour: Color) {
        let corner = |side: f32| tip + (pointing.perp() * side - pointing) * pixels;
        let [a, b, c] = [tip, corner(0.75), corner(-0.75)].map(|it| self.projection.at_pixel(it));
        self.face([a, b, c, c], colour);
        // A face's own edges would be jagged.
        let width = 1.5 / self.projection.pixels_per_metre();
        self.path([a, b, c, a], width, colour);
    }

    /// A small disc on the grass.
    pub fn patch(&mut self, at: Vec3, radius: f32, colour: Color) {
        self.shape(disc(at, radius), colour);
    }

    /// A soft streak on the grass, such as a shadow.
    pub fn smudge(&mut self, from: Vec3, to: Vec3, width: f32, colour: Color) {
        let shape = Shape {
            ends: [from, to],
            blur: 0.55 * width,
            ..disc(from, width / 2.0)
        };
        self.shape(shape, colour);
    }

    /// A small circle on the grass.
    pub fn ring(&mut self, at: Vec3, radius: f32, outline: f32, colour: Color) {
        let disc = disc(at, radius);
        self.shape(Shape { outline, ..disc }, colour);
    }

    /// Part of a small circle on the grass, in turns clockwise from the far side.
    pub fn arc(&mut self, at: Vec3, radius: f32, [from, to]: [f32; 2], width: f32, colour: Color) {
        if to - from > 0.002 {
            let middle = Vec2::from_angle((from + to) * PI).yx().extend(0.0);
            let shape = Shape {
                ends: [at, at + middle * 0.01],
                outline: width,
                sweep: (to - from) * PI,
                ..disc(at, radius)
            };
            self.shape(shape, colour);
        }
    }

    /// `height` metres, or more if words of that height at `at` would be too small to read.
    pub fn readable(&self, at: Vec3, height: f32) -> f32 {
        height.max(LEAST_TEXT / self.projection.scale(at))
    }

    /// Words that face the viewer, `height` metres tall or as much more as makes them readable.
    /// They go over every shape, except on a hoarding.
    pub fn words(
        &mut self,
        text: impl Into<String>,
        at: Vec3,
        height: f32,
        colour: Color,
        lettering: Lettering,
    ) {
        if self.projection.sees(at, 6.0) {
            let (height, layer) = match lettering {
                Lettering::Hoarding => (height, Layer::Scenery),
                _ => (self.readable(at, height), Layer::Play),
            };
            self.labels.push(Label {
                text: text.into(),
                at: self.projection.project(at).extend(layer.lettering_depth()),
                pixels: height * self.projection.scale(at),
                colour,
                lettering,
            });
        }
    }
}
