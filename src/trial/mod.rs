//! What comes of a time trial: its result and medal, records, ghosts and LiveSplit splits.
//!
//! The courses themselves are rules, in [`sim`](crate::sim). No time here is read from a file: a
//! record is a replay, and its time is what its rows give.

mod bests;
mod clock;
mod ghost;
mod lss;
mod medal;
mod records;
mod result;
#[cfg(test)]
mod tests;

pub use bests::{Bests, Improvement, Split};
pub use clock::{Clock, Gap};
pub use ghost::Ghost;
pub use medal::Medal;
pub use records::{Records, Skipped, Submitted};
pub use result::{RunError, RunResult, checkpoint_names};
