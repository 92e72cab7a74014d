//! Fixed-point numbers and geometry, which give the same bits on every machine.

pub(super) mod fx;
pub(super) mod proximity;
mod sqrt;
pub(super) mod sums;
pub(super) mod vec2;
