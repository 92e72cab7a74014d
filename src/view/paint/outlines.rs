//! Draws each player's and the ball's confirmed position, with a line to the predicted one.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use crate::replay::metres;
use crate::sim::{Actor, State, Team};
use crate::view::Stage;
use crate::view::palette::INK;
use crate::view::scene::motion::Motion;

const COLOUR: Color = Color::srgb(1.0, 0.45, 0.95);
const WIDTH_M: f32 = 0.06;

/// Insert this to have the confirmed positions outlined.
#[derive(Resource)]
pub struct Outlines;

pub(in crate::view) fn paint(brush: &mut Brush, stage: &Stage, motion: &Motion, confirmed: &State) {
    if !stage.marks_people || confirmed.tick == stage.state.tick {
        return;
    }
    let ball = ground(confirmed.ball.position).with_z(metres(confirmed.ball.height));
    let seats = stage.setup.seats().map(Actor::Seat);
    // A dark edge keeps them clear of any kit.
    for (width, colour) in [(2.0 * WIDTH_M, INK), (WIDTH_M, COLOUR)] {
        for actor in seats.clone().chain(Team::ALL.map(Actor::Keeper)) {
            let at = ground(confirmed.position_of(actor));
            brush.ring(at, 0.5 + width / 2.0, width, colour);
            brush.rod(at, motion.actor(actor), width, colour);
        }
        brush.halo(ball, 0.3 + width / 2.0, width, colour);
        brush.rod(ball, motion.ball(), width, colour);
    }
}
