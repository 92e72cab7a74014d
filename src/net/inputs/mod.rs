//! Agreeing on each tick's inputs, with no machine in charge and no waiting for a late one.
//!
//! Each machine [records](record) what it presses and how it votes, and sends that to the others.
//! The [exchange] casts our votes, [tallies](tally) everyone's, and adds each decided tick to the
//! ledger. An input that counts but never reached us comes as [hearsay].
//! [Statements](statement) are signed copies of a record, which expose a liar.

pub(super) mod delay;
pub(super) mod exchange;
mod hearsay;
pub(super) mod record;
pub(super) mod seats;
pub(super) mod statement;
mod tally;

/// An input is late once most machines' inputs have arrived for this many ticks after it. Counting
/// from the others' inputs, and not by a clock, lets a room that is slow all round still play.
pub const DEADLINE_TICKS: u32 = 9;

/// How many ticks a machine may run past the last decided one. It leaves time for a split vote to
/// be settled, and is bounded by the 128 inputs that ggrs keeps.
pub const PREDICTION_WINDOW: u32 = 100;

/// How many ticks a machine may run past the inputs that it has from most of the others. This is
/// what makes a 1v1 wait, and what stops a machine that is cut off.
pub const RUN_AHEAD_TICKS: u32 = 20;
