//! The rules: a [`State`], and the [`step`] that moves it on by one [`Row`] of inputs.
//!
//! Rollback asks three things of this module.
//!
//! - **The same bits everywhere.** There is no float, clock or hash order; numbers are [`Fx`].
//! - **Cheap snapshots.** The state is one flat value, and a step allocates nothing.
//! - **No side effects.** A tick may be run many times, so it only reports [`Events`].
//!
//! Fairness asks a fourth: no seat and no side is favoured. A loop over the seats never reads what
//! an earlier turn of that loop wrote, and every "who gets it" goes through one contest.

#![deny(
    clippy::float_arithmetic,
    clippy::cast_precision_loss,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    clippy::iter_over_hash_type,
    clippy::print_stdout,
    clippy::print_stderr
)]

mod abilities;
mod actions;
pub(crate) mod aim;
mod arena;
mod ball;
mod character;
mod contest;
mod course;
mod crowd;
mod enums;
mod event;
mod fx;
mod input;
mod keeper;
mod options;
mod phases;
mod pickup;
mod player;
mod root;
mod seat;
mod setup;
mod state;
#[cfg(test)]
mod tests;
mod time;
mod tuning;
mod vec2;

pub use abilities::wall::Wall;
pub use arena::Pitch;
pub use ball::{Ball, Flight};
pub use character::{Build, Character};
pub use course::{
    Checkpoint, Course, Cue, Prop, PropKind, PropStatus, Run, RunStatus, Span, Task, Trial,
};
pub use enums::UnknownName;
#[cfg(feature = "game")]
pub(crate) use enums::named_enum;
pub use event::{Contact, Event, EventKind, Events, Surface};
pub use fx::Fx;
pub(crate) use fx::fx;
pub use input::{Button, Direction, Input, Row};
pub use keeper::{Keeper, KeeperPose};
pub use options::{Level, Mode, Options};
pub use phases::{Bar, Claimant, Contest, Reason, TickPhase, step, step_watched};
pub use pickup::{Pickup, PickupKind};
pub use player::{Action, Player};
pub use seat::{Actor, MAX_SEATS, Seat, Team};
pub use setup::{Setup, SetupError};
pub use state::{Phase, State};
pub use time::{MAX_TICKS, TICKS_PER_SECOND, Tick, Ticks};
pub use tuning::{Dial, Tuning};
pub use vec2::Vec2;
use vec2::at;

/// Raised by any change of logic that would make a stored replay play differently.
pub const RULES_VERSION: u16 = 1;
