//! Who has the ball. This rule replaces the network owner that a ball has in most online games.
//!
//! Everyone who can reach the ball makes a claim, and the nearest wins. Every machine works that
//! out from the same state, so no machine has to ask another.

use super::saves;
use crate::sim::actions::first_time;
use crate::sim::contest::{self, ContestOutcome};
use crate::sim::phases::players::hits;
use crate::sim::{Action, Actor, Event, Events, Fx, Seat, Setup, State, Team, Ticks, Vec2, fx};

/// How long a ball that has popped up or been deflected is left alone, so that it gets clear.
pub(in crate::sim) const CLEARING: Ticks = Ticks(8);

/// Why someone has no claim on the ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ineligible {
    /// It is too far away.
    OutOfReach,
    /// It is theirs already.
    Carrying,
    /// A team-mate has it.
    TeamMate,
    /// They have only just kicked it, lost it or missed it, or are stunned.
    Recovering,
    /// It has only just popped up or been deflected.
    Clearing,
    /// It is too fast to trap, and does not hit them.
    TooFast,
    /// It is over them.
    TooHigh,
    /// The carrier has only just taken it, or is about as near to it.
    Shielded,
}

pub(in crate::sim) fn settle(state: &mut State, setup: &Setup, events: &mut Events) {
    let Some(carrier) = open_to_claims(state) else {
        if let Some(Actor::Seat(seat)) = state.carrier() {
            dodge(state, setup, seat, events);
        }
        return;
    };
    if !is_out_of_everyones_reach(state, setup, carrier) {
        award(state, setup, carrier, events);
    }
}

#[inline(never)]
fn award(state: &mut State, setup: &Setup, carrier: Option<Seat>, events: &mut Events) {
    // The carrier is not in the contest: a challenge counts only if it already beats the carrier.
    let entries = claims(state, setup, carrier).filter_map(|(actor, it)| Some((actor, it.ok()?)));
    let outcome = contest::settle(state, setup, entries);
    if let Some(loser) = carrier.filter(|_| outcome != ContestOutcome::NoEntries) {
        dispossess(state, setup, loser, outcome, events);
    }
    match outcome {
        ContestOutcome::NoEntries => {}
        ContestOutcome::Won(Actor::Keeper(team)) => saves::stop(state, setup, team, events),
        ContestOutcome::Won(Actor::Seat(seat)) if is_too_fast(state, setup, seat) => {
            deflect(state, setup, seat, events)
        }
        ContestOutcome::Won(Actor::Seat(seat)) => take(state, setup, seat, events),
        ContestOutcome::Tied => {
            state.ball.launch(Vec2::ZERO, setup.tuning.pop_mps);
            state.ball.untouchable = CLEARING + CLEARING;
            events.push(Event::Tie);
        }
    }
}

/// A fast check for the usual case, in which nobody is near enough to claim the ball.
fn is_out_of_everyones_reach(state: &State, setup: &Setup, carrier: Option<Seat>) -> bool {
    let (ball, tuning) = (state.ball.position, &setup.tuning);
    let longest = (tuning.reach_m.max(tuning.slide_reach_m)).max(tuning.keeper_reach_m);
    let is_near = |spot: Vec2| spot.is_near(ball, longest);
    let is_rival = |seat| is_near(state.player(seat).position) && Some(seat) != carrier;
    !setup.seats().any(is_rival) && !state.keepers.iter().any(|it| is_near(it.position))
}

/// The player who has the ball, if any, unless it is safe: in a keeper's hands, or in a dragback.
#[inline]
pub(super) fn open_to_claims(state: &State) -> Option<Option<Seat>> {
    match state.carrier() {
        Some(Actor::Keeper(_)) => None,
        Some(Actor::Seat(seat)) if state.player(seat).action() == Action::Dragback => None,
        carrier => Some(carrier.and_then(Actor::seat)),
    }
}

/// Each player's distance from the ball, or why they cannot claim it. Keepers in reach are
/// included.
#[inline]
pub(in crate::sim) fn claims(
    state: &State,
    setup: &Setup,
    carrier: Option<Seat>,
) -> impl Iterator<Item = (Actor, Result<Fx, Ineligible>)> {
    let players = setup.seats().map(move |seat| {
        let claim = match carrier {
            Some(carrier) => challenge(state, setup, seat, carrier),
            None => claim(state, setup, seat),
        };
        (Actor::Seat(seat), claim)
    });
    let keepers = Team::ALL
        .into_iter()
        // Under the laws a keeper takes it off a team-mate too, so nobody can hide it behind them.
        .filter(move |&team| {
            setup.has_laws() || carrier.is_none_or(|seat| setup.team(seat) != team)
        })
        .filter_map(|team| Some((Actor::Keeper(team), Ok(saves::claim(state, setup, team)?))));
    players.chain(keepers)
}

