//! A script that follows each course's instruction clumsily: eight directions, no Sprint, slow
//! reactions and rough aim. It is a check on the bronze times, and no substitute for a person.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::replay::Replay;
use crate::sim::Button::{Pass, Shoot, Skill};
use crate::sim::{
    Checkpoint, Direction, Fx, Input, PropKind, PropStatus, Row, Run, Setup, State, Task, Trial,
    Vec2, fx, step,
};

/// The clumsy bot, in the middle of a run.
pub struct Newcomer {
    dice: Rng,
    state: State,
    replay: Replay,
}

/// The nearest of a keyboard's eight directions.
fn keys(toward: Vec2) -> Input {
    let all = (0..8).map(|eighth| Direction::new(eighth * 4));
    Input::default().with_direction(all.max_by_key(|direction| direction.vector().dot(toward)))
}

impl Newcomer {
    /// Plays until the run is over, or until `checkpoints` are passed.
    pub fn play(setup: Setup, seed: u64, checkpoints: usize) -> Replay {
        let mut player = Self {
            dice: Rng::with_seed(seed),
            state: State::new(&setup),
            replay: Replay::new(setup),
        };
        while let Some(&checkpoint) = player.run().next_checkpoint()
            && !player.state.is_over()
            && player.run().splits().len() < checkpoints
        {
            player.decide(&checkpoint);
        }
        player.replay
    }

    fn run(&self) -> Run<'_> {
        self.state.run(self.replay.setup()).unwrap()
    }

    fn position(&self) -> Vec2 {
        self.state.player(Trial::RUNNER).position
    }

    fn hold(&mut self, input: Input, ticks: RangeInclusive<u16>) {
        let mut row = Row::default();
        row[Trial::RUNNER] = input;
        for _ in 0..self.dice.u16(ticks) {
            if !self.state.is_over() {
                step(&mut self.state, self.replay.setup(), &row);
                self.replay.push(row, &self.state);
            }
        }
    }

    fn walk_to(&mut self, place: Vec2) {
        let mut error = || Fx::ratio(self.dice.i32(-60..=60), 100);
        let seen = place + Vec2::new(error(), error());
        let from = self.position();
        self.hold(keys(seen - from), 9..=20);
        // Getting nowhere means a wall, and a step to either side finds the way round.
        if self.position().is_near(from, fx!(0.1)) {
            let side = Fx::from_int(self.dice.i16(0..=1) * 2 - 1);
            self.hold(keys((seen - from).left() * side), 20..=40);
        }
    }

    fn decide(&mut self, checkpoint: &Checkpoint) {
        let (run, mark) = (self.run(), checkpoint.mark.centre());
        let spot = run.course().spot(run.passed_on_course());
        let is_charged_at = run.props().any(|prop| {
            matches!(prop.kind, PropKind::Defender(_))
                && prop.status == PropStatus::Next
                && self.state.ball.position.is_near(mark, fx!(7))
        });
        let along = Vec2::new((mark - spot).x.signum(), Fx::ZERO);
        let across = |y: Fx| Vec2::new(Fx::ZERO, y.signum());
        match checkpoint.task {
            _ if !self.state.is_carrier(Trial::RUNNER) => self.walk_to(self.state.ball.position),
            Task::Bank { board, .. } if self.position().is_near(spot, fx!(2)) => {
                let aim = keys(along + across(board.centre().y));
                self.hold(aim, 6..=20);
                self.hold(aim.with(Pass), 4..=10);
                self.hold(aim, 10..=30);
            }
            Task::Bank { .. } => self.walk_to(spot),
            Task::Shoot { bottom } => {
                let charge = if bottom > Fx::ZERO { 20..=60 } else { 4..=30 };
                self.shoot(keys(along + across(mark.y)), charge, 10..=30);
            }
            Task::Curl { .. } => {
                self.shoot(keys(along), 4..=20, 2..=14);
                self.hold(keys(across((mark - spot).y)), 15..=30);
            }
            Task::Score
                if self
                    .position()
                    .is_near(mark, Fx::from_int(self.dice.i16(10..=14))) =>
            {
                let side = Fx::from_int(self.dice.i16(0..=1) * 2 - 1);
                let aim = keys(along + across(side));
                self.hold(keys(mark - self.position()).with(Shoot), 20..=45);
                self.hold(aim.with(Shoot), 5..=15);
                self.hold(aim, 10..=30);
            }
            Task::Dodge { .. } if is_charged_at => {
                // With the wait for this decision, a reaction takes 0.15 to 0.65 s.
                let on = keys(mark - self.position());
                self.hold(on, 9..=19);
                self.hold(on.with(Skill), 5..=10);
            }
            Task::Dribble | Task::Score | Task::Dodge { .. } => self.walk_to(mark),
        }
    }

    fn shoot(&mut self, aim: Input, charge: RangeInclusive<u16>, after: RangeInclusive<u16>) {
        self.hold(Input::default(), 20..=50);
        self.hold(aim.with(Shoot), charge);
        self.hold(aim, after);
    }
}
