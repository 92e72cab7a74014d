//! The defender's wall: a short barrier that stops opponents and any low ball that is loose.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::{Ability, AbilityUse};
use crate::sim::{Fx, State, Ticks, Tuning, Vec2};

pub(super) const ABILITY: Ability = Ability {
    cooldown: |tuning| tuning.wall_cooldown_ticks,
    trigger_all,
};

/// A defender's wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct Wall {
    /// The middle of its foot.
    pub centre: Vec2,
    /// The unit vector that it faces along.
    pub normal: Vec2,
    /// How much longer it stands.
    pub remaining: Ticks,
    /// `Pod` allows no hidden padding.
    padding: u16,
}

impl Wall {
    /// The wall's two ends, on the ground.
    pub fn ends(&self, tuning: &Tuning) -> [Vec2; 2] {
        let half = self.normal.left() * tuning.wall_half_length_m;
        [self.centre - half, self.centre + half]
    }

    /// The point along the wall that is nearest to `point`.
    pub(crate) fn nearest(&self, point: Vec2, tuning: &Tuning) -> Vec2 {
        let along = self.normal.left();
        self.centre
            + along
                * (point - self.centre)
                    .dot(along)
                    .within(tuning.wall_half_length_m)
    }

    /// Whether something that moves from `from` to `to` goes through it.
    fn is_crossed(&self, from: Vec2, to: Vec2, tuning: &Tuning) -> bool {
        let side = |point: Vec2| (point - self.centre).dot(self.normal).signum();
        let along = (to - self.centre).cross(self.normal).abs();
        side(from) != Fx::ZERO
            && side(from) != side(to)
            && along < tuning.wall_half_length_m + tuning.ball_radius_m
    }
}

fn trigger_all(
    AbilityUse {
        player,
        wall,
        setup,
        ..
    }: AbilityUse,
) {
    let normal = player.heading();
    let centre = player.position + normal * setup.tuning.wall_ahead_m;
    *wall = Wall {
        centre,
        normal,
        remaining: setup.tuning.wall_ticks,
        padding: 0,
    };
}

/// The loose ball's velocity after any wall that it would go through on this tick.
pub(in crate::sim) fn deflection(state: &State, tuning: &Tuning) -> Option<Vec2> {
    let ball = &state.ball;
    let next = ball.position + ball.velocity.per_tick();
    let mut crossed = state.walls().map(|(_, wall)| wall).filter(|wall| {
        ball.height < tuning.wall_height_m && wall.is_crossed(ball.position, next, tuning)
    });
    let wall = crossed.next()?;
    // Bouncing off the first of two would favour the lower seat, so the ball comes straight back.
    if crossed.next().is_some() {
        return Some(-ball.velocity * tuning.body_bounce);
    }
    let facing_ball = wall.normal * (ball.position - wall.centre).dot(wall.normal).signum();
    Some(ball.velocity.bounced(facing_ball, tuning.body_bounce))
}