/// The distance from `seat` to the ball, if it is theirs to take.
fn claim(state: &State, setup: &Setup, seat: Seat) -> Result<Fx, Ineligible> {
    let (ball, player, tuning) = (&state.ball, state.player(seat), &setup.tuning);
    let offset = ball.position - player.position;
    if !offset.shorter_than(player.reach(tuning)) {
        return Err(Ineligible::OutOfReach);
    } else if !player.can_take_ball() {
        return Err(Ineligible::Recovering);
    } else if ball.untouchable.is_running() {
        return Err(Ineligible::Clearing);
    }
    let height = if is_too_fast(state, setup, seat) {
        // A shot passes a team-mate by, and meets an opponent only if it is going at the body.
        let is_ours = ball.played_by().map(|actor| setup.team_of(actor)) == Some(setup.team(seat));
        let is_at_body = offset.dot(ball.velocity) < Fx::ZERO
            && offset.shorter_than(tuning.body_radius_m + tuning.ball_radius_m);
        if is_ours || !is_at_body {
            return Err(Ineligible::TooFast);
        }
        tuning.trap_height_m.lerp(tuning.header_height_m, fx!(0.5))
    } else if player.action() == Action::Slide {
        tuning.trap_height_m / 2
    } else if first_time::is_set(player, tuning) {
        tuning.header_height_m
    } else {
        tuning.trap_height_m
    };
    (ball.height <= height)
        .then(|| offset.length())
        .ok_or(Ineligible::TooHigh)
}

/// A claim on a carried ball. A slide needs only to reach it; on foot, one must be clearly nearer to
/// it than the carrier, which is why a sprinter's long touches are easy to take.
fn challenge(state: &State, setup: &Setup, seat: Seat, carrier: Seat) -> Result<Fx, Ineligible> {
    if seat == carrier {
        return Err(Ineligible::Carrying);
    }
    let distance = claim(state, setup, seat)?;
    if setup.team(seat) == setup.team(carrier) {
        return Err(Ineligible::TeamMate);
    }
    let (ball, tuning) = (&state.ball, &setup.tuning);
    let is_exposed = ball.age >= tuning.settle_ticks
        && distance + tuning.shield_m < ball.position.distance(state.player(carrier).position);
    (is_exposed || state.player(seat).action() == Action::Slide)
        .then_some(distance)
        .ok_or(Ineligible::Shielded)
}

fn is_too_fast(state: &State, setup: &Setup, seat: Seat) -> bool {
    state.carrier().is_none()
        && !state.ball.velocity.shorter_than(setup.tuning.trap_mps)
        && !first_time::is_set(state.player(seat), &setup.tuning)
}

/// Makes every slide that would have reached the ball miss, for the rest of that slide.
fn dodge(state: &mut State, setup: &Setup, carrier: Seat, events: &mut Events) {
    let (spot, range) = (
        state.player(carrier).position,
        setup.tuning.slide_reach_m + setup.tuning.dribble_m,
    );
    let mut has_dodged = false;
    for seat in setup.seats_of(setup.team(carrier).other()) {
        let player = state.player(seat);
        if player.action() == Action::Slide
            && player.can_take_ball()
            && player.position.is_near(spot, range)
        {
            state.player_mut(seat).ball_wait = setup.tuning.slide_ticks;
            has_dodged = true;
        }
    }
    if has_dodged {
        events.push(Event::Dodge { seat: carrier });
    }
}

fn dispossess(
    state: &mut State,
    setup: &Setup,
    loser: Seat,
    outcome: ContestOutcome,
    events: &mut Events,
) {
    let winner = outcome.winner().and_then(Actor::seat);
    let tackler = winner.filter(|&seat| state.player(seat).action() == Action::Slide);
    let player = state.player_mut(loser);
    player.run();
    player.ball_wait = setup.tuning.loser_wait_ticks;
    if let Some(seat) = tackler {
        hits::stun(player, setup);
        events.push(Event::Tackle {
            seat,
            target: loser,
        });
    }
}

fn take(state: &mut State, setup: &Setup, seat: Seat, events: &mut Events) {
    state.ball.give_to(seat.into());
    let player = state.player_mut(seat);
    if player.action() == Action::Meet {
        first_time::connect(player, setup.team(seat), &setup.tuning);
    } else {
        player.velocity = player.velocity.capped(setup.tuning.sprint_mps);
        player.run();
    }
    events.push(Event::Possession { seat: seat.into() });
}

fn deflect(state: &mut State, setup: &Setup, seat: Seat, events: &mut Events) {
    let normal = (state.ball.position - state.player(seat).position).unit();
    let ball = &mut state.ball;
    let velocity = ball.velocity.bounced(normal, Fx::ONE) * setup.tuning.body_bounce;
    ball.launch(velocity, setup.tuning.pop_mps / 2);
    ball.untouchable = CLEARING;
    events.push(Event::Block { seat });
}
