//! The log of a match, and its file, text and JSON forms, and what can be worked out from it.
//!
//! A [`Replay`] holds only what was pressed. Scores, events and statistics are computed by
//! playing it, so a file cannot claim a result that its rows do not produce.
//!
//! | To | See |
//! |---|---|
//! | Read one | [`Replay::open`], [`Replay::from_bytes`], [`Replay::from_text`] |
//! | Make one | [`Replay::push`] after each step, then [`Replay::to_bytes`] or a [`Recorder`] |
//! | Check its result | [`Replay::verify`], [`Summary`], and [`Audit`] for how it was made |
//! | Seek in it | [`Timeline`] |
//! | Measure it | [`Stats`] and [`Maps`], or [`Study`] for all that the viewer shows |
//!
//! ```
//! use dragback::replay::{Replay, Timeline};
//! use dragback::sim::Tick;
//!
//! let script = "size 1 \n seat 0 \n 120 up sprint";
//! let file = Replay::from_text(script.as_bytes())?.replay.to_bytes();
//!
//! let timeline = Timeline::new(Replay::from_bytes(&file)?, |_state, _events| ())?;
//! assert_eq!(timeline.seek(Tick(90)).tick, Tick(90));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod columns;
mod credit;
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
mod stored_setup;
mod study;
#[cfg(test)]
mod tests;
mod text;
mod timeline;

pub use audit::{Audit, Edit, Pause, Peak};
pub use credit::Credit;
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
