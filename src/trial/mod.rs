//! What comes of a time trial: its result and medal, records, ghosts and LiveSplit splits.
//!
//! The courses themselves are rules, in [`sim`](crate::sim). No time here is read from a file: a
//! record is a replay, and its time is what its rows give.
//!
//! [`RunResult`] times a replay, and a [`Ghost`] plays one beside a live run. [`Records`] keeps a
//! player's best runs in a folder, and [`Bests`] compares a run's splits with them.
//!
//! ```
//! use dragback::sim::Trial;
//! use dragback::trial::{Ghost, Medal, RunResult};
//!
//! let ghost = Ghost::author(Trial::Slalom)?;
//! let result = RunResult::of(ghost.replay())?;
//! assert_eq!(result.medal(), Some(Medal::Gold));
//! # Ok::<(), dragback::trial::RunError>(())
//! ```

mod bests;
mod clock;
mod compare;
mod daily;
mod fingerprint;
mod ghost;
mod live_split;
mod lss;
mod medal;
mod newcomer;
mod records;
mod result;
mod search;
mod shelf;
#[cfg(test)]
mod tests;

pub use bests::{Bests, Improvement, Split};
pub use clock::{Clock, Gap};
pub use compare::{RacingLine, Segment, compare};
pub use daily::{daily, day_of};
pub use fingerprint::Fingerprint;
pub use ghost::Ghost;
pub use live_split::LiveSplit;
pub use medal::{Medal, as_authors_run};
pub use newcomer::Newcomer;
pub use records::{Records, Skipped, Submitted};
pub use result::{RunError, RunResult, checkpoint_names};
pub use search::{Improver, Search, scripted_run};
pub use shelf::{CourseFileError, Shelf, open_course, read_course};
