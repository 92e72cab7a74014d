//! Points and directions on the grass.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::sums::{Exact, Sums};
use crate::sim::Fx;

/// A position in metres from the centre spot, a velocity in metres a second, or a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct Vec2 {
    /// Along the pitch, toward the goal that Home attacks.
    pub x: Fx,
    /// Across the pitch, a quarter turn counter-clockwise from `x`.
    pub y: Fx,
}

/// A point or a velocity, from two literals.
macro_rules! at {
    ($x:literal, $y:literal) => {
        $crate::sim::Vec2::new($crate::sim::fx!($x), $crate::sim::fx!($y))
    };
}
pub(in crate::sim) use at;

impl Vec2 {
    /// The centre spot, or standing still.
    pub const ZERO: Self = Self::new(Fx::ZERO, Fx::ZERO);

    /// A vector from its parts.
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
    }

    /// For unit vectors, the cosine of the angle between them.
    #[inline]
    pub fn dot(self, other: Self) -> Fx {
        self.x * other.x + self.y * other.y
    }

    /// For unit vectors, the sine of the counter-clockwise angle from this one to `other`.
    #[inline]
    pub fn cross(self, other: Self) -> Fx {
        self.x * other.y - self.y * other.x
    }

    /// This vector turned a quarter counter-clockwise.
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> Fx {
        self.x.hypot(self.y)
    }

    /// The distance between two points.
    pub fn distance(self, other: Self) -> Fx {
        (self - other).length()
    }

    /// The squared length in raw bits, for comparing lengths.
    #[inline]
    pub(crate) fn square(self) -> u64 {
        self.x.square() + self.y.square()
    }

    /// Whether the length is under `limit`, without the cost of a square root.
    #[inline]
    pub fn shorter_than(self, limit: Fx) -> bool {
        self.square() < limit.square()
    }

    /// Whether `other` is less than `range` away.
    #[inline]
    pub fn is_near(self, other: Self, range: Fx) -> bool {
        (self - other).shorter_than(range)
    }

    /// The direction, with length 1; or zero, which has none.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self.unit_and_length().0
    }

    /// The direction and the length together, which takes only one square root.
    #[inline(always)]
    pub fn unit_and_length(self) -> (Self, Fx) {
        if self == Self::ZERO {
            return (Self::ZERO, Fx::ZERO);
        }
        let length = self.length();
        let (x, y) = length.shares(self.x, self.y);
        (Self::new(x, y), length)
    }

    /// The direction, with length 1; or `fallback` if there is none.
    pub fn unit_or(self, fallback: Self) -> Self {
        if self == Self::ZERO {
            fallback
        } else {
            self.unit()
        }
    }

    /// This unit vector times `length`.
    #[inline]
    pub(in crate::sim) fn with_length(self, length: Fx) -> Self {
        Self::new(length.times_share(self.x), length.times_share(self.y))
    }

    /// This vector, shortened to `limit` if it is longer.
    #[inline(always)]
    pub fn capped(self, limit: Fx) -> Self {
        if self.shorter_than(limit) {
            self
        } else {
            self.unit().with_length(limit)
        }
    }

    /// This vector moved toward `target` by at most `step`.
    #[inline(always)]
    pub fn toward(self, target: Self, step: Fx) -> Self {
        self + (target - self).capped(step)
    }

    /// This unit vector turned toward the unit vector `target` by about `radians`.
    #[inline(always)]
    pub fn turned_toward(self, target: Self, radians: Fx) -> Self {
        self.turned_with::<Exact>(target, radians)
    }

    #[inline(always)]
    pub(in crate::sim) fn turned_with<S: Sums>(self, target: Self, radians: Fx) -> Self {
        if self.is_near(target, radians) {
            return target;
        }
        let side = self.cross(target);
        // Facing exactly away, neither way round is shorter, and picking one would favour one team.
        if side == Fx::ZERO {
            return target;
        }
        let turn = if side > Fx::ZERO { radians } else { -radians };
        S::resized(self + self.left() * turn, Fx::ONE)
    }

    /// This velocity after meeting a surface with the unit `normal`, keeping `bounce` of the speed
    /// into it. A velocity that is already leaving is unchanged.
    pub fn bounced(self, normal: Self, bounce: Fx) -> Self {
        self - normal * (self.dot(normal).min(Fx::ZERO) * (Fx::ONE + bounce))
    }

    /// The point nearest to this one on the line that runs `length` from `start` along the unit
    /// vector `direction`.
    pub fn nearest_on(self, start: Self, direction: Self, length: Fx) -> Self {
        start + direction * (self - start).dot(direction).clamp(Fx::ZERO, length)
    }

    /// This point on the pitch, a tick later. Neither it nor `velocity` is large enough to overflow.
    #[inline]
    pub(in crate::sim) fn after_a_tick_at(self, velocity: Self) -> Self {
        let part = |at: Fx, speed: Fx| Fx::from_bits(at.bits() + speed.per_tick().bits());
        Self::new(part(self.x, velocity.x), part(self.y, velocity.y))
    }

    /// One tick's worth of a rate per second.
    pub fn per_tick(self) -> Self {
        Self::new(self.x.per_tick(), self.y.per_tick())
    }
}

impl Add for Vec2 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Fx> for Vec2 {
    type Output = Self;

    #[inline]
    fn mul(self, scale: Fx) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

impl Div<i32> for Vec2 {
    type Output = Self;

    fn div(self, divisor: i32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

/// Fixed-point addition is exact, so a sum does not depend on the order of the seats.
impl Sum for Vec2 {
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self::ZERO, Add::add)
    }
}
