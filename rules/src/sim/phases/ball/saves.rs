//! A keeper reaches the ball, and catches, parries or clears it. Nothing here is random.

use super::possession::CLEARING;
use crate::sim::actions::pass;
use crate::sim::phases::keepers;
use crate::sim::{
    Actor, Contact, Event, Events, Fx, KeeperPose, Setup, State, Team, Ticks, Vec2, fx,
};

/// Under the laws, a keeper catches any ball that has been on its way for this long.
const IN_GOOD_TIME: Ticks = Ticks(30);

/// The distance from `team`'s keeper to the ball, if it is in reach.
pub(super) fn claim(state: &State, setup: &Setup, team: Team) -> Option<Fx> {
    let (ball, keeper, tuning) = (&state.ball, state.keeper(team), &setup.tuning);
    let offset = ball.position - keeper.position;
    if !offset.shorter_than(tuning.keeper_reach_m) {
        return None;
    }
    let is_down = keeper.pose() == KeeperPose::Down;
    let is_overhead = ball.height > tuning.keeper_height_m * fx!(0.85);
    let share = state.keeper_vigour(setup) / if is_down || is_overhead { 2 } else { 1 };
    let height = tuning.keeper_height_m / if is_down { 3 } else { 1 };
    let has_just_played = (ball.played_by() == Some(Actor::Keeper(team)) || is_down)
        && ball.age < tuning.kicker_wait_ticks
        && team.view(ball.velocity).x > Fx::ZERO;
    (offset.shorter_than(tuning.keeper_reach_m * share)
        && ball.height <= height
        && !has_just_played)
        .then(|| offset.length())
}

pub(super) fn stop(state: &mut State, setup: &Setup, team: Team, events: &mut Events) {
    let (ball, tuning, seat) = (state.ball, &setup.tuning, Actor::Keeper(team));
    // Otherwise a shot from anywhere would buy a rebound in front of the goal.
    let has_watched_it = setup.has_laws() && ball.age >= IN_GOOD_TIME;
    let caught = has_watched_it || ball.velocity.shorter_than(tuning.keeper_catch_mps);
    let is_theirs = ball
        .played_by()
        .is_some_and(|actor| setup.team_of(actor) != team);
    if is_theirs && ball.flight().is_shot() && keepers::is_goalbound(&ball, setup, team, Fx::ZERO) {
        events.push(Event::Save { seat, team, caught });
    }

    if let Some(Actor::Seat(passer)) = ball.played_by()
        && caught
        && !(is_theirs || state.may_pass_back(team) || state.is_spilled())
    {
        events.push(Event::BackPass { seat: passer });
        return kick_clear(state, setup, team, events);
    }

    let keeper = &mut state.keepers[team.index()];
    if caught {
        keeper.adopt(KeeperPose::Hold);
        state.ball.give_to(seat);
        state.ball.rebound = Ticks::ZERO;
        events.push(Event::Possession { seat });
    } else {
        // Off the fingertips it goes wide; off the body it comes back out, for whoever follows up.
        let wide = ((ball.position.y - keeper.position.y) / tuning.keeper_reach_m).within(Fx::ONE);
        let direction = team.view(Vec2::new(fx!(0.5), wide)).unit();
        keeper.adopt(KeeperPose::Down);
        state.ball.launch(
            direction * (ball.velocity.length() * tuning.parry_bounce),
            tuning.pop_mps / 2,
        );
        state.ball.untouchable = CLEARING;
        state.ball.rebound = tuning.rebound_ticks;
    }
}

/// Lobs the ball up the pitch first time, to nobody.
fn kick_clear(state: &mut State, setup: &Setup, team: Team, events: &mut Events) {
    let seat = Actor::Keeper(team);
    state.keepers[team.index()].adopt(KeeperPose::Ready);
    state.ball.give_to(seat);
    pass::send(state, setup, None, team.forward(), true);
    state.ball.untouchable = CLEARING + CLEARING;
    events.push(Event::Pass {
        seat,
        to: None,
        lob: true,
        contact: Contact::FirstTime,
    });
}
