//! The one kind of number in the rules.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use fixed::types::I16F16;
use serde::{Serialize, Serializer};

use super::sqrt::root;
use crate::sim::TICKS_PER_SECOND;

/// A fixed-point number between -32768 and 32768, in steps of 1/65536.
///
/// It differs from a bare `I16F16` in two ways. It rounds toward zero, because rounding down would
/// favour one end of the pitch. And it panics on overflow in every build, where wrapping in release
/// builds alone would let machines disagree.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fx(i32);

/// An [`Fx`] from a decimal literal, parsed by the compiler without passing through a float.
#[macro_export]
macro_rules! fx {
    ($literal:literal) => {
        const { $crate::sim::Fx::literal(stringify!($literal)) }
    };
}
pub use fx;

const SCALE: i64 = 1 << I16F16::FRAC_NBITS;

impl Fx {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self::from_int(1);

    /// A whole number.
    pub const fn from_int(whole: i16) -> Self {
        Self(whole as i32 * SCALE as i32)
    }

    /// `numerator / denominator`.
    pub fn ratio(numerator: i32, denominator: i32) -> Self {
        Self(numerator) / Self(denominator)
    }

    /// The same number as `fixed` holds it, for converting to a float outside the rules.
    pub const fn to_fixed(self) -> I16F16 {
        I16F16::from_bits(self.0)
    }

    /// The whole part.
    pub const fn to_int(self) -> i32 {
        self.0 / SCALE as i32
    }

    /// The distance from zero.
    pub fn abs(self) -> Self {
        self.max(-self)
    }

    /// -1, 0 or 1.
    pub fn signum(self) -> Self {
        Self::ONE * self.0.signum()
    }

    /// The nearest number between `-limit` and `limit`.
    pub fn within(self, limit: Self) -> Self {
        self.min(limit).max(-limit)
    }

    /// The number `share` of the way from this one to `other`.
    pub fn lerp(self, other: Self, share: Self) -> Self {
        self + (other - self) * share
    }

    /// This number moved toward `target` by at most `step`.
    pub fn toward(self, target: Self, step: Self) -> Self {
        self + (target - self).within(step)
    }

    /// One tick's worth of a rate per second.
    #[inline]
    pub fn per_tick(self) -> Self {
        // Multiplying by this gives the same result as dividing, in half the instructions.
        const INVERSE: i64 = (1 << 37) / TICKS_PER_SECOND as i64 + 1;
        Self(((i64::from(self.0) * INVERSE) >> 37) as i32 + i32::from(self.0 < 0))
    }

    /// `sqrt(self² + other²)`, exact even where the squares would not fit.
    #[inline(always)]
    pub fn hypot(self, other: Self) -> Self {
        Self::narrow(root(self.square() + other.square()) as i64)
    }

    /// The square root, or zero for a negative number.
    pub fn sqrt(self) -> Self {
        Self::narrow(root((i64::from(self.0.max(0)) * SCALE) as u64) as i64)
    }

    #[doc(hidden)]
    pub const fn literal(text: &str) -> Self {
        Self(I16F16::lit(text).to_bits())
    }

    /// The number that is `bits` 65536ths.
    pub const fn from_bits(bits: i32) -> Self {
        Self(bits)
    }

    pub(crate) const fn bits(self) -> i32 {
        self.0
    }

    /// `x` and `y` divided by this number, which is positive and no smaller than either.
    ///
    /// Division is slow, so this takes one reciprocal and multiplies twice. For a divisor below
    /// 128, the reciprocal's rounding error is too small to change either result.
    #[inline]
    pub(super) fn shares(self, x: Self, y: Self) -> (Self, Self) {
        if self >= fx!(128) {
            std::hint::cold_path();
            return (x / self, y / self);
        }
        let inverse = i128::from((1 << 62) / i64::from(self.0) + 1);
        let share = |part: Self| {
            let floor = (i128::from(i64::from(part.0) << 18) * inverse) >> 64;
            Self(floor as i32 + i32::from(part.0 < 0))
        };
        (share(x), share(y))
    }

