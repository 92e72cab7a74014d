//! Players run, turn and tire.
//!
//! Momentum is part of the netcode: a wrong guess about a remote stick moves a heavy body only a
//! few centimetres before the truth arrives.

use crate::sim::actions::first_time;
use crate::sim::player::Legs;
use crate::sim::{Action, Button, Fx, Player, Setup, State, Ticks, Tuning, Vec2};

pub(super) fn run(state: &mut State, setup: &Setup) {
    let tuning = &setup.tuning;
    for seat in setup.seats() {
        let has_ball = state.is_carrier(seat);
        let player = &mut state.players[seat.index()];
        breathe(player, tuning);
        let speed = top_speed(player, tuning, has_ball) * setup.build(seat).pace;
        match player.action() {
            Action::Dash => {}
            Action::Slide
            | Action::GetUp
            | Action::FollowThrough
            | Action::Stunned
            | Action::Stagger
            | Action::Down => {
                player.velocity = player
                    .velocity
                    .toward(Vec2::ZERO, tuning.skid_mps2.per_tick());
            }
            Action::Dragback => steer(
                player,
                tuning,
                player.aim * tuning.dragback_mps,
                Some(player.aim),
            ),
            Action::Meet => {
                let wanted = first_time::approach(player, &state.ball) * speed;
                steer(player, tuning, wanted, player.held.stick());
            }
            _ => {
                let stick = player.held.stick();
                steer(player, tuning, stick.unwrap_or_default() * speed, stick);
            }
        }
        player.position += player.velocity.per_tick();
    }
}

pub(super) fn steer(player: &mut Player, tuning: &Tuning, velocity: Vec2, facing: Option<Vec2>) {
    player.velocity = player
        .velocity
        .toward(velocity, tuning.acceleration_mps2.per_tick());
    if let Some(facing) = facing {
        player.facing = player.facing.turned_toward(facing, tuning.turn_radians);
    }
}

fn top_speed(player: &Player, tuning: &Tuning, has_ball: bool) -> Fx {
    let speed = if player.is_sprinting() {
        tuning.sprint_mps
    } else {
        tuning.run_mps
    };
    match (has_ball, player.action()) {
        (true, Action::Charge) => speed * tuning.carrier_pace * tuning.charging_pace,
        (true, _) => speed * tuning.carrier_pace,
        (false, _) => speed,
    }
}

/// Decides whether the player sprints, and spends or restores stamina.
fn breathe(player: &mut Player, tuning: &Tuning) {
    let is_winded = player.stamina == Fx::ZERO
        || (player.legs.get() == Legs::Winded && player.stamina < tuning.second_wind);
    let wants_to = player.held.holds(Button::Sprint)
        && player.held.direction().is_some()
        && matches!(
            player.action(),
            Action::Run | Action::SlideWindup | Action::StrikeWindup
        );
    let legs = match (is_winded, wants_to) {
        (true, _) => Legs::Winded,
        (false, true) => Legs::Sprinting,
        (false, false) => Legs::Easy,
    };
    let change = if legs == Legs::Sprinting && !player.fresh_legs.is_running() {
        -Ticks(1).share_of(tuning.stamina_ticks)
    } else {
        Ticks(1).share_of(tuning.stamina_refill_ticks)
    };
    player.legs = legs.into();
    player.stamina = (player.stamina + change).clamp(Fx::ZERO, Fx::ONE);
}
