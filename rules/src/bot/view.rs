//! The match as one bot sees it at the moment of a decision.

use std::cell::{Cell, OnceCell};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::judgement::route;
use super::plan::{InputPlan, stick};
use super::{BLIND_FOR, Difficulty, Style};
use crate::sim::{
    Action, Button, Character, Fx, Input, MAX_SEATS, Pitch, Player, Row, Seat, Setup, State, Team,
    Ticks, Tuning, Vec2, fx,
};

pub(super) struct View<'a> {
    pub(super) state: &'a State,
    pub(super) setup: &'a Setup,
    pub(super) tuning: &'a Tuning,
    pub(super) pitch: Pitch,
    pub(super) seat: Seat,
    pub(super) team: Team,
    pub(super) me: &'a Player,
    pub(super) difficulty: Difficulty<'a>,
    pub(super) style: &'a Style,
    /// What the bot held on the tick before.
    pub(super) last: Input,
    /// Read only for who the people are, and whether they are calling.
    row: &'a Row,
    whim: Cell<u64>,
    /// Worked out on first use, because a decision may ask for them dozens of times.
    markers: OnceCell<[Option<Marker>; MAX_SEATS / 2 + 1]>,
}

/// An opponent who is on their feet, or their keeper.
#[derive(Clone, Copy)]
pub(super) struct Marker {
    /// Where they will be in a moment.
    pub(super) spot: Vec2,
    /// Whether they could take the ball now.
    pub(super) is_able: bool,
}

impl<'a> View<'a> {
    pub(super) fn new(
        state: &'a State,
        setup: &'a Setup,
        row: &'a Row,
        seat: Seat,
        difficulty: Difficulty<'a>,
        last: Input,
    ) -> Self {
        let team = setup.team(seat);
        let difficulty = difficulty.against(state, setup, row, team);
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
            style: difficulty.style,
            last,
            row,
            whim: Cell::new(whim),
            markers: OnceCell::new(),
        }
    }

    /// The same bot's view of a copy of the match.
    pub(super) fn of_copy(&self, state: &'a State) -> Self {
        Self {
            state,
            me: state.player(self.seat),
            whim: self.whim.clone(),
            markers: OnceCell::new(),
            ..*self
        }
    }

    /// Whether the bot has had time to see what `player` has begun to do.
    pub(super) fn has_seen(&self, player: &Player) -> bool {
        let windup = match player.action() {
            Action::Slide => self.tuning.slide_windup_ticks,
            _ => Ticks::ZERO,
        };
        windup + player.action_elapsed() >= BLIND_FOR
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

    pub(super) fn can_drag_back(&self) -> bool {
        self.setup.is_brawl() && !self.me.dragback_cooldown().is_running()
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

    pub(super) fn markers(&self) -> impl Iterator<Item = &Marker> {
        let find = || {
            let keeper = Marker {
                spot: self.state.keeper(self.team.other()).position,
                is_able: true,
            };
            let players = self.opponents().map(|player| Marker {
                spot: position_in(player, fx!(0.2)),
                is_able: player.can_take_ball(),
            });
            let mut markers = players.chain([keeper]);
            std::array::from_fn(|_| markers.next())
        };
        self.markers
            .get_or_init(find)
            .iter()
            .map_while(Option::as_ref)
    }

    /// A number below `limit` that depends only on the seed, the tick and who is asking.
    pub(super) fn roll(&self, limit: u16) -> u16 {
        let draw = xxh3_64_with_seed(&[], self.whim.get());
        self.whim.set(draw);
        (draw % u64::from(limit)) as u16
    }

    pub(super) fn chance(&self, odds: Fx) -> bool {
        Fx::from_bits(i32::from(self.roll(1 << 15)) * 2) < odds
    }

    /// `worth`, as this bot misjudges it.
    pub(super) fn blurred(&self, worth: Fx) -> Fx {
        worth + worth.abs() * self.style.blur * Fx::ratio(i32::from(self.roll(201)) - 100, 100)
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
        let direction = route::round_obstacles(self, direction);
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
            self.style.stamina_kept
        };
        if hurry && self.difficulty.sprints && self.me.stamina() > reserve {
            input.with(Button::Sprint)
        } else {
            input
        }
    }

    /// Goes to `spot` and stops there.
    pub(super) fn go_to(&self, spot: Vec2, hurry: bool) -> InputPlan {
        let way = route::out_of_the_way(self, spot) - position_in(self.me, fx!(0.2));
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
