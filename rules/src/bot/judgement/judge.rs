//! What a spot is worth and how safe a pass is. Worth is roughly the chance of a goal, from 0 to 1.

use crate::bot::view::{View, position_in};
use crate::sim::{Fx, Vec2, fx};

/// 0 at `low` and below, 1 at `high` and above, and a straight line between.
pub(in crate::bot) fn ramp(value: Fx, low: Fx, high: Fx) -> Fx {
    (value.clamp(low, high) - low) / (high - low)
}

/// The worth of having the ball at `spot`, opponents aside.
pub(in crate::bot) fn threat(view: &View, spot: Vec2) -> Fx {
    let to_goal = view.target_goal() - spot;
    // Width counts for more than length, since it also narrows the angle.
    let distance = to_goal.x.hypot(to_goal.y * fx!(1.25));
    let progress = Fx::ONE - ramp(distance, Fx::ZERO, view.pitch.half_length * fx!(2.2));
    let in_range = Fx::ONE - ramp(distance, fx!(6), fx!(19));
    fx!(0.02) + progress * fx!(0.27) + in_range * in_range * fx!(0.3)
}

/// What losing the ball at `spot` costs.
pub(super) fn danger(view: &View, spot: Vec2) -> Fx {
    fx!(0.14) - ramp(spot.distance(view.own_goal()), fx!(6), fx!(26)) * fx!(0.12)
}

/// How far `spot` will be from the nearest opponent in a moment, up to 8 m.
pub(in crate::bot) fn room(view: &View, spot: Vec2) -> Fx {
    let keeper = view.state.keeper(view.team.other()).position;
    let able = view.opponents().filter(|player| player.can_take_ball());
    nearest(
        able.map(|player| position_in(player, fx!(0.2)))
            .chain([keeper]),
        spot,
        fx!(8),
    )
}

/// The distance from `spot` to the nearest of `points`, up to `limit`.
pub(in crate::bot) fn nearest(points: impl Iterator<Item = Vec2>, spot: Vec2, limit: Fx) -> Fx {
    points.fold(limit, |least, point| {
        if point.is_near(spot, least) {
            point.distance(spot)
        } else {
            least
        }
    })
}

/// The worth of receiving the ball at `spot`.
pub(in crate::bot) fn worth(view: &View, spot: Vec2) -> Fx {
    threat(view, spot) * fx!(0.62).lerp(fx!(1.08), ramp(room(view, spot), fx!(1), fx!(6)))
}

/// The chance that a ground pass gets from one point to the other: the ball's time to each point on
/// the way, against each opponent's. It sets off `head_start` seconds before they react.
pub(in crate::bot) fn lane(view: &View, [from, to]: [Vec2; 2], head_start: Fx) -> Fx {
    let tuning = view.tuning;
    let (direction, length) = ((to - from).unit(), from.distance(to));
    let pace = tuning.pass_mps * fx!(0.85);
    let keeper = view.state.keeper(view.team.other()).position;
    let opponents = view
        .opponents()
        .map(|player| position_in(player, fx!(0.2)))
        .chain([keeper]);
    let margin = opponents.fold(fx!(3), |least, opponent| {
        let along = (opponent - from).dot(direction);
        if along < Fx::ZERO {
            return least;
        }
        let aside = (opponent - from).cross(direction).abs() + (along - length).max(Fx::ZERO);
        let running = (along.min(length) / pace - head_start).max(Fx::ZERO);
        least.min(aside - tuning.reach_m - running * tuning.run_mps * fx!(0.6))
    });
    ramp(margin, fx!(-0.9), fx!(0.9)) * (Fx::ONE - ramp(length, fx!(18), fx!(30)))
}

/// 1 when the carrier has just got the ball, falling to 0 after a few seconds. Both sides take more
/// risks as it falls, so that a stand-off cannot last for ever.
pub(in crate::bot) fn patience(view: &View) -> Fx {
    Fx::ONE - ramp(view.state.ball.age().seconds(), fx!(2), fx!(8))
}

/// The expected worth of a move that wins `prize` with `chance`, and otherwise loses the ball at
/// `spot`.
pub(in crate::bot) fn gamble(view: &View, chance: Fx, prize: Fx, spot: Vec2) -> Fx {
    chance * prize - (Fx::ONE - chance) * danger(view, spot)
}
