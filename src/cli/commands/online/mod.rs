//! The commands that meet other machines, or run a server.

#[cfg(feature = "game")]
pub(in crate::cli) mod doctor;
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
#[cfg(feature = "game")]
mod via;
