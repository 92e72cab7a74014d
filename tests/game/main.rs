//! Tests of the whole program. They are one target, for each would link Bevy again.
//!
//! Those that need more than Rust are ignored by default. `tools/test-hosting` runs the ones in
//! `hosting`, `tools/test-page` the ones in `page`, and `tools/test` the rest.

#[cfg(feature = "server")]
mod boards;
#[cfg(feature = "server")]
mod client;
#[cfg(feature = "game")]
mod driver;
mod files;
mod golden;
#[cfg(all(feature = "game", feature = "server", target_os = "linux"))]
mod hosting;
mod imports;
#[cfg(feature = "game")]
mod netlab;
#[cfg(unix)]
mod outside_bot;
#[cfg(feature = "game")]
mod overlay;
#[cfg(all(feature = "game", feature = "server", target_os = "linux"))]
mod page;
#[cfg(all(feature = "game", feature = "server", target_os = "linux"))]
mod player;
#[cfg(all(feature = "game", feature = "server", target_os = "linux"))]
mod quick;
#[cfg(all(feature = "game", feature = "server"))]
mod refusals;
mod released;
mod replays;
#[cfg(feature = "server")]
mod serve;
mod sharing;
mod stats;
mod support;
mod synctest;
mod tuning;
#[cfg(all(feature = "game", feature = "server", target_os = "linux"))]
mod webrtc;
#[cfg(all(feature = "game", target_os = "linux"))]
mod window;
