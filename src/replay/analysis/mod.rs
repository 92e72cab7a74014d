//! What can be worked out by playing a replay: statistics, maps, and how it was made.

pub(super) mod audit;
pub(super) mod credit;
pub(super) mod maps;
pub(super) mod overview;
pub(super) mod stats;
