//! The files that people write by hand: a replay's text form, which is a script of inputs, and
//! tuning files. `docs/replays.md` and `docs/tuning.md` describe them.

mod read;
mod reading;
#[cfg(test)]
mod tests;
mod tuning;
mod words;
mod write;

pub use read::{Imported, TextError};
pub use tuning::{MAX_TUNING_BYTES, TuningError, read_tuning, tuning_to_toml};
pub(super) use words::InputWords;
pub use words::read_input;
