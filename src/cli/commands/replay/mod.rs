//! The subcommands of `dragback replay`.

pub(in crate::cli) mod compare;
pub(in crate::cli) mod diff;
pub(in crate::cli) mod export;
pub(in crate::cli) mod import;
pub(in crate::cli) mod improve;
pub(in crate::cli) mod link;
pub(in crate::cli) mod stats;
pub(in crate::cli) mod verify;
#[cfg(feature = "game")]
pub(in crate::cli) mod video;
