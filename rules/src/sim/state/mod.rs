//! Everything that changes during a match.

pub(super) mod ball;
pub(super) mod keeper;
pub(super) mod notebook;
pub(super) mod pickup;
mod plausible;
pub(super) mod player;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::course::Progress;
use super::enums::stored_enum;
use super::{
    Actor, Ball, Flight, Fx, Keeper, MAX_SEATS, Pickup, Player, Seat, Setup, Team, Tick, Ticks,
    Vec2, Wall, phases,
};
use notebook::Notebook;
use pickup::Stage;

stored_enum! {
    /// Where a match stands. The state stores the position in this list, so add to its end.
    pub Phase in PhaseByte {
        /// Everyone waits for the carrier to start.
        KickOff,
        /// The ball is live.
        Play,
        /// The ball settles in the net.
        Goal,
        /// The final whistle has gone.
        Over,
        /// The referee has stopped play, and the other side will kick off.
        Foul,
    }
}

stored_enum! {
    /// Which part of the match is being played.
    pub(super) Period in PeriodByte {
        NormalTime,
        GoldenGoal,
    }
}

/// A match at one tick. A snapshot is a copy of it, and a checksum is a hash of its bytes.
///
/// A new field goes at the end, and stays zero under the rules that came before it. Then it changes
/// no stored checksum: see [`State::bytes_in_use`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct State {
    /// The number of rows stepped.
    pub tick: Tick,
    /// The ball.
    pub ball: Ball,
    pub(super) players: [Player; MAX_SEATS],
    /// Each seat's wall, standing or not.
    pub(super) walls: [Wall; MAX_SEATS],
    pub(super) keepers: [Keeper; 2],
    pub(super) pickup: Pickup,
    pub(super) progress: Progress,
    pub(super) phase_elapsed: Ticks,
    /// Goals, by [`Team::index`].
    pub score: [u8; 2],
    phase: PhaseByte,
    pub(super) period: PeriodByte,
    /// Always zero, because a desync report writes a length here. The first release's state ends
    /// with it.
    padding: [u8; 2],
    pub(super) notebook: Notebook,
}

const _: () = assert!(
    size_of::<State>() <= 1280,
    "rollback copies the state many times a tick"
);
const _: () = assert!(
    std::mem::offset_of!(State, padding) + 2 == State::FIRST_BYTES,
    "stored checksums cover these bytes, so a new field goes after them"
);
const _: () = assert!(
    cfg!(target_endian = "little"),
    "the checksum reads the state as bytes"
);

impl State {
    /// The size of the state in the first release. No field within it may move.
    pub const FIRST_BYTES: usize = 1016;

    /// The match lined up for its first kick-off, or a run at its start.
    pub fn new(setup: &Setup) -> Self {
        let mut state = Self::zeroed();
        if let Some(trial) = setup.trial() {
            phases::trial::start::line_up(&mut state, setup, trial);
            return state;
        }
        for seat in setup.seats() {
            state.player_mut(seat).health = Player::FULL_HEALTH;
        }
        phases::kick_off::line_up(&mut state, setup, setup.first_kick_off);
        state
    }

    /// A hash that is the same on every machine that has the same state.
    pub fn checksum(&self) -> u64 {
        xxh3_64(self.bytes_in_use())
    }

    /// The [`State::FIRST_BYTES`], and any later ones up to the last that is not zero. A match
    /// therefore has the same bytes in a build that has added fields which its rules do not use.
    pub fn bytes_in_use(&self) -> &[u8] {
        without_unused_end(bytemuck::bytes_of(self))
    }

    /// Where the match stands.
    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    /// The time since the current phase began.
    pub fn phase_elapsed(&self) -> Ticks {
        self.phase_elapsed
    }

    /// Whether the final whistle has gone.
    pub fn is_over(&self) -> bool {
        self.phase() == Phase::Over
    }

    /// Whether the match has gone to golden goal.
    pub fn is_golden_goal(&self) -> bool {
        self.period.get() == Period::GoldenGoal
    }

    /// The team that is ahead.
    pub fn leader(&self) -> Option<Team> {
        Team::ALL
            .into_iter()
            .find(|team| self.score[team.index()] > self.score[team.other().index()])
    }

    /// What the scoreboard shows: the time left, or in golden goal the time played in it.
    pub fn clock_ticks(&self, setup: &Setup) -> u32 {
        setup.options.full_time().0.abs_diff(self.time_played().0)
    }

