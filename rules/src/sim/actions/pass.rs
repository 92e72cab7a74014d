//! Passing: a tap goes along the grass, a hold goes through the air.

use crate::sim::state::player::Kick;
use crate::sim::{
    Action, Actor, Button, Contact, Event, Flight, Fx, Player, Seat, Setup, State, Ticks, Tuning,
    Vec2, aim,
};

pub(in crate::sim) fn begin(player: &mut Player, tuning: &Tuning) {
    player.charged = Ticks::ZERO;
    player.begin(Action::AimPass, tuning.lob_hold_ticks);
}

/// Waits to learn whether the press is a tap or a hold.
pub(in crate::sim) fn hold(player: &mut Player, tuning: &Tuning) {
    if !player.held.holds(Button::Pass) {
        super::swing(player, tuning, Kick::Pass, player.heading());
    } else if player.is_due() {
        super::swing(player, tuning, Kick::Lob, player.heading());
    }
}

/// Plays the ball to the team-mate whom the passer aims at, or else straight along the aim.
pub(in crate::sim) fn kick(
    state: &mut State,
    setup: &Setup,
    seat: Seat,
    contact: Contact,
) -> Event {
    let player = state.player(seat);
    let (direction, lob) = (player.aim, player.kick.get() == Kick::Lob);
    let to = aim::receiver(state, setup, seat, direction);
    send(state, setup, to, direction, lob);
    Event::Pass {
        seat: Actor::Seat(seat),
        to,
        lob,
        contact,
    }
}

/// Launches a pass or a throw at `to`, or along `direction` if there is nobody.
pub(in crate::sim) fn send(
    state: &mut State,
    setup: &Setup,
    to: Option<Seat>,
    direction: Vec2,
    lob: bool,
) {
    let tuning = &setup.tuning;
    let from = state.ball.position;
    let receiver = to.map(|seat| state.player(seat));
    let (velocity, rise, flight) = if lob {
        let seconds = aim::lob_seconds(tuning);
        let carry = receiver.map_or(direction * tuning.lob_m, |mate| {
            aim::lead(setup, mate, seconds) - from
        });
        // No faster than a pass, or the receiver could not trap it.
        let speed = (carry.length() / seconds).min(tuning.pass_mps);
        (carry.unit() * speed, tuning.lob_rise_mps, Flight::Cross)
    } else {
        let line = receiver.map_or(direction, |mate| aim::pass_spot(setup, from, mate) - from);
        (
            line.unit_or(direction) * tuning.pass_mps,
            Fx::ZERO,
            Flight::Pass,
        )
    };
    state.ball.launch(velocity, rise);
    state.ball.flight = flight.into();
}