    /// This number times `share`, which is from -1 to 1, so that there is no overflow to check for.
    #[inline]
    pub(super) fn times_share(self, share: Self) -> Self {
        debug_assert!(share.abs() <= Self::ONE);
        Self((i64::from(self.0) * i64::from(share.0) / SCALE) as i32)
    }

    /// This number times `factor`, where neither is negative or over 128. That leaves no sign to
    /// round by, and no overflow to check for.
    #[inline]
    pub(in crate::sim) fn scaled(self, factor: Self) -> Self {
        debug_assert!(
            [self, factor]
                .iter()
                .all(|it| (Self::ZERO..=fx!(128)).contains(it))
        );
        Self(((u64::from(self.0 as u32) * u64::from(factor.0 as u32)) >> I16F16::FRAC_NBITS) as i32)
    }

    /// Whether this number is further than `limit` from zero. It takes one comparison.
    #[inline]
    pub(in crate::sim) fn exceeds(self, limit: Self) -> bool {
        self.0.wrapping_add(limit.0) as u32 > 2 * limit.0 as u32
    }

    /// The square of the raw bits. It leaves room to add two squares without overflow.
    #[inline]
    pub(in crate::sim) fn square(self) -> u64 {
        (i64::from(self.0) * i64::from(self.0)) as u64
    }

    #[inline]
    fn product(a: i32, b: i32) -> Self {
        // `a` is scaled up so that the product overflows 64 bits exactly when the result would
        // overflow 32.
        let wide = (i64::from(a) * SCALE).checked_mul(b.into());
        Self::checked(wide.map(|wide| (wide / SCALE.pow(2)) as i32))
    }

    #[inline]
    fn narrow(wide: i64) -> Self {
        Self::checked(wide.try_into().ok())
    }

    #[inline]
    fn checked(bits: Option<i32>) -> Self {
        Self(bits.unwrap_or_else(|| overflow()))
    }
}

#[cold]
#[inline(never)]
fn overflow() -> ! {
    panic!("the ranges of the tuning table rule out overflow")
}

macro_rules! operator {
    ($name:ident<$other:ty>::$method:ident, |$a:ident, $b:ident| $result:expr) => {
        impl $name<$other> for Fx {
            type Output = Self;

            #[inline]
            fn $method(self, $b: $other) -> Self {
                let $a = self.0;
                $result
            }
        }
    };
}

// These use integer division, because that rounds toward zero.
operator!(Add<Fx>::add, |a, b| Fx::checked(a.checked_add(b.0)));
operator!(Sub<Fx>::sub, |a, b| Fx::checked(a.checked_sub(b.0)));
operator!(Mul<Fx>::mul, |a, b| Fx::product(a, b.0));
operator!(Div<Fx>::div, |a, b| Fx::narrow(
    i64::from(a) * SCALE / i64::from(b.0)
));
operator!(Mul<i32>::mul, |a, b| Fx::checked(a.checked_mul(b)));
operator!(Div<i32>::div, |a, b| Fx::checked(a.checked_div(b)));

impl Neg for Fx {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl AddAssign for Fx {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fx {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// As a short decimal that reads back as the same number.
impl fmt::Display for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `fixed` prints a number just beside a tenth, such as 0.1, as that tenth. It would not
        // read back the same.
        let tenths = (i64::from(self.0) * 10 + SCALE / 2).div_euclid(SCALE);
        let is_neighbour = (tenths * SCALE + 5).div_euclid(10).abs_diff(self.0.into()) == 1;
        if is_neighbour && formatter.precision().is_none() {
            let digits = (i64::from(self.0).abs() * 100_000 + SCALE / 2) / SCALE;
            let sign = if self.0 < 0 { "-" } else { "" };
            return write!(
                formatter,
                "{sign}{}.{:05}",
                digits / 100_000,
                digits % 100_000
            );
        }
        fmt::Display::fmt(&self.to_fixed(), formatter)
    }
}

/// As it displays.
impl Serialize for Fx {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
