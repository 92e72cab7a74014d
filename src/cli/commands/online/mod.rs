//! The commands that use a server or run one.

#[cfg(all(feature = "game", feature = "server"))]
pub(in crate::cli) mod host;
#[cfg(feature = "game")]
pub(in crate::cli) mod join;
#[cfg(feature = "game")]
pub(in crate::cli) mod quick;
#[cfg(feature = "game")]
pub(in crate::cli) mod rooms;
#[cfg(feature = "server")]
pub(in crate::cli) mod serve;
