//! The text form: a script of inputs that can be read, edited and imported. `docs/replays.md`
//! describes it.

mod read;
#[cfg(test)]
mod tests;
mod words;
mod write;

pub use read::{Imported, TextError};
