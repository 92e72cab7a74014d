//! Where a loose ball is going, and who gets there first.

use super::route;
use crate::bot::view::{View, position_in};
use crate::sim::{Fx, Player, Vec2, fx};

/// The seconds between samples.
const INTERVAL: Fx = fx!(0.1);
const SAMPLES: usize = 24;

/// The ball's path, roughly: it knows gravity, the grass, the boards and walls, but not spin or the goals.
pub(in crate::bot) struct Forecast {
    /// The position and height after each interval.
    path: [(Vec2, Fx); SAMPLES],
}

/// When and where someone can first play the ball.
#[derive(Clone, Copy)]
pub(in crate::bot) struct Interception {
    pub(in crate::bot) seconds: Fx,
    pub(in crate::bot) spot: Vec2,
    pub(in crate::bot) height: Fx,
}

impl Forecast {
    pub(in crate::bot) fn new(view: &View) -> Self {
        let (tuning, mut ball) = (view.tuning, view.state.ball);
        let path = std::array::from_fn(|_| {
            if ball.height > Fx::ZERO || ball.rise > Fx::ZERO {
                ball.height = ball.height_after(INTERVAL, tuning.gravity_mps2);
                ball.rise -= tuning.gravity_mps2 * INTERVAL;
                if ball.height <= Fx::ZERO {
                    ball.height = Fx::ZERO;
                    ball.rise = -ball.rise * tuning.grass_bounce;
                    ball.velocity = ball.velocity * tuning.grass_grip;
                }
            } else {
                ball.velocity = ball
                    .velocity
                    .toward(Vec2::ZERO, tuning.rolling_drag_mps2 * INTERVAL);
            }
            let free = ball.position + ball.velocity * INTERVAL;
            if ball.height < tuning.wall_height_m
                && let Some(wall) = route::wall_between(view, [ball.position, free], None)
            {
                let side = (ball.position - wall.centre).dot(wall.normal).signum();
                ball.velocity = ball
                    .velocity
                    .bounced(wall.normal * side, tuning.body_bounce);
                return (ball.position, ball.height);
            }
            ball.position = view.pitch.inside(free, tuning.ball_radius_m);
            if ball.position != free {
                let normal = (ball.position - free).unit();
                ball.velocity = ball.velocity.bounced(normal, tuning.wall_bounce);
            }
            (ball.position, ball.height)
        });
        Self { path }
    }

    /// When and where `player` can first reach the ball, while it is no higher than `highest`.
    pub(in crate::bot) fn meeting(
        &self,
        view: &View,
        player: &Player,
        highest: Fx,
    ) -> Interception {
        let tuning = view.tuning;
        let delay = if player.can_take_ball() {
            fx!(0.12)
        } else {
            fx!(0.45)
        };
        let start = position_in(player, fx!(0.12));
        let timed = self
            .path
            .iter()
            .zip(1..)
            .map(|(&(spot, height), count)| (INTERVAL * count, spot, height));
        let mut range = tuning.reach_m * fx!(0.7) - tuning.run_mps * delay;
        let stride = tuning.run_mps * INTERVAL;
        for (seconds, spot, height) in timed {
            range += stride;
            if height <= highest && range > Fx::ZERO && start.is_near(spot, range) {
                return Interception {
                    seconds,
                    spot,
                    height,
                };
            }
        }
        let (spot, height) = self.path[SAMPLES - 1];
        let seconds =
            (delay + start.distance(spot) / tuning.run_mps).max(INTERVAL * SAMPLES as i32);
        Interception {
            seconds,
            spot,
            height,
        }
    }
}
