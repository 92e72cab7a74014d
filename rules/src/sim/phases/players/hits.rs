//! Punches and abilities take effect: damage, knock-back, knockouts and the return from them.
//!
//! All of a tick's blows are gathered before any lands, so two who punch together are both hit.

use crate::sim::actions::punch;
use crate::sim::{
    Action, Event, Events, Fx, MAX_SEATS, Player, Seat, Setup, State, Vec2, abilities, contest, fx,
};

/// The blows of one tick.
#[derive(Default)]
pub(in crate::sim) struct Blows {
    /// Damage by target and then by attacker, before either character's strength is applied.
    damage: [[Option<Fx>; MAX_SEATS]; MAX_SEATS],
}

impl Blows {
    pub(in crate::sim) fn add(&mut self, attacker: Seat, target: Seat, damage: Fx) {
        self.damage[target.index()][attacker.index()] = Some(damage);
    }
}

#[inline]
pub(in crate::sim) fn land(state: &mut State, setup: &Setup, events: &mut Events) {
    let is_due = |player: &Player| {
        player.completes(Action::PunchWindup) || player.completes(Action::AbilityWindup)
    };
    if state.players.iter().any(is_due) {
        exchange_blows(state, setup, events);
    }
}

#[inline(never)]
fn exchange_blows(state: &mut State, setup: &Setup, events: &mut Events) {
    let tuning = &setup.tuning;
    let mut blows = Blows::default();
    abilities::trigger_all(state, setup, &mut blows, events);
    for seat in setup.seats() {
        if state.player(seat).completes(Action::PunchWindup) {
            let target = punch::target(state, setup, seat);
            if let Some(target) = target {
                blows.add(seat, target, tuning.strike_damage);
            }
            punch::follow_through(state.player_mut(seat), tuning, target.is_some());
            events.push(Event::Punch { seat });
        }
    }

    let damage = &blows.damage;
    for target in setup.seats() {
        // Only the heaviest blow counts, so ganging up cannot take all of someone's health at once.
        let dealt =
            |seat: Seat| Some(damage[target.index()][seat.index()]? * setup.build(seat).strength);
        let by_weight = setup.seats().filter_map(|seat| Some((seat, -dealt(seat)?)));
        if let Some(attacker) = contest::best_seat(state, setup, by_weight)
            && let Some(dealt) = dealt(attacker)
        {
            hit(state, setup, [attacker, target], dealt, events);
        }
    }
}

fn hit(
    state: &mut State,
    setup: &Setup,
    [attacker, target]: [Seat; 2],
    dealt: Fx,
    events: &mut Events,
) {
    let tuning = &setup.tuning;
    let offset = state.player(target).position - state.player(attacker).position;
    let away = offset.unit_or(setup.team(attacker).forward());
    if state.is_carrier(target) {
        state
            .ball
            .launch(away * tuning.spill_mps, tuning.spill_mps * fx!(0.6));
    }

    let player = state.player_mut(target);
    let damage = (dealt / setup.build(target).strength)
        .to_int()
        .min(player.health.into()) as u8;
    player.health -= damage;
    player.velocity = away * tuning.knock_back_mps;
    events.push(Event::Hit {
        seat: attacker,
        target,
        damage,
    });
    if player.is_knocked_out() {
        player.begin(Action::Stagger, tuning.stagger_ticks);
        events.push(Event::Knockout {
            seat: target,
            by: attacker,
        });
    } else {
        stun(player, setup);
    }
}

/// Stuns a player, unless they are still protected from the last hit.
pub(in crate::sim) fn stun(player: &mut Player, setup: &Setup) {
    let tuning = &setup.tuning;
    if !player.is_protected() {
        player.begin(Action::Stunned, tuning.stun_ticks);
        player.guard = tuning.stun_ticks + tuning.stun_guard_ticks;
    }
}

impl Setup {
    /// Where `seat` returns after a knockout: beside its own goal, on a spot that no other shares.
    pub fn respawn_spot(&self, seat: Seat) -> Vec2 {
        let (pitch, place) = (self.pitch(), i32::from(self.place(seat)));
        let side = if place % 2 == 0 { 1 } else { -1 };
        let out = Fx::ONE * (1 + place / 2);
        self.team(seat).view(Vec2::new(
            out - pitch.half_length,
            (pitch.goal_half_width + Fx::ONE) * side,
        ))
    }
}

pub(super) fn respawn(player: &mut Player, setup: &Setup, seat: Seat) {
    player.position = setup.respawn_spot(seat);
    player.velocity = Vec2::ZERO;
    player.facing = setup.team(seat).forward();
    player.health = Player::FULL_HEALTH;
    player.stamina = Fx::ONE;
    player.guard = setup.tuning.respawn_guard_ticks;
    player.run();
}
