//! Tests of the whole program. They are one target, for each would link Bevy again.
//!
//! The ones in `webrtc`, `window` and `release` are ignored by default, and run by `tools/test`.

#[cfg(feature = "game")]
mod driver;
#[cfg(feature = "game")]
mod netlab;
#[cfg(all(feature = "game", feature = "server"))]
mod refusals;
mod release;
mod replays;
mod support;
#[cfg(all(feature = "game", feature = "server", target_os = "linux"))]
mod webrtc;
#[cfg(all(feature = "game", target_os = "linux"))]
mod window;
