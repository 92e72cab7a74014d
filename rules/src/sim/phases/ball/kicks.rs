//! The carrier lets the ball go: a kick whose swing has ended, or a keeper's throw.

use crate::sim::actions::{first_time, pass, shot};
use crate::sim::state::player::Kick;
use crate::sim::{
    Action, Actor, Contact, Event, Events, Fx, KeeperPose, Seat, Setup, State, Team, aim, contest,
    fx,
};

/// A team-mate is open when no opponent is this near the ball's way there, in metres.
const OPEN: Fx = fx!(3);

pub(in crate::sim) fn release(state: &mut State, setup: &Setup, events: &mut Events) {
    match state.carrier() {
        Some(Actor::Seat(seat)) if state.player(seat).completes(Action::Kick) => {
            events.push(kick(state, setup, seat));
        }
        Some(Actor::Keeper(team)) => throw(state, setup, team, events),
        _ => {}
    }
}

fn kick(state: &mut State, setup: &Setup, seat: Seat) -> Event {
    let player = state.player(seat);
    let contact = first_time::contact(player, &state.ball, &setup.tuning);
    let event = match player.kick.get() {
        Kick::Shot | Kick::FirstTimeShot => shot::kick(state, setup, seat, contact),
        Kick::Pass | Kick::Lob | Kick::FirstTimePass => pass::kick(state, setup, seat, contact),
    };
    let player = state.player_mut(seat);
    player.run();
    player.ball_wait = setup.tuning.kicker_wait_ticks;
    event
}

/// Rolls the ball to a team-mate who is open; or, when time is up, lobs it to the one with most room.
fn throw(state: &mut State, setup: &Setup, team: Team, events: &mut Events) {
    let (tuning, from) = (&setup.tuning, state.ball.position);
    let held = state.keeper(team).pose_elapsed;
    let is_late = held >= tuning.keeper_release_ticks;
    if held < tuning.keeper_hold_ticks && !is_late {
        return;
    }
    let room = |lane| aim::clearance(state, setup, team.other(), lane, OPEN * 3);
    let mates = setup
        .seats_of(team)
        .map(|seat| (seat, state.player(seat).position))
        .filter(|&(seat, spot)| {
            // Never back across the goal.
            !state.player(seat).is_knocked_out() && team.view(spot - from).x > Fx::ONE
        });
    let open = mates
        .clone()
        .filter(|&(_, spot)| spot.is_near(from, fx!(20)) && room([from, spot]) >= OPEN);
    let rolled = contest::best_seat(
        state,
        setup,
        open.map(|(seat, spot)| (seat, -room([spot, spot]))),
    );
    let (to, lob) = match rolled {
        Some(seat) => (Some(seat), false),
        None if is_late => (
            contest::best_seat(
                state,
                setup,
                mates.map(|(seat, spot)| (seat, -room([spot, spot]))),
            ),
            true,
        ),
        None => return,
    };
    pass::send(state, setup, to, team.forward(), lob);
    if !lob {
        state.ball.height = Fx::ZERO;
    }
    state.keepers[team.index()].adopt(KeeperPose::Ready);
    events.push(Event::Pass {
        seat: Actor::Keeper(team),
        to,
        lob,
        contact: Contact::Carried,
    });
}
