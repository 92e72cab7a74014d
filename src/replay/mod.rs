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
//! | Share it | [`Link`], and [`Replay::stretch`] for a part |
//! | Seek in it | [`Timeline`] |
//! | Measure it | [`Stats`] and [`Maps`], or [`Analysis`] for all that the viewer shows |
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

mod analysis;
mod day;
mod diff;
mod excerpt;
mod file;
mod frame;
mod link;
mod log;
mod signature;
#[cfg(test)]
mod tests;
mod text;
mod timeline;

pub use analysis::audit::{Audit, Edit, Pause, Peak};
pub use analysis::credit::Credit;
pub use analysis::maps::{Heat, Maps, Shot, ShotOutcome};
pub use analysis::overview::{Analysis, Highlight};
pub use analysis::stats::{Stats, Tally};
pub use day::{Day, UnknownDay};
pub use diff::recent::RecentStates;
pub use diff::{Divergence, RecordedStates, UnreadableStates};
pub use file::recorder::Recorder;
pub use file::{FORMAT_VERSION, MAX_FILE_BYTES, ReadError};
pub use frame::{Frame, Summary, metres};
pub use ggrs_synctest::{Difference, Fields};
pub use link::{CHAT_CHARS, Link, LinkError, MAX_LINK_CHARS};
pub use log::{CHECK_INTERVAL, Note, PlayError, Replay};
pub use signature::{FalseSignature, ResultDigest, ResultSignature};
pub use text::{
    Imported, MAX_TUNING_BYTES, TextError, TuningError, read_input, read_tuning, tuning_to_toml,
};
pub use timeline::{KEYFRAME_INTERVAL, Timeline};
