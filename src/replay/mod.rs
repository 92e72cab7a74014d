//! The log of a match, and its file and JSON forms.
//!
//! A [`Replay`] holds only what was pressed. Scores, events and statistics are computed by
//! playing it, so a file cannot claim a result that its rows do not produce.

mod columns;
mod file;
mod frame;
mod log;
mod packed;
mod recorder;
mod roster;
mod stats;

pub use file::{FORMAT_VERSION, MAX_FILE_BYTES, ReadError};
pub use frame::{Frame, Summary, metres};
pub use log::{CHECK_INTERVAL, Note, PlayError, Replay};
pub use packed::{Lane, PackedRows};
pub use recorder::Recorder;
pub use roster::{Kit, MachineId, Name, NameError, Occupant, Person, Roster};
pub use stats::{Stats, Tally};