    /// Who has the ball.
    #[inline]
    pub fn carrier(&self) -> Option<Actor> {
        self.ball.carrier.get()
    }

    /// Whether `seat` has the ball.
    #[inline]
    pub fn is_carrier(&self, seat: Seat) -> bool {
        self.ball.carrier == Actor::Seat(seat).into()
    }

    /// Whether the ball is loose because it was knocked from its carrier, who did not kick it.
    pub(super) fn is_spilled(&self) -> bool {
        self.carrier().is_none() && self.ball.flight() == Flight::WalkedIn
    }

    /// One seat's player.
    #[inline]
    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    /// One team's keeper.
    pub fn keeper(&self, team: Team) -> &Keeper {
        &self.keepers[team.index()]
    }

    /// Where a player or keeper stands.
    pub fn position_of(&self, actor: Actor) -> Vec2 {
        match actor {
            Actor::Seat(seat) => self.player(seat).position,
            Actor::Keeper(team) => self.keeper(team).position,
        }
    }

    /// The share of their speed and reach that the keepers have left. They tire in golden goal, so
    /// that it ends.
    pub fn keeper_vigour(&self, setup: &Setup) -> Fx {
        if !self.is_golden_goal() {
            return Fx::ONE;
        }
        let played = Ticks(self.clock_ticks(setup).try_into().unwrap_or(u16::MAX));
        Fx::ONE.lerp(
            setup.tuning.keeper_tired,
            played.share_of(setup.tuning.keeper_tiring_ticks),
        )
    }

    /// Whether the keepers are set, as they are for a while after a kick-off. They then stay back,
    /// read any curl, and are quicker, so that no routine from the centre spot beats them.
    #[inline]
    pub fn are_keepers_set(&self, setup: &Setup) -> bool {
        match self.phase() {
            Phase::KickOff => setup.tuning.keeper_set_ticks.is_running() && setup.trial.is_none(),
            Phase::Play => {
                self.phase_elapsed < setup.tuning.keeper_set_ticks && setup.trial.is_none()
            }
            Phase::Goal | Phase::Foul | Phase::Over => false,
        }
    }

    /// How long the keepers take to dive for a ball with this `spin`, and how fast they then do.
    pub(crate) fn keeper_reflexes(&self, setup: &Setup, spin: Fx) -> (Ticks, Fx) {
        let (reaction, speed) = (
            setup.tuning.keeper_reaction_ticks,
            setup.tuning.keeper_dive_mps,
        );
        if self.are_keepers_set(setup) {
            return (Ticks(reaction.0 / 3), speed * 3 / 2);
        }
        let puzzling = (spin.abs() * setup.tuning.keeper_curl_delay).to_int();
        (reaction + Ticks(puzzling as u16), speed)
    }

    /// The pickup that is announced or ready, if any.
    pub fn pickup(&self) -> Option<&Pickup> {
        (self.pickup.stage.get() != Stage::Absent).then_some(&self.pickup)
    }

    /// The defenders' walls that are standing, each with the seat that raised it.
    pub fn walls(&self) -> impl Iterator<Item = (Seat, &Wall)> {
        let is_any = (self.walls.iter()).fold(0, |any, wall| any | wall.remaining.0) != 0;
        (0..if is_any { MAX_SEATS as u8 } else { 0 })
            .map(|seat| (Seat(seat), &self.walls[usize::from(seat)]))
            .filter(|(_, wall)| wall.remaining.is_running())
    }

    /// A seat's player, to change. A state that is changed outside [`step`](super::step) no longer
    /// follows from its log, so this is for experiments and tests.
    #[inline]
    pub fn player_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.players[seat.index()]
    }

    pub(super) fn enter(&mut self, phase: Phase) {
        self.phase = phase.into();
        self.phase_elapsed = Ticks::ZERO;
    }
}

#[inline]
fn without_unused_end(mut bytes: &[u8]) -> &[u8] {
    while bytes.len() > State::FIRST_BYTES
        && let [rest @ .., 0] = bytes
    {
        bytes = rest;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_fields_are_in_use_only_up_to_the_last_that_is_not_zero() {
        let mut grown = [0; State::FIRST_BYTES + 16];
        assert_eq!(without_unused_end(&grown).len(), 1016);
        grown[1020] = 1;
        assert_eq!(without_unused_end(&grown).len(), 1021);
    }
}
