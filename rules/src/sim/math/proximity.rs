//! A fast first pass for collisions, which finds the pairs of bodies that might be touching.

use crate::sim::{Actor, Fx, MAX_SEATS, Seat, State, Team, Vec2};

/// The seats, and then the keepers.
const BODIES: usize = MAX_SEATS + 2;

/// Packs `x` and `y` into one number, so that one subtraction gives the gap on both axes.
fn pack(x: i32, y: i32) -> i32 {
    (y << 16).wrapping_add(x)
}

/// In 256ths of a metre.
fn coarse(length: Fx) -> i32 {
    length.bits() >> 8
}

/// Calls `meet` once for each pair of bodies that is less than `range` apart, and for a few more.
/// Seats that the match does not have are among them.
#[inline]
pub(in crate::sim) fn close_pairs(state: &State, range: Fx, mut meet: impl FnMut([Actor; 2])) {
    // Treat the list as a circle, and test each body against the next half of it. That covers each
    // pair once.
    let mut ring = [0; BODIES + BODIES / 2];
    let spot = |at: Vec2| pack(coarse(at.x), coarse(at.y));
    for (entry, player) in ring.iter_mut().zip(&state.players) {
        *entry = spot(player.position);
    }
    for (entry, keeper) in ring[MAX_SEATS..].iter_mut().zip(&state.keepers) {
        *entry = spot(keeper.position);
    }
    ring.copy_within(..BODIES / 2, BODIES);

    // Test against a square whose side is a power of two, so that one mask checks both gaps.
    let half = (coarse(range).unsigned_abs() + 2).next_power_of_two() as i32;
    let (middle, outside) = (pack(half, half), !pack(2 * half - 1, 2 * half - 1));
    let is_close = |a: i32, b: i32| a.wrapping_add(middle).wrapping_sub(b) & outside == 0;
    for step in 1..BODIES / 2 + 1 {
        let close: [bool; BODIES] = std::array::from_fn(|at| is_close(ring[at], ring[at + step]));
        if close == [false; BODIES] {
            continue;
        }
        std::hint::cold_path();
        // Bodies exactly opposite in the circle would be paired twice, so only half of them are
        // tested.
        let firsts = if step == BODIES / 2 { step } else { BODIES };
        for at in (0..firsts).filter(|&at| close[at]) {
            meet([at, (at + step) % BODIES].map(actor));
        }
    }
}

fn actor(body: usize) -> Actor {
    match Seat::new(body as u8) {
        Some(seat) => Actor::Seat(seat),
        None => Actor::Keeper(Team::ALL[body - MAX_SEATS]),
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;

    #[test]
    fn each_pair_in_range_is_met_once_and_none_that_is_well_out_of_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut within = |metres: i32| Fx::from_bits(random.i32(-metres << 16..metres << 16));
        for _ in 0..5_000 {
            let (mut state, range) = (State::zeroed(), Fx::ONE + within(1) * 3 / 5);
            let middle = Vec2::new(within(36), within(26));
            let players = state.players.iter_mut().map(|it| &mut it.position);
            for spot in players.chain(state.keepers.iter_mut().map(|it| &mut it.position)) {
                *spot = middle + Vec2::new(within(3), within(3));
            }
            let mut met = [[0; BODIES]; BODIES];
            close_pairs(&state, range, |pair| {
                let [a, b] = pair.map(|it| (0..BODIES).find(|&body| actor(body) == it).unwrap());
                met[a.max(b)][a.min(b)] += 1;
            });
            for (a, b) in (0..BODIES).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let gap = state.position_of(actor(a)) - state.position_of(actor(b));
                assert!(met[a][b] == 1 || !gap.shorter_than(range));
                assert!(met[a][b] == 0 || met[a][b] == 1 && gap.shorter_than(range * 3));
            }
        }
    }
}
