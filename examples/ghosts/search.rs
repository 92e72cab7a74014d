//! A beam search: at each beat, try every move from the few runs that look furthest on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use dragback::sim::{
    Cue, Fx, Input, PropKind, PropStatus, Row, Run, Setup, State, Task, Trial, Vec2, step,
};

use crate::moves::{self, BEAT, Move};
use crate::row;

/// How many runs are followed from each beat.
const WIDTH: usize = 120;
/// How many of those try kicks, which cost far more to judge.
const KICKERS: usize = 6;
/// How long a kick is followed to see whether it comes off, in ticks.
const FLIGHT: usize = 80;
/// The search gives up after a minute.
const LAST_BEAT: usize = 600;

#[derive(Clone)]
struct Attempt {
    state: State,
    inputs: Vec<Input>,
    /// The checkpoints passed, counting one that a ball on its way is about to pass.
    expected: usize,
    /// How often the input has changed.
    changes: i32,
}

/// The inputs of the fastest run found, one for each tick.
pub fn fastest(setup: &Setup) -> Option<Vec<Input>> {
    let start = Attempt {
        state: State::new(setup),
        inputs: Vec::new(),
        expected: 0,
        changes: 0,
    };
    let (mut by_beat, runs) = (BTreeMap::from([(0, vec![start])]), moves::runs());
    while let Some((beat, attempts)) = by_beat.pop_first()
        && beat < LAST_BEAT
    {
        let finished = attempts.iter().filter(|attempt| attempt.state.is_over());
        if let Some(best) = finished.min_by_key(|attempt| attempt.inputs.len()) {
            return Some(best.inputs.clone());
        }
        for (rank, attempt) in shortlist(attempts, setup).iter().enumerate() {
            let kicks = match attempt.run(setup).next_checkpoint() {
                Some(next) if rank < KICKERS && attempt.state.is_carrier(Trial::RUNNER) => {
                    moves::kicks(next.task)
                }
                _ => Vec::new(),
            };
            let ran = runs.iter().filter_map(|it| attempt.after(setup, it));
            let kicked =
                (kicks.iter()).filter_map(|it| attempt.after(setup, it)?.if_on_target(setup));
            for next in ran.chain(kicked) {
                let beat = next.inputs.len().div_ceil(BEAT);
                by_beat.entry(beat).or_default().push(next);
            }
        }
    }
    None
}

/// The most promising attempts, with only one of any that are nearly alike.
fn shortlist(mut attempts: Vec<Attempt>, setup: &Setup) -> Vec<Attempt> {
    attempts.sort_by_cached_key(|attempt| attempt.rank(setup));
    let mut seen = BTreeSet::new();
    attempts.retain(|attempt| {
        let runner = attempt.state.player(Trial::RUNNER);
        let cell = |vector: Vec2, scale: i32| [vector.x, vector.y].map(|it| (it * scale).to_int());
        let likeness = (cell(runner.position, 2), cell(runner.velocity / 2, 1));
        seen.len() < WIDTH && seen.insert((attempt.expected, runner.action(), likeness))
    });
    attempts
}

impl Attempt {
    fn run<'a>(&'a self, setup: &'a Setup) -> Run<'a> {
        self.state.run(setup).expect("the setup is a trial's")
    }

    /// This attempt after `next`, unless that loses the ball.
    fn after(&self, setup: &Setup, next: &Move) -> Option<Self> {
        let mut after = self.clone();
        for &input in next.iter().flat_map(|input| [input; BEAT]) {
            if !after.state.is_over() {
                after.changes += i32::from(after.inputs.last() != Some(&input));
                after.inputs.push(input);
                if step(&mut after.state, setup, &row(input)).cue() == Some(Cue::Miss) {
                    // A wall pass may roll on into a net after it has counted.
                    let run = after.run(setup);
                    let is_bank = matches!(run.next_checkpoint()?.task, Task::Bank { .. });
                    if !is_bank || run.splits().len() < after.expected {
                        return None;
                    }
                }
            }
        }
        let passed = after.run(setup).splits().len();
        if passed > after.expected || after.state.is_carrier(Trial::RUNNER) {
            after.expected = passed;
        }
        Some(after)
    }

    /// This attempt, if the ball that it has just kicked passes the next checkpoint.
    fn if_on_target(mut self, setup: &Setup) -> Option<Self> {
        let mut state = self.state;
        let cue = (0..FLIGHT).find_map(|_| step(&mut state, setup, &Row::default()).cue());
        self.expected = state.run(setup)?.splits().len();
        (state.is_over() || matches!(cue, Some(Cue::Checkpoint | Cue::NewBall))).then_some(self)
    }

    /// Lower is better: more done, and then less far to go. A change of input counts as a
    /// little further, so that the ghost's hands are no busier than they need be.
    fn rank(&self, setup: &Setup) -> (Reverse<(usize, bool)>, Fx) {
        let (run, runner) = (self.run(setup), self.state.player(Trial::RUNNER));
        let (course, ball) = (run.course(), &self.state.ball);
        let has_ball = self.state.is_carrier(Trial::RUNNER);
        let Some(next) = course.checkpoints.get(self.expected) else {
            // Nothing is left but to wait for the ball.
            let mark = course.checkpoints[self.expected - 1].mark;
            let left = mark.nearest(ball.position).distance(ball.position);
            return (Reverse((self.expected, false)), left);
        };
        let has_dodged = run.props().any(|prop| {
            matches!(prop.kind, PropKind::Defender(_))
                && (prop.checkpoint, prop.status) == (self.expected, PropStatus::Done)
        });
        let soon = runner.position + runner.velocity / 5;
        let goal = match next.task {
            Task::Dribble | Task::Bank { .. } if !has_ball => ball.position + ball.velocity / 2,
            Task::Dribble | Task::Dodge { .. } => next
                .mark
                .nearest(soon)
                .toward(next.mark.centre(), Fx::ONE * 3 / 4),
            Task::Bank { .. } => course.spot(self.expected),
            _ if has_ball => next.mark.centre(),
            _ => course.spot(self.expected),
        };
        let is_half_done = has_dodged || (has_ball && !matches!(next.task, Task::Dodge { .. }));
        // Measured from now as well as from a moment ahead, so that overshooting a gate is no loss.
        let left = goal.distance(runner.position) + goal.distance(soon) - runner.stamina() * 4;
        (
            Reverse((self.expected, is_half_done)),
            left + Fx::ONE * self.changes / 2,
        )
    }
}
