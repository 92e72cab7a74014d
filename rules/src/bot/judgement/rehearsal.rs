//! Looking ahead: a plan is played on a copy of the match, against simple stand-ins for the others.
//!
//! A tick is so cheap that this is simpler than modelling spin, keepers and slides a second time.
//! Each rehearsal has a fixed longest length, and each decision a fixed number of them.

use super::judge;
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::View;
use crate::sim::{Action, Button, Event, Fx, Input, Row, Seat, State, Ticks, fx, step};

/// The stand-ins decide this often, and not at all until the first such time has passed.
const STAND_IN_REACTION: u16 = 7;

/// How a rehearsal ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::bot) enum Outcome {
    Scored,
    /// The bot's team took the ball.
    Won,
    /// The opponents took it, stopped it or scored.
    Lost,
    /// It was knocked from its carrier.
    Spilled,
    Undecided,
}

/// A plan, played until the ball's fate is known or the time is up.
pub(in crate::bot) struct Rehearsal {
    pub(in crate::bot) outcome: Outcome,
    end: State,
}

impl Rehearsal {
    pub(in crate::bot) fn of(view: &View, mut plan: InputPlan, longest: Ticks) -> Self {
        let (mut end, mut row) = (*view.state, Row::default());
        for seat in view.setup.seats() {
            row[seat] = carry_on(view, &mut end, seat);
        }
        for tick in 1..=longest.0 {
            if tick % STAND_IN_REACTION == 0 {
                react(view, &end, &mut row);
            }
            row[view.seat] = plan.follow(|last| InputPlan::hold(last, longest));
            let carrier = end.carrier();
            let events = step(&mut end, view.setup, &row);
            let outcome = events.iter().find_map(|event| match *event {
                Event::Goal { team, .. } if team == view.team => Some(Outcome::Scored),
                Event::Possession { seat }
                    if seat == view.seat.into() && end.carrier().is_none() =>
                {
                    None
                }
                Event::Possession { seat } if view.setup.team_of(seat) == view.team => {
                    Some(Outcome::Won)
                }
                Event::Hit { target, .. } if carrier == Some(target.into()) => {
                    Some(Outcome::Spilled)
                }
                Event::Goal { .. }
                | Event::Foul { .. }
                | Event::Possession { .. }
                | Event::Save { .. }
                | Event::Block { .. } => Some(Outcome::Lost),
                _ => None,
            });
            // A first-time kick begins with taking the ball.
            let is_kicking = end.player(view.seat).is_doing(Action::Kick);
            if let Some(outcome) = outcome.filter(|_| !is_kicking) {
                return Self { outcome, end };
            }
        }
        Self {
            outcome: Outcome::Undecided,
            end,
        }
    }

    /// What the end of it is worth to the bot's team, which began it with the ball.
    pub(in crate::bot) fn worth(&self, view: &View) -> Fx {
        let (after, ball) = (&view.of_copy(&self.end), self.end.ball.position);
        let odds = match self.outcome {
            Outcome::Scored => return view.style.rehearsed_goal,
            Outcome::Won => Fx::ONE,
            Outcome::Undecided if after.has_ball() => Fx::ONE,
            Outcome::Undecided => fx!(0.5),
            Outcome::Spilled => fx!(0.3),
            Outcome::Lost => Fx::ZERO,
        };
        judge::gamble(after, odds, judge::worth(after, ball), ball)
    }
}

/// The input that keeps `seat` running as it is. What the bot has not yet seen is undone.
fn carry_on(view: &View, state: &mut State, seat: Seat) -> Input {
    use Action::{AbilityWindup, PunchWindup, SlideWindup};
    let player = state.player_mut(seat);
    let is_winding_up = matches!(player.action(), SlideWindup | PunchWindup | AbilityWindup);
    if is_winding_up && seat != view.seat && !view.has_seen(player) {
        player.run();
    }
    let mut input = Input::default();
    if !player.velocity.shorter_than(fx!(2)) {
        input = stick(player.velocity);
    }
    if player.is_sprinting() {
        input = input.with(Button::Sprint);
    }
    if player.is_doing(Action::Charge) {
        input = input.with(Button::Shoot);
    }
    input
}

/// Whoever is near the ball's way goes for it, and an opponent who reaches a carrier goes in.
fn react(view: &View, state: &State, row: &mut Row) {
    let (ball, tuning) = (&state.ball, view.tuning);
    let carrying_team = state.carrier().map(|actor| view.setup.team_of(actor));
    let (way, speed) = ball.velocity.unit_and_length();
    let lead = if carrying_team.is_some() {
        fx!(0.25)
    } else {
        Fx::ONE
    };
    for seat in view.setup.seats() {
        if seat == view.seat || carrying_team == Some(view.setup.team(seat)) {
            continue;
        }
        let player = state.player(seat);
        let spot = match carrying_team {
            Some(_) => ball.position + ball.velocity * lead,
            None => player.position.nearest_on(ball.position, way, speed * lead),
        };
        let gap = spot - player.position - player.velocity * fx!(0.12);
        if !gap.shorter_than(fx!(6)) {
            continue;
        }
        let goes_in =
            carrying_team == Some(view.team) && gap.shorter_than(tuning.slide_reach_m + fx!(0.8));
        row[seat] = stick(gap).with(if goes_in {
            Button::Pass
        } else {
            Button::Sprint
        });
    }
}
