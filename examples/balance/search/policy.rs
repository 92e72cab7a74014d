//! A trick, as data: a few rules, each of which says when to make which moves.

use dragback::sim::{Button, Character, Direction, Fx, Input, Seat, Setup, State, Vec2, fx};
use serde::{Deserialize, Serialize};

/// A way to play. Whenever no rule applies, a hard bot plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    /// Whether the whole team follows it, or only the leader of the attack.
    pub is_for_all: bool,
    /// Whom the leader plays as.
    pub character: Character,
    /// The first that applies is followed.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub ball: Whose,
    /// Each cue, and whether it must hold or must not.
    pub when: Vec<(Cue, bool)>,
    pub moves: Vec<Move>,
}

/// Who has the ball.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    Mine,
    Ours,
    Theirs,
    Nobodys,
}

/// Something that a player can see at a glance. Distances are in whole metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    GoalWithin(u8),
    OwnGoalWithin(u8),
    OpponentWithin(u8),
    BallWithin(u8),
    Ahead,
    SkillReady,
}

/// A direction and some buttons, held for some ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move(pub Aim, pub Vec<Key>, pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Pass,
    Shoot,
    Sprint,
    Skill,
}

/// Where the stick points. It is always rounded to a keyboard's eight directions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Nowhere,
    /// Eighths of a turn from straight ahead, toward the side of the pitch that the rule began on.
    Turn(u8),
    Ball,
    Goal,
    OwnGoal,
    OwnKeeper,
    Corner,
    Opponent,
    AwayFromOpponent,
    /// The team-mate who is furthest from any opponent.
    FreeMate,
    /// The direction with most room in it.
    Space,
}

/// What one seat can see.
pub struct Sight<'a> {
    pub state: &'a State,
    pub setup: &'a Setup,
    pub seat: Seat,
}

impl Policy {
    pub fn rule_for(&self, sight: &Sight) -> Option<&Rule> {
        let holds = |&(cue, is_wanted): &(Cue, bool)| sight.shows(cue) == is_wanted;
        let whose = sight.whose_ball();
        (self.rules.iter()).find(|rule| rule.ball == whose && rule.when.iter().all(holds))
    }
}

impl Sight<'_> {
    fn me(&self) -> Vec2 {
        self.state.player(self.seat).position
    }

    /// Whether the seat is on the right of the pitch, looking along +x.
    pub fn is_on_the_right(&self) -> bool {
        self.me().y < Fx::ZERO
    }

    fn whose_ball(&self) -> Whose {
        match self.state.carrier() {
            None => Whose::Nobodys,
            Some(actor) if actor == self.seat.into() => Whose::Mine,
            Some(actor) if self.setup.team_of(actor) == self.setup.team(self.seat) => Whose::Ours,
            Some(_) => Whose::Theirs,
        }
    }

    fn opponent_nearest(&self, spot: Vec2) -> Vec2 {
        let opponents = self.setup.seats_of(self.setup.team(self.seat).other());
        let spots = opponents.map(|seat| self.state.player(seat).position);
        spots.min_by_key(|it| it.distance(spot)).unwrap_or(spot)
    }

    fn room_at(&self, spot: Vec2) -> Fx {
        self.opponent_nearest(spot).distance(spot)
    }

    fn shows(&self, cue: Cue) -> bool {
        let (team, pitch, player) = (
            self.setup.team(self.seat),
            self.setup.pitch(),
            self.state.player(self.seat),
        );
        let is_within =
            |spot: Vec2, metres: u8| spot.is_near(self.me(), Fx::from_int(metres.into()));
        match cue {
            Cue::GoalWithin(metres) => is_within(pitch.goal_of(team.other()), metres),
            Cue::OwnGoalWithin(metres) => is_within(pitch.goal_of(team), metres),
            Cue::OpponentWithin(metres) => is_within(self.opponent_nearest(self.me()), metres),
            Cue::BallWithin(metres) => is_within(self.state.ball.position, metres),
            Cue::Ahead => self.state.leader() == Some(team),
            Cue::SkillReady if self.state.is_carrier(self.seat) => {
                !player.dragback_cooldown().is_running()
            }
            Cue::SkillReady => !player.cooldown().is_running(),
        }
    }

    /// The keys for a move. `is_mirrored` says that its rule began on the right of the pitch.
    pub fn input(&self, Move(aim, keys, _): &Move, is_mirrored: bool) -> Input {
        let eighths = || (0..Direction::COUNT).step_by(4).map(Direction::new);
        let (me, team, pitch) = (self.me(), self.setup.team(self.seat), self.setup.pitch());
        let way = match *aim {
            Aim::Nowhere => Vec2::ZERO,
            Aim::Turn(turn) => {
                let way = team.view(Direction::new(4 * (turn % 8)).vector());
                Vec2::new(way.x, if is_mirrored { -way.y } else { way.y })
            }
            Aim::Ball => self.state.ball.position + self.state.ball.velocity * fx!(0.2) - me,
            Aim::Goal => pitch.goal_of(team.other()) - me,
            Aim::OwnGoal => pitch.goal_of(team) - me,
            Aim::OwnKeeper => self.state.keeper(team).position - me,
            Aim::Corner => {
                Vec2::new(
                    pitch.half_length * me.x.signum(),
                    pitch.half_width * me.y.signum(),
                ) - me
            }
            Aim::Opponent => self.opponent_nearest(me) - me,
            Aim::AwayFromOpponent => me - self.opponent_nearest(me),
            Aim::FreeMate => {
                let mates = self.setup.seats_of(team).filter(|&seat| seat != self.seat);
                let spots = mates.map(|seat| self.state.player(seat).position);
                spots.max_by_key(|&spot| self.room_at(spot)).unwrap_or(me) - me
            }
            Aim::Space => {
                let spots = eighths().map(|way| pitch.inside(me + way.vector() * fx!(4), Fx::ONE));
                spots.max_by_key(|&spot| self.room_at(spot)).unwrap_or(me) - me
            }
        };
        let direction = eighths().max_by_key(|key| key.vector().dot(way));
        let stick = Input::default().with_direction(direction.filter(|_| way != Vec2::ZERO));
        keys.iter().fold(stick, |input, key| {
            input.with(match key {
                Key::Pass => Button::Pass,
                Key::Shoot => Button::Shoot,
                Key::Sprint => Button::Sprint,
                Key::Skill => Button::Skill,
            })
        })
    }
}
