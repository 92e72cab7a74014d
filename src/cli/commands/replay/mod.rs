//! The subcommands of `dragback replay`.

pub(in crate::cli) mod diff;
pub(in crate::cli) mod export;
pub(in crate::cli) mod import;
pub(in crate::cli) mod stats;
pub(in crate::cli) mod verify;
