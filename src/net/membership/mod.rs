//! Who plays in a match, and how the machines agree on each change to that.

pub(super) mod agreement;
pub(super) mod fixture;
pub(super) mod history;
pub(super) mod matchplay;
