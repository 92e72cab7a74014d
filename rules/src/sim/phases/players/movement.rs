//! Players run, turn and tire.
//!
//! Momentum helps the netcode. When a remote player's input is predicted wrongly, their body has
//! moved only a few centimetres off course by the time that the real input arrives.

use crate::sim::actions::first_time;
use crate::sim::state::player::Legs;
use crate::sim::{
    Action, Ball, Button, Character, Events, Fx, Player, Setup, State, Ticks, Tuning, Vec2,
};

const MAY_SPRINT: [Action; 3] = [Action::Run, Action::SlideWindup, Action::PunchWindup];

pub(in crate::sim) fn run(state: &mut State, setup: &Setup, _: &mut Events) {
    let tuning = &setup.tuning;
    let paces = Character::ALL.map(|character| setup.build_of(character).pace);
    let breath = StaminaChange::new(tuning);
    // This is three short loops because the processor can then overlap several players' work.
    for seat in setup.seats() {
        update_stamina(state.player_mut(seat), tuning, breath);
    }
    for seat in setup.seats() {
        let (has_ball, pace) = (
            state.is_carrier(seat),
            paces[setup.character(seat) as usize],
        );
        let player = &mut state.players[seat.index()];
        let speed = top_speed(player, tuning, has_ball) * pace;
        if player.is_doing(Action::Run) {
            follow_stick(player, tuning, speed);
        } else {
            follow_action(player, &state.ball, tuning, speed);
        }
    }
    for seat in setup.seats() {
        let player = state.player_mut(seat);
        player.position += player.velocity.per_tick();
    }
}

#[inline(always)]
fn follow_stick(player: &mut Player, tuning: &Tuning, speed: Fx) {
    let stick = player.held.stick();
    steer(
        player,
        tuning,
        stick.map_or(Vec2::ZERO, |way| way.with_length(speed)),
        stick,
    );
}

#[cold]
fn follow_action(player: &mut Player, ball: &Ball, tuning: &Tuning, speed: Fx) {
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
            let wanted = first_time::approach(player, ball) * speed;
            steer(player, tuning, wanted, player.held.stick());
        }
        _ => follow_stick(player, tuning, speed),
    }
}

#[inline(always)]
pub(in crate::sim) fn steer(
    player: &mut Player,
    tuning: &Tuning,
    velocity: Vec2,
    facing: Option<Vec2>,
) {
    let step = tuning.acceleration_mps2.per_tick();
    player.velocity = player.velocity.toward(velocity, step);
    if let Some(facing) = facing.filter(|&facing| facing != player.facing) {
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

/// What a tick does to stamina.
#[derive(Clone, Copy)]
struct StaminaChange {
    sprinting: Fx,
    resting: Fx,
}

impl StaminaChange {
    fn new(tuning: &Tuning) -> Self {
        Self {
            sprinting: -Ticks(1).share_of(tuning.stamina_ticks),
            resting: Ticks(1).share_of(tuning.stamina_refill_ticks),
        }
    }
}

/// Decides whether the player sprints, and spends or restores stamina.
fn update_stamina(player: &mut Player, tuning: &Tuning, breath: StaminaChange) {
    let is_winded = player.stamina == Fx::ZERO
        || (player.legs.get() == Legs::Winded && player.stamina < tuning.second_wind);
    let wants_to = player.held.holds(Button::Sprint)
        && player.held.direction().is_some()
        && MAY_SPRINT.iter().any(|&action| player.is_doing(action));
    let legs = match (is_winded, wants_to) {
        (true, _) => Legs::Winded,
        (false, true) => Legs::Sprinting,
        (false, false) => Legs::Easy,
    };
    let change = if legs == Legs::Sprinting && !player.fresh_legs.is_running() {
        breath.sprinting
    } else {
        breath.resting
    };
    player.legs = legs.into();
    player.stamina = (player.stamina + change).clamp(Fx::ZERO, Fx::ONE);
}
