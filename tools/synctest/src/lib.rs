#![doc = include_str!("../README.md")]

#[cfg(feature = "bevy")]
pub mod bevy;
mod fields;
mod probe;
mod run;
mod session;

pub use fields::{Difference, Fields};
pub use probe::{Mismatch, Probe, Sample};
pub use run::{Run, shrink};
pub use session::{Failure, Point, SyncTest};
