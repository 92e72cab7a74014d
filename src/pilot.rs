//! Things that press a seat's buttons in place of a person, from outside the rollback.

use std::collections::BTreeMap;

use crate::bot::Autopilot;
use crate::sim::{Input, Level, Row, Seat, Setup, State, TICKS_PER_SECOND};

/// Gives a seat's input, once a tick, from the same state that a person would see.
pub trait Decide: FnMut(Seat, &State, &Setup) -> Input + Send + Sync + 'static {}

impl<F: FnMut(Seat, &State, &Setup) -> Input + Send + Sync + 'static> Decide for F {}

/// A bot with a person's reactions.
pub fn autopilot(level: Level) -> impl Decide {
    let mut pilots = BTreeMap::new();
    move |seat: Seat, state: &State, setup: &Setup| {
        let pilot = pilots
            .entry(seat)
            .or_insert_with(|| Autopilot::new(seat, level));
        pilot.decide(state, setup)
    }
}

/// Presses what a log says was pressed, and then nothing. That includes the bots' buttons, unless
/// `live_bots` leaves those to be decided again.
pub fn playing(rows: Vec<Row>, live_bots: bool) -> impl Decide {
    move |seat: Seat, state: &State, _: &Setup| match rows
        .get(state.tick.index())
        .copied()
        .unwrap_or_default()[seat]
    {
        input if input.is_bot() && live_bots => Input::BOT,
        input => input.as_a_persons(),
    }
}

/// Holds any pattern of bits, and changes it about five times a second.
pub fn random(seed: u64) -> impl Decide {
    let (mut random, mut held) = (fastrand::Rng::with_seed(seed), Row::default());
    move |seat: Seat, _: &State, _: &Setup| {
        if random.u32(..TICKS_PER_SECOND) < 5 {
            held[seat] = Input::from_bits(random.u16(..));
        }
        held[seat]
    }
}
