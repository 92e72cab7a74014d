//! A beam search: at each beat, try every move from the few runs that look furthest on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::moves::Move;
use super::row;
use crate::sim::{
    Cue, Fx, Input, PropKind, PropStatus, Row, Run, Setup, State, TICKS_PER_SECOND, Task, Trial,
    Vec2, step,
};

/// How long a kick is followed to see whether it comes off, in ticks.
const FLIGHT: usize = 80;
/// What losing the ball costs, in half metres, on top of the time.
const MISS_COST: i32 = 20;
/// With no run to beat, a search gives up after this many ticks.
const LONGEST: usize = 120 * TICKS_PER_SECOND as usize;

/// How to search.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// The least ticks for which an input is held.
    pub beat: usize,
    /// How many directions it runs in: 8, 16 or 32.
    pub directions: u8,
    /// How many runs are followed from each beat.
    pub width: usize,
    /// How many of those try kicks, which cost far more to judge.
    pub kickers: usize,
    /// What a change of input costs, in half metres.
    pub calmness: i32,
    /// A runner is judged by where they will be in one part in this many of a second.
    pub foresight: i32,
    /// What full stamina is worth, in metres.
    pub thrift: i32,
}

#[derive(Clone)]
struct Attempt {
    state: State,
    inputs: Vec<Input>,
    /// The checkpoints passed, counting one that a ball on its way is about to pass.
    expected: usize,
    /// How often the input has changed.
    changes: i32,
    /// How often the ball has been lost.
    misses: i32,
}

impl Search {
    /// As a person at a keyboard might play, with hands no busier than they need be.
    pub const FOR_GHOSTS: Self = Self {
        beat: 6,
        directions: 8,
        width: 120,
        kickers: 6,
        calmness: 1,
        foresight: 5,
        thrift: 4,
    };

    /// The inputs of the quickest run that it finds which starts with `opening`, one for each tick,
    /// if there are no more than `within`.
    pub fn finish(
        &self,
        setup: &Setup,
        opening: &[Input],
        within: Option<usize>,
        should_stop: impl Fn() -> bool,
    ) -> Option<Vec<Input>> {
        let (within, runs) = (within.unwrap_or(LONGEST), self.runs());
        let mut by_beat = BTreeMap::from([(0, vec![Attempt::opened(setup, opening)])]);
        while let Some((_, attempts)) = by_beat.pop_first()
            && !should_stop()
        {
            let finished = attempts.iter().filter(|it| it.run(setup).time().is_some());
            if let Some(best) = finished.min_by_key(|attempt| attempt.inputs.len()) {
                return (best.inputs.len() <= within).then(|| best.inputs.clone());
            }
            let mut kickers = 0..self.kickers;
            for attempt in &self.shortlist(attempts, setup) {
                let may_kick = attempt.state.is_carrier(Trial::RUNNER) && kickers.next().is_some();
                let next = attempt.run(setup).next_checkpoint().filter(|_| may_kick);
                let kicks = next.map_or(Vec::new(), |next| self.kicks(next.task));
                let ran = runs.iter().map(|it| attempt.after(setup, it));
                let kicked = (kicks.iter())
                    .filter_map(|it| attempt.after(setup, it).if_on_target(setup, attempt.misses));
                for next in ran.chain(kicked).filter(|it| it.inputs.len() <= within) {
                    let beat = (next.inputs.len() - opening.len()).div_ceil(self.beat);
                    by_beat.entry(beat).or_default().push(next);
                }
            }
        }
        None
    }

    /// The most promising attempts, with only one of any that are nearly alike.
    fn shortlist(&self, mut attempts: Vec<Attempt>, setup: &Setup) -> Vec<Attempt> {
        attempts.retain(|attempt| !attempt.state.is_over());
        attempts.sort_by_cached_key(|attempt| attempt.rank(setup, self));
        let (mut seen, most) = (BTreeSet::new(), attempts.first().map(|it| it.expected));
        attempts.retain(|attempt| {
            let runner = attempt.state.player(Trial::RUNNER);
            let cell = |it: Vec2, scale: i32| [it.x, it.y].map(|it| (it * scale).to_int());
            let likeness = (cell(runner.position, 2), cell(runner.velocity / 2, 1));
            // A kick that looks good may yet go wrong, so some room is kept for those behind it.
            let is_leading = Some(attempt.expected) == most;
            let room =
                self.width - usize::from(is_leading && attempt.is_waiting(setup)) * self.width / 4;
            seen.len() < room && seen.insert((attempt.expected, runner.action(), likeness))
        });
        attempts
    }
}

