//! Fixed ways to play, which the balance is measured against.

pub(super) mod novice;
pub(super) mod tricks;
