//! What the referee is keeping track of: time-wasting, back-passes, set keepers and bookings.

use bevy::prelude::*;

use super::brush::Brush;
use super::gauges::OVERHEAD;
use super::labels::Lettering;
use crate::replay::metres;
use crate::sim::{Actor, Phase, TICKS_PER_SECOND, Team, Ticks};
use crate::view::Stage;
use crate::view::palette::{CAUTION, INK};
use crate::view::scene::motion::Motion;

/// The count is shown for this long before the whistle for time-wasting.
const WARNING: Ticks = Ticks(5 * TICKS_PER_SECOND as u16);
const KEEPER_RING_M: f32 = 1.15;

/// The side that has the ball in open play.
fn side_on_the_ball(stage: &Stage) -> Option<Team> {
    let player = stage.state.ball.played_by()?;
    (stage.state.phase() == Phase::Play).then(|| stage.setup.team_of(player))
}

/// The time until the whistle for time-wasting, once it is near.
fn countdown(stage: &Stage) -> Option<Ticks> {
    let left = stage
        .state
        .time_to_waste(&stage.setup, side_on_the_ball(stage)?)?;
    (left <= WARNING).then_some(left)
}

/// A ring that runs down round the ball, and marks under the keepers.
pub fn paint_on_grass(brush: &mut Brush, stage: &Stage, motion: &Motion) {
    if let Some(left) = countdown(stage) {
        let (at, share) = (motion.ball().with_z(0.0), metres(left.share_of(WARNING)));
        brush.ring(at, 2.4, 0.3, INK.with_alpha(0.4));
        brush.arc(at, 2.4, [0.0, share], 0.3, CAUTION);
    }
    for team in Team::ALL {
        let (at, state) = (motion.actor(Actor::Keeper(team)), &stage.state);
        let is_with_a_mate = side_on_the_ball(stage) == Some(team)
            && state.ball.played_by() != Some(Actor::Keeper(team));
        if is_with_a_mate && !state.may_pass_back(team) {
            let slash = vec3(0.7, 0.7, 0.0) * KEEPER_RING_M;
            brush.ring(at, KEEPER_RING_M, 0.16, CAUTION);
            brush.rod(at - slash, at + slash, 0.16, CAUTION);
        } else if state.are_keepers_set(&stage.setup) && state.phase() == Phase::Play {
            let used = state
                .phase_elapsed()
                .share_of(stage.setup.tuning.keeper_set_ticks);
            brush.arc(
                at,
                KEEPER_RING_M,
                [0.0, 1.0 - metres(used)],
                0.16,
                Color::WHITE,
            );
        }
    }
}

/// The seconds that are left, over the ball, and a yellow card beside whoever is booked.
pub fn paint_on_top(brush: &mut Brush, stage: &Stage, motion: &Motion) {
    for seat in stage
        .setup
        .seats()
        .filter(|&seat| stage.state.is_booked(seat))
    {
        let at = motion.actor(seat.into()) + OVERHEAD + vec3(0.85, 0.0, -0.5);
        brush.plate(at, vec2(0.56, 0.74), INK);
        brush.plate(at, vec2(0.44, 0.62), CAUTION);
    }
    if let Some(left) = countdown(stage) {
        let words = format!("SHOOT {}", u32::from(left.0).div_ceil(TICKS_PER_SECOND));
        let at = motion.ball().with_z(0.0) + OVERHEAD + Vec3::Z * 1.9;
        let height = brush.readable(at, 0.72);
        brush.plate(at, vec2(5.4, 1.35) * height, CAUTION);
        brush.words(words, at - Vec3::Z * 0.08, height, INK, Lettering::Display);
    }
}
