//! Checking a state that came from outside, as the start of an excerpt of a match does.
//!
//! No check can show that a match ever reached it. This one shows that playing on from it is safe.

use super::State;
use crate::sim::{Actor, Fx, MAX_TICKS, Pitch, Player, Setup, Vec2, fx};

/// How far beyond the lines anything gets: the back of the deepest net, and more.
const BEYOND_M: Fx = fx!(6);
/// Faster than anything moves.
const BALL_MPS: Fx = fx!(80);
const BODY_MPS: Fx = fx!(40);
/// More spin than a kick gives, in metres a second squared.
const SPIN: Fx = fx!(80);
/// A count that is below this has room for all that a match can add.
const MOST_COUNTED: u8 = 100;

fn is_within(value: Fx, limit: Fx) -> bool {
    (-limit..=limit).contains(&value)
}

fn is_short(vector: Vec2, limit: Fx) -> bool {
    is_within(vector.x, limit) && is_within(vector.y, limit)
}

impl State {
    /// The state with these [bytes in use](State::bytes_in_use), if it could be from a match with
    /// `setup` that is not over.
    pub fn from_outside(bytes: &[u8], setup: &Setup) -> Option<Self> {
        let mut state: Self = bytemuck::Zeroable::zeroed();
        (bytemuck::bytes_of_mut(&mut state).get_mut(..bytes.len()))?.copy_from_slice(bytes);
        state.is_plausible(setup).then_some(state)
    }

    fn is_plausible(&self, setup: &Setup) -> bool {
        let (pitch, ball) = (setup.pitch(), &self.ball);
        let is_placed = |at: Vec2| {
            is_within(at.x, pitch.half_length + BEYOND_M)
                && is_within(at.y, pitch.half_width + BEYOND_M)
        };
        let is_body = |at, velocity| is_placed(at) && is_short(velocity, BODY_MPS);
        let is_way = |way| is_short(way, fx!(1.01));
        let is_player = |it: &Player| {
            is_body(it.position, it.velocity)
                && is_way(it.facing)
                && is_way(it.aim)
                && is_within(it.stamina, Fx::ONE)
                && it.health <= Player::FULL_HEALTH
                && it.power_shots < MOST_COUNTED
        };
        let is_present = |actor: Option<Actor>| {
            (actor.and_then(|it| it.seat())).is_none_or(|seat| setup.has(seat))
        };
        let notebook = &self.notebook;
        let mut counts = self.score.iter().chain(&notebook.own_goals);
        setup.trial().is_none()
            && !self.is_over()
            && self.tick.0 < MAX_TICKS
            && notebook.stoppage <= self.tick.0
            && notebook
                .sides
                .iter()
                .all(|side| side.next_taker < setup.options.size)
            && counts.all(|&count| count < MOST_COUNTED)
            && is_placed(ball.position)
            && is_short(ball.velocity, BALL_MPS)
            && is_within(ball.rise, BALL_MPS)
            && is_within(ball.height, Pitch::CEILING)
            && is_within(ball.spin, SPIN)
            && is_present(ball.carrier.get())
            && is_present(ball.played_by.get())
            && self.players.iter().all(is_player)
            && (self.keepers.iter()).all(|it| is_body(it.position, it.velocity))
            && (self.walls.iter()).all(|it| is_placed(it.centre) && is_way(it.normal))
            && is_placed(self.pickup.position)
    }
}
