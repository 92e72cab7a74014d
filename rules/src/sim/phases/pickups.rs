//! Pickups are announced, appear, and go to whoever is nearest, by the same contest as the ball.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::sim::state::pickup::Stage;
use crate::sim::{Event, Events, Fx, PickupKind, Player, Setup, State, Tuning, Vec2, contest, fx};

pub(super) fn cycle(state: &mut State, setup: &Setup, events: &mut Events) {
    let (tuning, elapsed) = (&setup.tuning, state.pickup.elapsed);
    match state.pickup.stage.get() {
        Stage::Absent if setup.is_brawl() && elapsed >= tuning.pickup_gap_ticks => {
            announce(state, setup, events)
        }
        Stage::Announced if elapsed >= tuning.pickup_notice_ticks => {
            state.pickup.enter(Stage::Ready)
        }
        Stage::Ready if elapsed >= tuning.pickup_ticks => state.pickup.enter(Stage::Absent),
        Stage::Ready => offer(state, setup, events),
        Stage::Absent | Stage::Announced => {}
    }
}

fn announce(state: &mut State, setup: &Setup, events: &mut Events) {
    // A hash of the tick needs no generator in the state, and comes out the same after a rollback.
    let draw = xxh3_64_with_seed(&state.tick.0.to_le_bytes(), setup.seed);
    let item = [
        PickupKind::Health,
        PickupKind::Stamina,
        PickupKind::PowerShot,
    ][(draw % 3) as usize];
    let across = [fx!(-0.7), fx!(-0.35), fx!(0.35), fx!(0.7)][(draw / 3 % 4) as usize];
    state.pickup.position = Vec2::new(Fx::ZERO, setup.pitch().half_width * across);
    state.pickup.kind = item.into();
    state.pickup.enter(Stage::Announced);
    events.push(Event::Announce { item });
}

fn offer(state: &mut State, setup: &Setup, events: &mut Events) {
    let (spot, item) = (state.pickup.position, state.pickup.kind());
    let claims = setup.seats().filter_map(|seat| {
        let player = state.player(seat);
        (player.position.is_near(spot, setup.tuning.pickup_reach_m) && !player.is_knocked_out())
            .then(|| (seat, player.position.distance(spot)))
    });
    if let Some(seat) = contest::best_seat(state, setup, claims) {
        grant(state.player_mut(seat), item, &setup.tuning);
        state.pickup.enter(Stage::Absent);
        events.push(Event::Pickup { seat, item });
    }
}

fn grant(player: &mut Player, item: PickupKind, tuning: &Tuning) {
    match item {
        PickupKind::Health => player.health = Player::FULL_HEALTH,
        PickupKind::Stamina => {
            player.stamina = Fx::ONE;
            player.fresh_legs = tuning.fresh_legs_ticks;
        }
        PickupKind::PowerShot => player.power_shots = 1,
    }
}
