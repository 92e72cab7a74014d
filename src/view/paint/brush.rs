//! Painting shapes in the pitch's own metres, each in front of the last.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_vector_shapes::prelude::*;

use super::labels::{Label, Labels, Lettering};
use crate::replay::metres;
use crate::sim;
use crate::view::scene::camera::{Projection, TILT};
use crate::view::typeface::LEAST_TEXT;

/// A point of the simulation, on the grass.
pub fn ground(point: sim::Vec2) -> Vec3 {
    Vec3::new(metres(point.x), metres(point.y), 0.0)
}

pub struct Brush<'w, 's, 'l> {
    pub projection: Projection,
    /// While this is set, shapes are faint and take its colour.
    pub tint: Option<Color>,
    painter: ShapePainter<'w, 's>,
    labels: &'l mut Labels,
    depth: f32,
}

impl<'w, 's, 'l> Brush<'w, 's, 'l> {
    pub fn new(
        painter: ShapePainter<'w, 's>,
        projection: Projection,
        labels: &'l mut Labels,
    ) -> Self {
        Self {
            projection,
            tint: None,
            painter,
            labels,
            depth: 0.0,
        }
    }

    /// Prepares the painter for a filled shape, or an outline of `width`. Sizes are converted to
    /// pixels here, because the painter draws thin lines and triangles wrongly under a scaled
    /// transform.
    fn begin(&mut self, at: Vec2, colour: Color, width: Option<f32>) -> &mut ShapePainter<'w, 's> {
        self.depth += 0.01;
        self.painter.transform = Transform::from_translation(at.extend(self.depth));
        let faint = |tint| colour.mix(&tint, 0.7).with_alpha(0.28 * colour.alpha());
        self.painter.color = self.tint.map_or(colour, faint);
        self.painter.hollow = width.is_some();
        self.painter.thickness = width.unwrap_or_default();
        self.painter.cap = Cap::Round;
        self.painter.corner_radii = Vec4::ZERO;
        self.painter.disable_laa = false;
        &mut self.painter
    }

    /// A sphere.
    pub fn ball(&mut self, at: Vec3, radius: f32, colour: Color) {
        if self.projection.sees(at, radius) {
            let radius = radius * self.projection.scale(at);
            self.begin(self.projection.project(at), colour, None)
                .circle(radius);
        }
    }

    /// The outline of a sphere.
    pub fn halo(&mut self, at: Vec3, radius: f32, width: f32, colour: Color) {
        let [radius, width] = [radius, width].map(|length| length * self.projection.scale(at));
        self.begin(self.projection.project(at), colour, Some(width))
            .circle(radius);
    }

    /// A thick line with rounded ends.
    pub fn rod(&mut self, from: Vec3, to: Vec3, width: f32, colour: Color) {
        let (middle, start) = (from.midpoint(to), self.projection.project(from));
        let span = self.projection.project(to) - start;
        if span.length() < 0.5 {
            self.ball(from, width / 2.0, colour);
        } else if self.projection.sees(middle, from.distance(to) + width) {
            let width = width * self.projection.scale(middle);
            self.begin(start, colour, Some(width))
                .line(Vec3::ZERO, span.extend(0.0));
        }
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
        let [a, b, c, d] = corners.map(|corner| self.projection.project(corner));
        let (low, high) = (a.min(b).min(c).min(d), a.max(b).max(c).max(d));
        if low.cmplt(self.projection.half_window).all()
            && high.cmpgt(-self.projection.half_window).all()
        {
            // Rounding leaves pinholes along the diagonal, unless the halves overlap a little.
            let overlap = if colour.is_fully_opaque() { 0.5 } else { 0.0 };
            let [a2, c2] = [a, c].map(|end| end.move_towards(b, overlap));
            for [a, b, c] in [[a, b, c], [a2, c2, d]] {
                let painter = self.begin(Vec2::ZERO, colour, None);
                painter.disable_laa = true;
                painter.triangle(a, b, c);
            }
        }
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
        let size = size * self.projection.scale(at);
        let painter = self.begin(self.projection.project(at), colour, None);
        painter.corner_radii = Vec4::splat(size.min_element() * 0.4);
        painter.rect(size);
    }

    /// An arrowhead on the screen, with its tip at the pixel `tip`.
    pub fn arrow(&mut self, tip: Vec2, pointing: Vec2, pixels: f32, colour: Color) {
        let [left, right] = [0.75, -0.75].map(|side| (pointing.perp() * side - pointing) * pixels);
        self.begin(tip, colour, None)
            .triangle(Vec2::ZERO, left, right);
    }

    fn begin_flat(
        &mut self,
        at: Vec3,
        colour: Color,
        width: Option<f32>,
    ) -> &mut ShapePainter<'w, 's> {
        let width = width.map(|width| width * self.projection.scale(at));
        let painter = self.begin(self.projection.project(at), colour, width);
        painter.transform.scale.y = TILT.x;
        painter
    }

    /// A small disc on the grass.
    pub fn patch(&mut self, at: Vec3, radius: f32, colour: Color) {
        let radius = radius * self.projection.scale(at);
        self.begin_flat(at, colour, None).circle(radius);
    }

    /// A small circle on the grass.
    pub fn ring(&mut self, at: Vec3, radius: f32, width: f32, colour: Color) {
        let radius = radius * self.projection.scale(at);
        self.begin_flat(at, colour, Some(width)).circle(radius);
    }

    /// Part of a small circle on the grass, in turns clockwise from the far side.
    pub fn arc(&mut self, at: Vec3, radius: f32, [from, to]: [f32; 2], width: f32, colour: Color) {
        let radius = radius * self.projection.scale(at);
        if to - from > 0.002 {
            let painter = self.begin_flat(at, colour, Some(width));
            painter.cap = Cap::None;
            painter.arc(radius, from * TAU, to * TAU);
        }
    }

    /// `height` metres, or more if words of that height at `at` would be too small to read.
    pub fn readable(&self, at: Vec3, height: f32) -> f32 {
        height.max(LEAST_TEXT / self.projection.scale(at))
    }

    /// Words that face the viewer, `height` metres tall or as much more as makes them readable.
    pub fn words(
        &mut self,
        text: impl Into<String>,
        at: Vec3,
        height: f32,
        colour: Color,
        lettering: Lettering,
    ) {
        if self.projection.sees(at, 6.0) {
            let height = match lettering {
                Lettering::Hoarding => height,
                _ => self.readable(at, height),
            };
            self.depth += 0.01;
            self.labels.0.push(Label {
                text: text.into(),
                at: self.projection.project(at).extend(self.depth),
                pixels: height * self.projection.scale(at),
                colour,
                lettering,
            });
        }
    }
}
