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
//! use dragback_rules::sim::{Button, Input, Options, Row, Setup, State, step};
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
//! # Ok::<(), dragback_rules::sim::SetupError>(())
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
mod contest;
mod course;
mod enums;
mod event;
mod input;
mod math;
mod phases;
mod seat;
mod setup;
mod state;
#[cfg(test)]
mod tests;
mod time;

pub use abilities::wall::Wall;
pub use aim::receiver as pass_receiver;
pub use course::{
    Checkpoint, Course, CourseError, CourseFault, Cue, Prop, PropKind, PropStatus, Run, RunStatus,
    Span, Task, Track, Trial, is_plain_line,
};
pub use enums::{UnknownName, named_enum};
pub use event::{Contact, Event, EventKind, Events, Foul, Surface};
pub use input::{Button, Direction, Input, Row};
pub use math::fx::{Fx, fx};
pub use math::vec2::Vec2;
use math::vec2::at;
pub use phases::{Claimant, Contest, Ineligible, Reason, TickPhase, step, step_watched};
pub use seat::{Actor, MAX_SEATS, Seat, Team};
pub use setup::character::{Build, Character};
pub use setup::options::{Level, Mode, Options};
pub use setup::pitch::Pitch;
pub use setup::rules::{RULES_VERSION, Rules, UnknownRules};
pub use setup::tuning::{Parameter, Tuning};
pub use setup::{Setup, SetupError};
pub use state::ball::{Ball, Flight};
pub use state::keeper::{Keeper, KeeperPose};
pub use state::pickup::{Pickup, PickupKind};
pub use state::player::{Action, Player};
pub use state::{Phase, State};
pub use time::{MAX_TICKS, TICKS_PER_SECOND, Tick, Ticks};
