//! Bots: state in, buttons out.
//!
//! Bots are outside the rules. They press the same buttons as people, and the log records those
//! buttons, so a better bot never changes a stored replay. They use only integers and the seed, so
//! every machine works out the same buttons and none have to be sent.
//!
//! [`Bots::fill`] plays the seats of a row that hold [`Input::BOT`]. [`Autopilot`] plays one seat
//! as a person would, from outside the rollback. [`play_out`] runs a whole match between two
//! [`Strategy`]s:
//!
//! ```
//! use dragback_rules::bot::{Strategy, play_out};
//! use dragback_rules::sim::{Level, Options, Setup};
//!
//! let setup = Setup::new(Options::default(), 1)?;
//! let teams = [Level::Hard, Level::Easy].map(Strategy::Level);
//! let end = play_out(&setup, teams, |_row, _state, _events| ());
//! assert_eq!(end, play_out(&setup, teams, |_, _, _| ()));
//! # Ok::<(), dragback_rules::sim::SetupError>(())
//! ```
//!
//! A bot of your own needs no trait: it is whatever puts an [`Input`] in the row.
//! `examples/custom_bot.rs` is one.

#![deny(
    clippy::float_arithmetic,
    clippy::disallowed_types,
    clippy::disallowed_macros
)]

mod autopilot;
mod difficulty;
mod jobs;
mod judgement;
mod plan;
mod scripted;
mod strategy;
#[cfg(test)]
mod tests;
mod view;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sim::{Actor, Input, MAX_SEATS, Phase, Row, Setup, State};
pub use autopilot::Autopilot;
use difficulty::Difficulty;
use plan::InputPlan;
pub use scripted::tricks::{AfterTouch, Trick};
pub use strategy::{Strategy, UnknownStrategy, play_out};
use view::View;

/// What all the bots remember: the buttons that each means to hold next.
///
/// It is rolled back with the state. Clearing it in mid-match only makes them think again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct Bots {
    plans: [InputPlan; MAX_SEATS],
}

impl Bots {
    /// Replaces each input that has the bot bit with that bot's buttons, leaving the bit set.
    pub fn fill(&mut self, state: &State, setup: &Setup, row: &mut Row) {
        self.fill_with([Strategy::Level(setup.options.bots); 2], state, setup, row);
    }

    /// Like [`fill`](Self::fill), with a strategy for Home and one for Away.
    pub fn fill_with(
        &mut self,
        strategies: [Strategy; 2],
        state: &State,
        setup: &Setup,
        row: &mut Row,
    ) {
        for seat in setup.seats() {
            let plan = &mut self.plans[seat.index()];
            if row[seat].is_bot() {
                let input = plan.follow(|last| {
                    let strategy = strategies[setup.team(seat).index()];
                    let row = Strategy::as_seen(strategies, setup, *row);
                    strategy.think(&View::new(
                        state,
                        setup,
                        &row,
                        seat,
                        strategy.difficulty(setup),
                        last,
                    ))
                });
                row[seat] = Input::from_bits(input.bits() | Input::BOT.bits());
            } else {
                *plan = InputPlan::default();
            }
        }
    }
}

/// Picks a job from who has the ball, and plans the next moment of it.
fn think(view: &View) -> InputPlan {
    let state = view.state;
    match (state.phase(), state.carrier()) {
        // The driver hands an idle seat to a bot, which must not start or spoil a person's run.
        _ if view.setup.trial().is_some() => view.wait(),
        (Phase::KickOff, _) if view.has_ball() => jobs::attack::kick_off(view),
        (Phase::KickOff | Phase::Goal | Phase::Over, _) => view.wait(),
        _ if view.me.is_knocked_out() => view.wait(),
        (_, None) => jobs::chase::plan(view),
        _ if view.has_ball() => jobs::attack::plan(view),
        (_, Some(actor)) if view.setup.team_of(actor) == view.team => {
            jobs::support::plan(view, state.ball.position)
        }
        (_, Some(Actor::Seat(carrier))) => jobs::defend::plan(view, carrier),
        (_, Some(Actor::Keeper(_))) => jobs::defend::hold_shape(view, state.ball.position, None),
    }
}
