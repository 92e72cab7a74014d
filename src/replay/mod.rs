//! The log of a match, and its file, text and JSON forms, and what can be worked out from it.
//!
//! A [`Replay`] holds only what was pressed. Scores, events and statistics are computed by
//! playing it, so a file cannot claim a result that its rows do not produce.

mod audit;
mod columns;
mod diff;
mod fields;
mod file;
mod frame;
mod log;
mod maps;
mod packed;
mod recent;
mod recorder;
mod roster;
mod stats;
mod study;
#[cfg(test)]
mod tests;
mod text;
mod timeline;

pub use audit::{Audit, Edit, Pause, Peak};
pub use diff::{Divergence, UnreadableStates, Witness};
pub use fields::{Difference, Fields};
pub use file::{FORMAT_VERSION, MAX_FILE_BYTES, ReadError};
pub use frame::{Frame, Summary, metres};
pub use log::{CHECK_INTERVAL, Note, PlayError, Replay};
pub use maps::{Heat, Maps, Shot, ShotOutcome};
pub use packed::{Lane, PackedRows};
pub use recent::RecentStates;
pub use recorder::Recorder;
pub use roster::{Kit, MachineId, Name, NameError, Occupant, Person, Roster};
pub use stats::{Stats, Tally};
pub use study::{Highlight, Study};
pub use text::{Imported, MAX_TUNING_BYTES, TextError, TuningError};
pub use timeline::{KEYFRAME_INTERVAL, Timeline};
