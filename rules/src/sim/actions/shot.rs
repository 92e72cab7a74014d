//! Shooting: the charge, the kick and the after-touch.

use crate::sim::state::player::Kick;
use crate::sim::{
    Action, Actor, Button, Contact, Event, Flight, Fx, Player, Seat, Setup, State, Team, Ticks,
    Tuning, Vec2, aim, fx,
};

/// The fastest that a shot rises or falls, in metres a second. It stops a soft long shot from
/// becoming a lob.
const STEEPEST: Fx = fx!(6);

pub(in crate::sim) fn begin(player: &mut Player, tuning: &Tuning) {
    player.charged = Ticks::ZERO;
    player.begin(Action::Charge, tuning.charge_ticks);
}

/// Charges until the button is let go or the charge is full.
pub(in crate::sim) fn hold(player: &mut Player, team: Team, tuning: &Tuning) {
    player.charged = player.action_elapsed;
    if player.is_due() || !player.held.holds(Button::Shoot) {
        super::swing(player, tuning, Kick::Shot, direction(player, team));
    }
}

/// With no direction held, a shot goes for the middle of the goal.
pub(super) fn direction(player: &Player, team: Team) -> Vec2 {
    player.held.stick().unwrap_or(team.forward())
}

pub(in crate::sim) fn kick(
    state: &mut State,
    setup: &Setup,
    seat: Seat,
    contact: Contact,
) -> Event {
    let (tuning, player, ball) = (&setup.tuning, state.player(seat), &state.ball);
    let is_first_time = contact != Contact::Carried;
    let charge = if is_first_time {
        tuning.first_time_charge
    } else {
        player.charge(tuning)
    };
    let style = if ball.rebound.is_running() {
        Flight::Rebound
    } else if is_first_time {
        Flight::FirstTime
    } else if charge >= fx!(0.5) || player.has_power_shot() {
        Flight::Power
    } else {
        Flight::Placed
    };

    let spot = aim::shot_spot(setup, setup.team(seat), ball.position, player.aim);
    let line = spot.map_or(player.aim * fx!(20), |spot| spot - ball.position);
    let along = line.unit_or(player.aim);
    let speed = aim::shot_speed(state, setup, seat, charge);
    // Shots have no random error. They only drift the way that the shooter is running.
    let drift = along.left() * (along.cross(player.velocity) * tuning.shot_drift);
    let seconds = (line.length() / speed).max(fx!(0.1));
    let climb = tuning.shot_height_m * charge - ball.height;
    let rise = climb / seconds + tuning.gravity_mps2 * seconds / 2;

    state
        .ball
        .launch(along * speed + drift, rise.within(STEEPEST));
    state.ball.flight = style.into();
    state.ball.after_touch = tuning.after_touch_ticks;
    state.player_mut(seat).power_shots = 0;
    Event::Shot {
        seat,
        style,
        contact,
    }
}

/// Lets the shooter's stick bend a shot that has just left: sideways curls it, back lifts it.
pub(in crate::sim) fn after_touch(state: &mut State, tuning: &Tuning) {
    let Some(Actor::Seat(seat)) = state.ball.played_by() else {
        return;
    };
    let (shooter, ball) = (&state.players[seat.index()], &mut state.ball);
    let Some(stick) = shooter
        .held
        .stick()
        .filter(|_| ball.after_touch.is_running())
    else {
        return;
    };
    let along = ball.velocity.unit();
    if stick.dot(along) < fx!(-0.6) {
        ball.rise = ball
            .rise
            .toward(tuning.lift_mps, tuning.lift_mps2.per_tick());
        ball.velocity = ball
            .velocity
            .toward(Vec2::ZERO, tuning.lift_drag_mps2.per_tick());
        if ball.rise == tuning.lift_mps {
            ball.flight = Flight::Lob.into();
        }
    } else {
        // Only a change of stick counts, or holding a diagonal for the corner would curl it wide.
        ball.spin += along.cross(stick - shooter.aim).within(Fx::ONE) * tuning.curl_mps2;
    }
}
