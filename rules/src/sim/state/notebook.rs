//! What the referee keeps track of. All of it stays zero under the first rules, and in a time trial.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sim::enums::stored_enum;
use crate::sim::{Fx, MAX_SEATS, Phase, Seat, Setup, State, Team, Tick, Ticks};

stored_enum! {
    /// What a keeper does with a ball from a team-mate.
    pub(in crate::sim) BackPass in BackPassByte {
        Caught,
        /// The keeper has held the ball since the opponents last had it.
        Cleared,
    }
}

stored_enum! {
    /// Whether a side has given the match up.
    pub(in crate::sim) Standing in StandingByte {
        Playing,
        Conceded,
    }
}

/// The referee's notes on one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub(in crate::sim) struct SideNotes {
    /// How long it has kept the ball, in half ticks of its allowance: see [`State::waste_rate`].
    pub wasted: u16,
    /// How long most of it has asked to concede.
    pub conceding: Ticks,
    pub back_pass: BackPassByte,
    pub standing: StandingByte,
    /// The place in the formation that takes its next kick-off.
    pub next_taker: u8,
    /// `Pod` allows no hidden padding.
    padding: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub(in crate::sim) struct Notebook {
    /// The ticks for which the clock has stood still.
    pub stoppage: u32,
    /// By [`Team::index`].
    pub sides: [SideNotes; 2],
    /// How often each seat has played the ball into its own net.
    pub own_goals: [u8; MAX_SEATS],
    /// `Pod` allows no hidden padding.
    padding: [u8; 2],
}

impl State {
    /// The ticks so far, less those for which the clock stood still.
    pub fn time_played(&self) -> Tick {
        self.tick.before(self.notebook.stoppage)
    }

    /// Whether the clock is standing still: from a goal or a foul until the kick-off after it.
    pub fn is_clock_stopped(&self, setup: &Setup) -> bool {
        match self.phase() {
            Phase::Play | Phase::Over => false,
            Phase::KickOff => self.notebook.stoppage > 0,
            Phase::Goal | Phase::Foul => setup.has_laws(),
        }
    }

    /// How much of the time that `team` may keep the ball is used up, from 0 to 1.
    pub fn time_wasted(&self, setup: &Setup, team: Team) -> Fx {
        match setup.tuning.time_wasting_ticks {
            Ticks::ZERO => Fx::ZERO,
            limit => Ticks(self.side(team).wasted / 2).share_of(limit),
        }
    }

    /// How much longer `team` may keep the ball where it is, unless there is no limit.
    pub fn time_to_waste(&self, setup: &Setup, team: Team) -> Option<Ticks> {
        let allowance = 2 * setup.tuning.time_wasting_ticks.0;
        let left = allowance.saturating_sub(self.side(team).wasted);
        (allowance > 0).then(|| Ticks(left.div_ceil(self.waste_rate(team))))
    }

    /// Time counts double for a side that is ahead, or has the ball in its own half.
    pub(in crate::sim) fn waste_rate(&self, team: Team) -> u16 {
        let is_ahead = self.score[team.index()] > self.score[team.other().index()];
        1 + u16::from(is_ahead | (team.view(self.ball.position).x <= Fx::ZERO))
    }

    /// Whether `team`'s keeper would catch a ball from a team-mate, and not kick it clear.
    pub fn may_pass_back(&self, team: Team) -> bool {
        self.side(team).back_pass.get() == BackPass::Caught
    }

    /// Whether `seat` has been booked, for playing the ball into its own net a second time.
    pub fn is_booked(&self, seat: Seat) -> bool {
        self.notebook.own_goals[seat.index()] > 1
    }

    /// How long until `team` concedes, while most of it is asking to.
    pub fn time_to_concede(&self, setup: &Setup, team: Team) -> Option<Ticks> {
        let (asked, needed) = (self.side(team).conceding, setup.tuning.concede_ticks);
        (asked.is_running()).then(|| Ticks(needed.0.saturating_sub(asked.0)))
    }

    /// The side that gave the match up.
    pub fn conceded(&self) -> Option<Team> {
        (Team::ALL.into_iter()).find(|&team| self.side(team).standing.get() == Standing::Conceded)
    }

    /// The side that is ahead, or whose opponents have conceded.
    pub fn winner(&self) -> Option<Team> {
        self.conceded().map(Team::other).or(self.leader())
    }

    pub(in crate::sim) fn side(&self, team: Team) -> &SideNotes {
        &self.notebook.sides[team.index()]
    }

    pub(in crate::sim) fn side_mut(&mut self, team: Team) -> &mut SideNotes {
        &mut self.notebook.sides[team.index()]
    }
}
