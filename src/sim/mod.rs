//! The rules: a [`State`], and the [`step`] that moves it on by one [`Row`] of inputs.
//!
//! | To | See |
//! |---|---|
//! | Choose a match | [`Setup`], made from [`Options`] or a [`Trial`], with its [`Rules`] and [`Tuning`] |
//! | Press buttons | [`Input`], one for each [`Seat`] |
//! | Read the match | [`State`], and its [`Ball`], [`Player`]s and [`Keeper`]s |
//! | Learn what happened | [`Event`], and in a time trial [`Cue`] |
//!
//! Lengths are metres from the centre spot, and Home attacks +x. There are 60 ticks in a second.
//!
//! A rollback is an assignment:
//!
//! ```
//! use dragback::sim::{Button, Input, Options, Row, Setup, State, step};
//!
//! let setup = Setup::new(Options::default(), 1)?;
//! let mut state = State::new(&setup);
//! let (guess, truth) = (Row::default(), Row([Input::default().with(Button::Pass); 10]));
//!
//! let confirmed = state;
//! step(&mut state, &setup, &guess);
//! let predicted = state.checksum();
//!
//! state = confirmed;
//! step(&mut state, &setup, &truth);
//! assert_ne!(state.checksum(), predicted);
//! # Ok::<(), dragback::sim::SetupError>(())
//! ```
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
mod rules;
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
pub use rules::{RULES_VERSION, Rules, UnknownRules};
pub use seat::{Actor, MAX_SEATS, Seat, Team};
pub use setup::{Setup, SetupError};
pub use state::{Phase, State};
pub use time::{MAX_TICKS, TICKS_PER_SECOND, Tick, Ticks};
pub use tuning::{Dial, Tuning};
pub use vec2::Vec2;
use vec2::at;
