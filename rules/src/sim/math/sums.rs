//! Two ways to scale a vector to a length, which a tick does for nearly every body that moves.
//!
//! The first rules do it exactly, and so do time trials, whose records must stand. Later matches do
//! it roughly, with no square root and no division.

use crate::sim::{Fx, Vec2};

/// How lengths are worked out.
pub(in crate::sim) trait Sums {
    /// `vector`, made `length` long. Zero stays zero.
    fn resized(vector: Vec2, length: Fx) -> Vec2;

    /// `vector`, shortened to `limit` if it is longer.
    #[inline(always)]
    fn capped(vector: Vec2, limit: Fx) -> Vec2 {
        if vector.shorter_than(limit) {
            vector
        } else {
            Self::resized(vector, limit)
        }
    }
}

/// Right to the last bit or two.
pub(in crate::sim) struct Exact;

impl Sums for Exact {
    #[inline(always)]
    fn resized(vector: Vec2, length: Fx) -> Vec2 {
        vector.unit().with_length(length)
    }
}

/// Up to 0.2% short, and never long. The length must be from 0 to 64.
pub(in crate::sim) struct Rough;

/// The table is indexed by this many top bits of a square, after its leading zeros are shifted out.
const INDEX_BITS: u32 = 10;

/// 2^47 over the root of the largest square that has each index.
static INVERSE_ROOTS: [u16; 1 << INDEX_BITS] = {
    let mut table = [0; 1 << INDEX_BITS];
    // Zeros are shifted out in pairs, so one of the top two bits is set.
    let mut index = table.len() / 4;
    while index < table.len() {
        table[index] = ((1_u128 << (30 + INDEX_BITS)) / (index as u128 + 1)).isqrt() as u16;
        index += 1;
    }
    table
};

impl Sums for Rough {
    #[inline(always)]
    fn resized(vector: Vec2, length: Fx) -> Vec2 {
        let square = vector.square().max(1);
        let half_shift = square.leading_zeros() / 2;
        let inverse = INVERSE_ROOTS[(square << (2 * half_shift) >> (64 - INDEX_BITS)) as usize];
        let scale = (i64::from(inverse) * i64::from(length.bits())) >> 8;
        // Division rounds toward zero, so neither end of the pitch is favoured.
        let part = |it: Fx| {
            Fx::from_bits(((i64::from(it.bits()) << half_shift) * scale / (1 << 39)) as i32)
        };
        Vec2::new(part(vector.x), part(vector.y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::fx;

    #[test]
    fn a_rough_length_is_a_little_short_at_worst_and_the_same_in_a_mirror() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let size = 1 << random.u32(1..29);
            let [x, y] = [(); 2].map(|()| Fx::from_bits(random.i32(1..=size)));
            let length = Fx::from_bits(random.i32(0..64 << 16));
            let resized = Rough::resized(Vec2::new(x, y), length);
            let least = length * fx!(0.998) - Fx::from_bits(3);
            assert!(
                (least..=length).contains(&resized.length()),
                "{x}, {y} to {length}"
            );
            assert_eq!(Rough::resized(Vec2::new(-x, -y), length), -resized);
        }
        assert_eq!(Rough::resized(Vec2::ZERO, Fx::ONE), Vec2::ZERO);
    }
}
