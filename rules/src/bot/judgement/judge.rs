//! What a spot is worth and how safe a pass is. Worth is roughly the chance of a goal, from 0 to 1.

use super::route;
use crate::bot::view::View;
use crate::sim::{Fx, Team, Vec2, fx};

/// 0 at `low` and below, 1 at `high` and above, and a straight line between.
#[inline(always)]
pub(in crate::bot) fn ramp(value: Fx, low: Fx, high: Fx) -> Fx {
    (value.clamp(low, high) - low) / (high - low)
}

/// The worth of having the ball at `spot`, opponents aside.
pub(in crate::bot) fn threat(view: &View, spot: Vec2) -> Fx {
    let to_goal = view.target_goal() - spot;
    // Width counts for more than length, since it also narrows the angle.
    let distance = to_goal.x.hypot(to_goal.y * view.style.width_cost);
    let progress = Fx::ONE - ramp(distance, Fx::ZERO, view.pitch.half_length * fx!(2.2));
    let in_range = Fx::ONE - ramp(distance, fx!(6), view.style.range_m);
    fx!(0.02) + progress * view.style.progress_worth + in_range * in_range * view.style.range_worth
}

/// What losing the ball at `spot` costs.
pub(super) fn danger(view: &View, spot: Vec2) -> Fx {
    let remoteness = ramp(spot.distance(view.own_goal()), fx!(6), fx!(26));
    view.style.danger.lerp(view.style.danger / 7, remoteness)
}

/// How far `spot` will be from the nearest opponent in a moment, up to 8 m.
pub(in crate::bot) fn room(view: &View, spot: Vec2) -> Fx {
    let able = view.markers().filter(|marker| marker.is_able);
    nearest(able.map(|marker| marker.spot), spot, fx!(8))
}

/// The distance from `spot` to the nearest of `points`, up to `limit`.
pub(in crate::bot) fn nearest(points: impl Iterator<Item = Vec2>, spot: Vec2, limit: Fx) -> Fx {
    let gap = points
        .map(|point| point - spot)
        .min_by_key(|gap| gap.square());
    gap.map_or(limit, |gap| gap.length().min(limit))
}

/// The worth of receiving the ball at `spot`.
pub(in crate::bot) fn worth(view: &View, spot: Vec2) -> Fx {
    let freedom = ramp(room(view, spot), fx!(1), view.style.room_m);
    threat(view, spot) * view.style.marked_worth.lerp(fx!(1.08), freedom)
}

/// The chance that a ground pass gets from one point to the other: the ball's time to each point on
/// the way, against each opponent's. It sets off `head_start` seconds before they react.
pub(in crate::bot) fn lane(view: &View, [from, to]: [Vec2; 2], head_start: Fx) -> Fx {
    if route::wall_between(view, [from, to], None).is_some() {
        return Fx::ZERO;
    }
    let tuning = view.tuning;
    let (direction, length) = (to - from).unit_and_length();
    let seconds_a_metre = Fx::ONE / (tuning.pass_mps * fx!(0.85));
    let their_pace = tuning.run_mps * view.style.cut_out_pace;
    let opponents = view.markers().map(|marker| marker.spot);
    let margin = opponents.fold(fx!(3), |least, opponent| {
        let along = (opponent - from).dot(direction);
        if along < Fx::ZERO {
            return least;
        }
        let aside = (opponent - from).cross(direction).abs() + (along - length).max(Fx::ZERO);
        let running = (along.min(length) * seconds_a_metre - head_start).max(Fx::ZERO);
        least.min(aside - tuning.reach_m - running * their_pace)
    });
    ramp(margin, fx!(-0.9), fx!(0.9)) * (Fx::ONE - ramp(length, fx!(18), fx!(30)))
}

/// 1 when a side has just got the ball, falling to 0 as one player or the side keeps it. Both sides
/// take more risks as it falls, so that a stand-off cannot last.
pub(in crate::bot) fn patience(view: &View) -> Fx {
    Fx::ONE - ramp(view.state.ball.age().seconds(), fx!(2), fx!(8)).max(stalling(view))
}

/// From 0 to 1, how much it looks as if the side with the ball is only keeping it.
pub(in crate::bot) fn stalling(view: &View) -> Fx {
    let [home, away] = Team::ALL.map(|team| view.state.time_wasted(view.setup, team));
    ramp(home.max(away), fx!(0.25), fx!(0.55))
}

/// The expected worth of a move that wins `prize` with `chance`, and otherwise loses the ball at
/// `spot`.
pub(in crate::bot) fn gamble(view: &View, chance: Fx, prize: Fx, spot: Vec2) -> Fx {
    chance * prize - (Fx::ONE - chance) * danger(view, spot)
}