impl Attempt {
    fn opened(setup: &Setup, opening: &[Input]) -> Self {
        let mut state = State::new(setup);
        (opening.iter()).for_each(|&input| _ = step(&mut state, setup, &row(input)));
        let opened = Self {
            expected: state.run(setup).map_or(0, |run| run.splits().len()),
            state,
            inputs: opening.into(),
            changes: 0,
            misses: 0,
        };
        opened.clone().if_on_target(setup, 0).unwrap_or(opened)
    }

    fn run<'a>(&'a self, setup: &'a Setup) -> Run<'a> {
        self.state.run(setup).expect("the setup is a trial's")
    }

    /// Whether it is counting on a ball that is still on its way.
    fn is_waiting(&self, setup: &Setup) -> bool {
        self.run(setup).splits().len() < self.expected
    }

    /// This attempt after `next`.
    fn after(&self, setup: &Setup, next: &Move) -> Self {
        let mut after = self.clone();
        for &input in next {
            if !after.state.is_over() {
                after.changes += i32::from(after.inputs.last() != Some(&input));
                after.inputs.push(input);
                if step(&mut after.state, setup, &row(input)).cue() == Some(Cue::Miss) {
                    after.misses += 1;
                    after.expected = after.run(setup).splits().len();
                }
            }
        }
        let passed = after.run(setup).splits().len();
        if passed > after.expected || after.state.is_carrier(Trial::RUNNER) {
            after.expected = passed;
        }
        after
    }

    /// This attempt, if the ball that it has just kicked passes the next checkpoint. It had
    /// `misses` before the kick.
    fn if_on_target(mut self, setup: &Setup, misses: i32) -> Option<Self> {
        let mut state = self.state;
        let cue = (0..FLIGHT).find_map(|_| step(&mut state, setup, &Row::default()).cue());
        let (before, passed) = (self.expected, state.run(setup)?.splits().len());
        self.expected = passed;
        // It may have passed already, and then the next cue is for the new ball.
        let has_passed = passed > before || cue == Some(Cue::NewBall) && self.misses == misses;
        has_passed.then_some(self)
    }

    /// Lower is better: more done, and then less far to go.
    fn rank(&self, setup: &Setup, search: &Search) -> (Reverse<(usize, u8)>, Fx) {
        let (run, runner) = (self.run(setup), self.state.player(Trial::RUNNER));
        let (course, ball) = (run.course(), &self.state.ball);
        let has_ball = self.state.is_carrier(Trial::RUNNER);
        // In the tour, the courses that are behind the runner are not counted.
        let index = self.expected - (run.splits().len() - run.passed_on_course());
        let Some(next) = course.checkpoints.get(index) else {
            // Nothing is left but to wait for the ball.
            let mark = course.checkpoints[course.checkpoints.len() - 1].mark;
            let left = mark.nearest(ball.position).distance(ball.position);
            return (Reverse((self.expected, 0)), left);
        };
        let has_dodged = run.props().any(|prop| {
            matches!(prop.kind, PropKind::Defender(_))
                && (prop.checkpoint, prop.status) == (index, PropStatus::Done)
        });
        // After a shot, the ball that matters is the one that will be put on the spot.
        let is_after_shot = index > 0 && !course.checkpoints[index - 1].task.is_gate();
        let is_ball_for_next =
            !is_after_shot || ball.played_by().is_none() || !ball.flight().is_shot();
        let soon = runner.position + runner.velocity / search.foresight;
        let goal = match next.task {
            Task::Dribble | Task::Dodge { .. } | Task::Bank { .. }
                if !has_ball && is_ball_for_next =>
            {
                ball.position + ball.velocity / 2
            }
            Task::Score if !has_ball && next.spot.is_none() => ball.position + ball.velocity / 2,
            Task::Dribble | Task::Dodge { .. } | Task::Bank { .. } if !has_ball => {
                course.spot(index)
            }
            Task::Dribble | Task::Dodge { .. } => next
                .mark
                .nearest(soon)
                .toward(next.mark.centre(), Fx::ONE * 3 / 4),
            Task::Bank { .. } => course.spot(index),
            _ if has_ball => next.mark.centre(),
            _ => course.spot(index),
        };
        let steps_done = u8::from(has_ball) + u8::from(has_dodged);
        // Measured from now as well as from a moment ahead, so that overshooting a gate is no loss.
        let left =
            goal.distance(runner.position) + goal.distance(soon) - runner.stamina() * search.thrift;
        (
            Reverse((self.expected, steps_done)),
            left + Fx::ONE * (self.changes * search.calmness + self.misses.min(9) * MISS_COST) / 2,
        )
    }
}
