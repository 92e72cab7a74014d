//! Players run, turn and tire.
//!
//! Momentum helps the netcode. When a remote player's input is predicted wrongly, their body has
//! moved only a few centimetres off course by the time that the real input arrives.

use crate::sim::actions::first_time;
use crate::sim::math::sums::{Exact, Rough, Sums};
use crate::sim::state::player::Legs;
use crate::sim::{
    Action, Ball, Button, Character, Events, Fx, Player, Setup, State, Ticks, Tuning, Vec2,
};

const MAY_SPRINT: [Action; 3] = [Action::Run, Action::SlideWindup, Action::PunchWindup];

pub(in crate::sim) fn run(state: &mut State, setup: &Setup, _: &mut Events) {
    if setup.has_laws() {
        run_with::<Rough>(state, setup);
    } else {
        run_with::<Exact>(state, setup);
    }
}

#[inline(never)]
fn run_with<S: Sums>(state: &mut State, setup: &Setup) {
    let tuning = &setup.tuning;
    let paces = Character::ALL.map(|character| setup.build_of(character).pace);
    let breath = StaminaChange::new(tuning);
    let carrier = state.carrier();
    for (seat, player) in setup.seats().zip(&mut state.players) {
        update_stamina(player, tuning, breath);
        let pace = paces[setup.character(seat) as usize];
        let speed =
            |player: &Player| top_speed(player, tuning, carrier == Some(seat.into())).scaled(pace);
        if !player.is_doing(Action::Run) {
            follow_action::<S>(player, &state.ball, tuning, speed(player));
        } else if let Some(way) = player.held.stick() {
            steer::<S>(player, tuning, way.with_length(speed(player)), Some(way));
        } else if player.velocity == Vec2::ZERO {
            continue;
        } else {
            steer::<S>(player, tuning, Vec2::ZERO, None);
        }
        player.position = player.position.after_a_tick_at(player.velocity);
    }
}

#[cold]
fn follow_action<S: Sums>(player: &mut Player, ball: &Ball, tuning: &Tuning, speed: Fx) {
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
        Action::Dragback => steer::<S>(
            player,
            tuning,
            player.aim * tuning.dragback_mps,
            Some(player.aim),
        ),
        Action::Meet => {
            let wanted = first_time::approach(player, ball) * speed;
            steer::<S>(player, tuning, wanted, player.held.stick());
        }
        _ => {
            let stick = player.held.stick();
            let wanted = stick.map_or(Vec2::ZERO, |way| way.with_length(speed));
            steer::<S>(player, tuning, wanted, stick);
        }
    }
}

#[inline(always)]
pub(in crate::sim) fn steer<S: Sums>(
    player: &mut Player,
    tuning: &Tuning,
    velocity: Vec2,
    facing: Option<Vec2>,
) {
    let step = tuning.acceleration_mps2.per_tick();
    if player.velocity != velocity {
        player.velocity += S::capped(velocity - player.velocity, step);
    }
    if let Some(facing) = facing.filter(|&facing| facing != player.facing) {
        player.facing = player.facing.turned_with::<S>(facing, tuning.turn_radians);
    }
}

fn top_speed(player: &Player, tuning: &Tuning, has_ball: bool) -> Fx {
    let speed = if player.is_sprinting() {
        tuning.sprint_mps
    } else {
        tuning.run_mps
    };
    match (has_ball, player.action()) {
        (true, Action::Charge) => speed
            .scaled(tuning.carrier_pace)
            .scaled(tuning.charging_pace),
        (true, _) => speed.scaled(tuning.carrier_pace),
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
    // Most players, most of the time.
    if player.stamina == Fx::ONE && !player.held.holds(Button::Sprint) {
        player.legs = Legs::Easy.into();
        return;
    }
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
