//! Making up policies, and changing them a little.

use dragback::sim::Character;
use fastrand::Rng;

use super::policy::{Aim, Cue, Key, Move, Policy, Rule, Whose};

const MOST_RULES: usize = 4;
const MOST_CUES: usize = 2;
const MOST_MOVES: usize = 7;
const LONGEST_MOVE: u8 = 90;

/// A source of policies.
pub struct Breeder {
    pub random: Rng,
    /// A blind routine is one rule, with no cues and with only fixed directions.
    pub is_blind: bool,
}

impl Breeder {
    pub fn invent(&mut self) -> Policy {
        let rules = if self.is_blind {
            1
        } else {
            self.random.usize(1..=2)
        };
        Policy {
            is_for_all: !self.is_blind && self.random.bool(),
            character: self.pick(Character::ALL),
            rules: (0..rules).map(|_| self.rule()).collect(),
        }
    }

    /// `parent`, with one change or a few.
    pub fn vary(&mut self, parent: &Policy) -> Policy {
        let mut child = parent.clone();
        while child == *parent || self.random.u8(..3) == 0 {
            self.change(&mut child);
        }
        child
    }

    fn change(&mut self, policy: &mut Policy) {
        let (rules, index) = (policy.rules.len(), self.random.usize(..policy.rules.len()));
        match self.random.u8(..16) {
            0 => policy.character = self.pick(Character::ALL),
            _ if self.is_blind => self.change_moves(&mut policy.rules[0].moves),
            1 => policy.is_for_all ^= true,
            2 | 3 if rules < MOST_RULES => policy
                .rules
                .insert(self.random.usize(..=rules), self.rule()),
            4 if rules > 1 => _ = policy.rules.remove(index),
            5..=8 => self.change_cues(&mut policy.rules[index].when),
            _ => self.change_moves(&mut policy.rules[index].moves),
        }
    }

    fn change_cues(&mut self, cues: &mut Vec<(Cue, bool)>) {
        let index = self.random.usize(..=cues.len());
        match cues.get_mut(index) {
            Some((
                Cue::GoalWithin(metres)
                | Cue::OwnGoalWithin(metres)
                | Cue::OpponentWithin(metres)
                | Cue::BallWithin(metres),
                _,
            )) if self.random.u8(..4) > 0 => {
                *metres = metres.saturating_add_signed(self.random.i8(-2..=2));
            }
            Some(_) => _ = cues.remove(index),
            None if index < MOST_CUES => cues.push(self.cue()),
            None => {}
        }
    }

    fn change_moves(&mut self, moves: &mut Vec<Move>) {
        let (count, index) = (moves.len(), self.random.usize(..moves.len()));
        match self.random.u8(..10) {
            0 if count < MOST_MOVES => moves.insert(self.random.usize(..=count), self.any_move()),
            1 if count > 1 => _ = moves.remove(index),
            2 | 3 => moves[index].0 = self.aim(),
            4 => moves[index].1 = self.keys(),
            _ => {
                let ticks = &mut moves[index].2;
                let most = 2 + (*ticks / 4) as i8;
                *ticks = ticks
                    .saturating_add_signed(self.random.i8(-most..=most))
                    .clamp(2, LONGEST_MOVE);
            }
        }
    }

    fn rule(&mut self) -> Rule {
        use Whose::{Mine, Nobodys, Ours, Theirs};
        if self.is_blind {
            let run_up = (0..self.random.usize(..=3)).map(|_| self.any_move());
            let moves = [Vec::from_iter(run_up), self.shot()].concat();
            return Rule {
                ball: Mine,
                when: Vec::new(),
                moves,
            };
        }
        let ball = self.pick([Mine, Mine, Mine, Ours, Theirs, Theirs, Nobodys]);
        let when = (0..self.random.usize(1..=MOST_CUES))
            .map(|_| self.cue())
            .collect();
        let moves = if ball == Mine && self.random.bool() {
            self.shot()
        } else {
            (0..self.random.usize(1..=2))
                .map(|_| self.any_move())
                .collect()
        };
        Rule { ball, when, moves }
    }

    /// A charge, an aim and an after-touch. Chance alone would seldom put them in that order.
    fn shot(&mut self) -> Vec<Move> {
        let [run, aim] = [(); 2].map(|()| Aim::Turn(self.pick([7, 0, 1])));
        let touch = self.pick([aim, aim, Aim::Turn(2), Aim::Turn(4), Aim::Turn(6)]);
        vec![
            Move(run, vec![Key::Shoot], self.random.u8(2..=58)),
            Move(aim, Vec::new(), 3),
            Move(touch, Vec::new(), 18),
        ]
    }

    fn any_move(&mut self) -> Move {
        let longest = self.pick([12, 45]);
        Move(self.aim(), self.keys(), self.random.u8(3..=longest))
    }

    fn aim(&mut self) -> Aim {
        use Aim::*;
        if self.is_blind || self.random.u8(..3) == 0 {
            let any = Turn(self.random.u8(..8));
            self.pick([Nowhere, Turn(7), Turn(0), Turn(1), any, any, any, any])
        } else {
            self.pick([
                Ball,
                Ball,
                Goal,
                OwnGoal,
                OwnKeeper,
                Corner,
                Opponent,
                AwayFromOpponent,
                FreeMate,
                Space,
            ])
        }
    }

    fn keys(&mut self) -> Vec<Key> {
        let action = self.pick([
            None,
            None,
            None,
            Some(Key::Pass),
            Some(Key::Shoot),
            Some(Key::Skill),
        ]);
        action
            .into_iter()
            .chain(self.random.bool().then_some(Key::Sprint))
            .collect()
    }

    fn cue(&mut self) -> (Cue, bool) {
        let (far, near) = (self.random.u8(4..=22), self.random.u8(1..=6));
        let cues = [
            Cue::GoalWithin(far),
            Cue::GoalWithin(far),
            Cue::OwnGoalWithin(far),
            Cue::OpponentWithin(near),
            Cue::BallWithin(near),
            Cue::Ahead,
            Cue::SkillReady,
        ];
        (self.pick(cues), self.random.u8(..4) > 0)
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.random.usize(..N)]
    }
}
