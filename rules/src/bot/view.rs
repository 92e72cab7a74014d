//! The match as one bot sees it at the moment of a decision.

use std::cell::Cell;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::difficulty::Difficulty;
use super::plan::{InputPlan, stick};
use crate::sim::{
    Button, Character, Fx, Input, Pitch, Player, Row, Seat, Setup, State, Team, Ticks, Tuning,
    Vec2, fx,
};

pub(super) struct View<'a> {
    pub(super) state: &'a State,
    pub(super) setup: &'a Setup,
    pub(super) tuning: &'a Tuning,
    pub(super) pitch: Pitch,
    pub(super) seat: Seat,
    pub(super) team: Team,
    pub(super) me: &'a Player,
    pub(super) difficulty: Difficulty,
    /// What the bot held on the tick before.
    pub(super) last: Input,
    /// Read only for its bot bits, which say who the people are.
    row: &'a Row,
    whim: Cell<u64>,
}

impl<'a> View<'a> {
    pub(super) fn new(
        state: &'a State,
        setup: &'a Setup,
        row: &'a Row,
        seat: Seat,
        difficulty: Difficulty,
        last: Input,
    ) -> Self {
        let team = setup.team(seat);
        let [a, b, c, d] = state.tick.0.to_le_bytes();
        let whim = xxh3_64_with_seed(&[a, b, c, d, team as u8, setup.place(seat)], setup.seed);
        Self {
            state,
            setup,
            tuning: &setup.tuning,
            pitch: setup.pitch(),
            seat,
            team,
            me: state.player(seat),
            difficulty,
            last,
            row,
            whim: Cell::new(whim),
        }
    }

    pub(super) fn has_ball(&self) -> bool {
        self.state.is_carrier(self.seat)
    }

    pub(super) fn is_human(&self, seat: Seat) -> bool {
        !self.row[seat].is_bot()
    }

    pub(super) fn is_calling(&self, seat: Seat) -> bool {
        self.is_human(seat) && self.row[seat].is_calling()
    }

    /// Whether this bot is `character`, with its ability ready.
    pub(super) fn can_use(&self, character: Character) -> bool {
        self.setup.is_brawl()
            && self.setup.character(self.seat) == character
            && !self.me.cooldown().is_running()
    }

    /// The middle of the goal that this bot attacks.
    pub(super) fn target_goal(&self) -> Vec2 {
        self.pitch.goal_of(self.team.other())
    }

    pub(super) fn own_goal(&self) -> Vec2 {
        self.pitch.goal_of(self.team)
    }

    /// Those of `team` who are on their feet.
    pub(super) fn standing(
        &self,
        team: Team,
    ) -> impl Iterator<Item = (Seat, &'a Player)> + Clone + use<'a> {
        let state = self.state;
        let players = self
            .setup
            .seats_of(team)
            .map(move |seat| (seat, state.player(seat)));
        players.filter(|(_, player)| !player.is_knocked_out())
    }

    pub(super) fn mates(&self) -> impl Iterator<Item = (Seat, &'a Player)> + Clone + use<'a> {
        let me = self.seat;
        self.standing(self.team)
            .filter(move |&(seat, _)| seat != me)
    }

    pub(super) fn opponents(&self) -> impl Iterator<Item = &'a Player> + Clone + use<'a> {
        self.standing(self.team.other()).map(|(_, player)| player)
    }

    /// A number below `limit` that depends only on the seed, the tick and who is asking.
    pub(super) fn roll(&self, limit: u16) -> u16 {
        let draw = xxh3_64_with_seed(&[], self.whim.get());
        self.whim.set(draw);
        (draw % u64::from(limit)) as u16
    }

    pub(super) fn chance(&self, percent: u8) -> bool {
        self.roll(100) < u16::from(percent)
    }

    /// `worth`, as this bot misjudges it.
    pub(super) fn blurred(&self, worth: Fx) -> Fx {
        worth + worth.abs() * self.difficulty.blur * Fx::ratio(i32::from(self.roll(201)) - 100, 100)
    }

    /// Holds `input` until the next decision. The wait varies, so that a team does not move as one.
    pub(super) fn hold(&self, input: Input) -> InputPlan {
        let reaction = self.difficulty.reaction.0;
        InputPlan::hold(
            input,
            Ticks(reaction - reaction / 4 + self.roll(reaction / 2 + 1)),
        )
    }

    pub(super) fn wait(&self) -> InputPlan {
        self.hold(Input::default())
    }

    /// Runs along `direction`, keeping the stick where it is if that is nearly right.
    pub(super) fn run(&self, direction: Vec2, hurry: bool) -> Input {
        let slack = if hurry { fx!(0.985) } else { fx!(0.94) };
        let input = match self.last.stick() {
            Some(held) if held.dot(direction.unit()) > slack => {
                Input::default().with_direction(self.last.direction())
            }
            _ => stick(direction),
        };
        let reserve = if self.me.is_sprinting() {
            fx!(0.05)
        } else {
            fx!(0.35)
        };
        if hurry && self.difficulty.sprints && self.me.stamina() > reserve {
            input.with(Button::Sprint)
        } else {
            input
        }
    }

    /// Goes to `spot` and stops there.
    pub(super) fn go_to(&self, spot: Vec2, hurry: bool) -> InputPlan {
        let way = spot - position_in(self.me, fx!(0.2));
        let near_enough = if self.last.direction().is_some() {
            fx!(0.8)
        } else {
            fx!(1.4)
        };
        if way.shorter_than(near_enough) {
            self.wait()
        } else {
            self.hold(self.run(way, hurry))
        }
    }
}

/// Where `player` will be in `seconds`, if nothing changes.
pub(super) fn position_in(player: &Player, seconds: Fx) -> Vec2 {
    player.position + player.velocity * seconds
}
