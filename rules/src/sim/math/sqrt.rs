//! The integer square root, which a tick takes about twenty of.
//!
//! It gives the same result as `u64::isqrt`, several times as fast, by interpolating in a table.

/// The table is indexed by this many top bits of the number, after its leading zeros are shifted
/// out.
const INDEX_BITS: u32 = 11;
/// The precision of the interpolation between two entries.
const SHARE_BITS: u32 = 32;
/// Below this, interpolating falls short of the root by less than 1. It is the square of 64 metres.
const EXACT_BELOW: u64 = 1 << 44;

static ROOTS: [u32; (1 << INDEX_BITS) + 1] = {
    let mut roots = [u32::MAX; (1 << INDEX_BITS) + 1];
    let mut line = 0;
    while line < 1 << INDEX_BITS {
        roots[line] = ((line as u64) << (64 - INDEX_BITS)).isqrt() as u32;
        line += 1;
    }
    roots
};

/// The square root of `square`, rounded down.
#[inline(always)]
pub(in crate::sim) fn root(square: u64) -> u64 {
    if !(1..EXACT_BELOW).contains(&square) {
        std::hint::cold_path();
        return square.isqrt();
    }
    let half_shift = square.leading_zeros() / 2;
    let filled = square << (2 * half_shift);
    let line = (filled >> (64 - INDEX_BITS)) as usize;
    let share = filled << INDEX_BITS >> (64 - SHARE_BITS);
    let (below, above) = (u64::from(ROOTS[line]), u64::from(ROOTS[line + 1]));
    // The square root is concave, so interpolating along a straight line never overshoots it.
    let guess = (below + (((above - below) * share) >> SHARE_BITS)) >> half_shift;
    guess + u64::from((guess + 1) * (guess + 1) <= square)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The guess never falls as the square grows, so being right on both sides of every step is
    /// being right everywhere.
    #[test]
    fn it_steps_up_at_every_perfect_square() {
        assert_eq!(root(0), 0);
        for whole in (1..=EXACT_BELOW.isqrt() + 1).chain([u32::MAX.into()]) {
            let square = whole * whole;
            assert_eq!([root(square - 1), root(square)], [whole - 1, whole]);
        }
    }
}
