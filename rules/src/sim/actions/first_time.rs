//! Playing an arriving ball without trapping it: first-time kicks, volleys and headers.
//!
//! The press may come at any time in a generous window, and the player then steps to the ball. So
//! who gets it is decided by where people stand, which a late input barely changes, and not by the
//! tick on which a button went down.

use crate::sim::state::player::Kick;
use crate::sim::{
    Action, Ball, Contact, Fx, Player, Seat, Setup, State, Team, Ticks, Tuning, Vec2, fx,
};

pub(in crate::sim) fn begin(player: &mut Player, tuning: &Tuning, kick: Kick) {
    player.kick = kick.into();
    player.charged = Ticks::ZERO;
    let longest = tuning.first_time_ticks + tuning.first_time_ticks + tuning.buffer_ticks;
    player.begin(Action::Meet, longest);
}

/// Ends the wait, so that the player can steer again, once the ball is clearly not coming.
pub(in crate::sim) fn wait(state: &mut State, setup: &Setup, seat: Seat) {
    let (ball, player) = (&state.ball, state.player(seat));
    let has_gone_by = ball.velocity.dot(player.position - ball.position) < Fx::ZERO
        && !ball
            .position
            .is_near(player.position, setup.tuning.reach_m * 3);
    if player.is_due() || has_gone_by || state.carrier().is_some() {
        state.player_mut(seat).run();
    }
}

/// The direction to the ball's path, at most 1 long. The player steps there while the stick aims.
pub(in crate::sim) fn approach(player: &Player, ball: &Ball) -> Vec2 {
    let ahead = ball.velocity * fx!(0.3);
    let spot = player
        .position
        .nearest_on(ball.position, ahead.unit(), ahead.length());
    ((spot - player.position) * fx!(2)).capped(fx!(1))
}

/// Whether the player has wound up, and so can play a ball too high or too fast to trap.
pub(in crate::sim) fn is_set(player: &Player, tuning: &Tuning) -> bool {
    player.action() == Action::Meet && player.action_elapsed >= tuning.kick_windup_ticks
}

/// Turns the wait into a kick, with whatever is left of its wind-up.
pub(in crate::sim) fn connect(player: &mut Player, team: Team, tuning: &Tuning) {
    let (kick, waited) = (player.kick.get(), player.action_elapsed);
    let aim = match kick {
        Kick::FirstTimeShot => super::shot::direction(player, team),
        _ => player.heading(),
    };
    super::swing(player, tuning, kick, aim);
    player.action_elapsed = waited;
}

/// Whether the current kick is a volley, a header or along the ground.
pub(in crate::sim) fn contact(player: &Player, ball: &Ball, tuning: &Tuning) -> Contact {
    match player.kick.get() {
        Kick::Pass | Kick::Lob | Kick::Shot => Contact::Carried,
        _ if ball.height > tuning.trap_height_m => Contact::Header,
        _ if ball.height > tuning.ball_radius_m * 2 => Contact::Volley,
        _ => Contact::FirstTime,
    }
}
