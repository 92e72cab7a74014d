//! A file for each command, with its flags and its `run`.

pub(super) mod bench;
#[cfg(any(feature = "game", feature = "server"))]
pub(super) mod board;
#[cfg(feature = "game")]
pub(super) mod film;
#[cfg(feature = "game")]
pub(super) mod netlab;
pub(super) mod online;
#[cfg(feature = "game")]
pub(super) mod play;
pub(super) mod replay;
pub(super) mod sim;
pub(super) mod synctest;
#[cfg(feature = "game")]
pub(super) mod title;
pub(super) mod trial;
pub(super) mod tuning;
#[cfg(feature = "game")]
pub(super) mod watch;
