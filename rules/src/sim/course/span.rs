//! A line segment on the ground: a wall, a target, or the line between two cones.

use crate::sim::{Fx, Vec2};

/// Two ends. They are the same point for something round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span(pub Vec2, pub Vec2);

impl Span {
    /// The middle.
    pub fn centre(self) -> Vec2 {
        (self.0 + self.1) / 2
    }

    /// The point of it that is nearest to `point`.
    pub fn nearest(self, point: Vec2) -> Vec2 {
        let line = self.1 - self.0;
        point.nearest_on(self.0, line.unit(), line.length())
    }

    /// The unit vector at right angles to it, on the side where `point` is.
    pub(in crate::sim) fn normal_toward(self, point: Vec2) -> Vec2 {
        let normal = (self.1 - self.0).unit().left();
        if (point - self.0).dot(normal) < Fx::ZERO {
            -normal
        } else {
            normal
        }
    }

    /// Whether something that moves from `from` to `to` passes between the ends, either way.
    pub(in crate::sim) fn is_crossed(self, from: Vec2, to: Vec2) -> bool {
        let line = self.1 - self.0;
        let along = line.unit();
        let [before, after] = [from, to].map(|point| along.cross(point - self.0));
        if (before < Fx::ZERO) == (after < Fx::ZERO) {
            return false;
        }
        let crossing = from + (to - from) * (before / (before - after));
        (Fx::ZERO..=line.length()).contains(&along.dot(crossing - self.0))
    }
}
