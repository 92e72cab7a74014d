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
mod style;
#[cfg(test)]
mod tests;
mod view;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sim::{Actor, Input, Level, MAX_SEATS, Phase, Row, Seat, Setup, State, Team, Ticks};
pub use autopilot::Autopilot;
use difficulty::{BLIND_FOR, Difficulty};
use plan::InputPlan;
pub use scripted::tricks::{AfterTouch, Trick};
pub use strategy::{Strategy, UnknownStrategy, play_out};
pub use style::Style;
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
        self.follow_plans(setup, row, |seat, row, last| {
            let strategy = strategies[setup.team(seat).index()];
            let row = Strategy::as_seen(strategies, setup, *row);
            let difficulty = strategy.difficulty(setup);
            strategy.think(&View::new(state, setup, &row, seat, difficulty, last))
        });
    }

    /// Like [`fill`](Self::fill), with a level and numbers to judge by for Home and for Away.
    pub fn fill_styled(
        &mut self,
        teams: [(Level, &Style); 2],
        state: &State,
        setup: &Setup,
        row: &mut Row,
    ) {
        self.follow_plans(setup, row, |seat, row, last| {
            let (level, style) = teams[setup.team(seat).index()];
            let difficulty = Difficulty {
                style,
                ..Difficulty::of(level, setup)
            };
            think(&View::new(state, setup, row, seat, difficulty, last))
        });
    }

    fn follow_plans(
        &mut self,
        setup: &Setup,
        row: &mut Row,
        think: impl Fn(Seat, &Row, Input) -> InputPlan,
    ) {
        let concedes = Team::ALL.map(|team| row.has_concession() && is_conceding(setup, row, team));
        for seat in setup.seats() {
            let plan = &mut self.plans[seat.index()];
            if row[seat].is_bot() {
                let input = plan.follow(|last| think(seat, row, last));
                let input = input.with_concession(concedes[setup.team(seat).index()]);
                row[seat] = Input::from_bits(input.bits() | Input::BOT.bits());
            } else {
                *plan = InputPlan::default();
            }
        }
    }
}

/// Whether most of the people on `team` wish to concede. Its bots then do too.
fn is_conceding(setup: &Setup, row: &Row, team: Team) -> bool {
    let people = setup
        .seats_of(team)
        .map(|seat| row[seat])
        .filter(|it| !it.is_bot());
    2 * people.clone().filter(|it| it.is_conceding()).count() > people.count()
}

/// How much longer the bot is blind to an opponent's kick, counting from the start of the swing.
fn blind_for(view: &View) -> Ticks {
    let ball = &view.state.ball;
    let is_theirs = (ball.played_by()).is_some_and(|actor| view.setup.team_of(actor) != view.team);
    let since_swing = ball.age() + view.tuning.kick_windup_ticks;
    Ticks(BLIND_FOR.0.saturating_sub(since_swing.0) * u16::from(is_theirs))
}

/// Picks a job from who has the ball, and plans the next moment of it.
fn think(view: &View) -> InputPlan {
    let state = view.state;
    match (state.phase(), state.carrier()) {
        // The driver hands an idle seat to a bot, which must not start or spoil a person's run.
        _ if view.setup.trial().is_some() => view.wait(),
        (Phase::KickOff, _) if view.has_ball() => jobs::attack::kick_off(view),
        (Phase::KickOff | Phase::Goal | Phase::Foul | Phase::Over, _) => view.wait(),
        _ if view.me.is_knocked_out() => view.wait(),
        (_, None) if blind_for(view).is_running() => InputPlan::hold(view.last, blind_for(view)),
        _ if !view.has_ball() && view.chance(view.difficulty.slack / 2) => view.wait(),
        (_, None) => jobs::chase::plan(view),
        _ if view.has_ball() => jobs::attack::plan(view),
        (_, Some(Actor::Keeper(team))) if team == view.team => jobs::support::offer_to_keeper(view),
        (_, Some(actor)) if view.setup.team_of(actor) == view.team => {
            jobs::support::plan(view, state.ball.position)
        }
        (_, Some(Actor::Seat(carrier))) => jobs::defend::plan(view, carrier),
        (_, Some(Actor::Keeper(_))) => jobs::defend::hold_shape(view, state.ball.position, None),
    }
}
