//! One tick of a time trial. The runner plays by the phases of a match, and these add the course.

mod defenders;
mod marshal;
mod obstacles;
pub(in crate::sim) mod start;

use super::ball::{kicks, motion, possession};
use super::players::{collisions, controls, hits, movement};
use super::{Observer, TickContext, TickPhase, keepers, referee};
use crate::sim::math::sums::Exact;
use crate::sim::{
    Checkpoint, Course, Events, Phase, Setup, Span, State, Task, Team, Track, Trial, Vec2,
};

/// The stretch of a course that leads to the next checkpoint.
struct Leg<'a> {
    trial: &'a Track,
    course: &'a Course,
    index: usize,
    checkpoint: &'a Checkpoint,
}

impl<'a> Leg<'a> {
    /// The leg that the runner is on, unless the run is finished.
    fn current(state: &State, trial: &'a Track) -> Option<Self> {
        let (course, index) = state.progress.place(trial);
        Some(Self {
            trial,
            course,
            index,
            checkpoint: course.checkpoints.get(index)?,
        })
    }

    fn spot(&self) -> Vec2 {
        self.course.spot(self.index)
    }

    /// The walls that stand on this leg.
    fn walls(&self) -> impl Iterator<Item = Span> {
        let own = self.checkpoint.task.wall();
        own.into_iter().chain(self.course.walls.iter().copied())
    }
}

/// Where things were when the tick began, to tell what they have crossed since.
#[derive(Clone, Copy)]
struct StartPositions {
    runner: Vec2,
    ball: Vec2,
}

// Not inlined, so that this code does not slow down the tick of an ordinary match.
#[inline(never)]
pub(super) fn proceed(tick: &mut TickContext<impl Observer>, trial: &Track) {
    if tick.state.phase() == Phase::KickOff {
        tick.run(TickPhase::KickOff, start::wait);
    }
    let leg = Leg::current(tick.state, trial);
    if let (Phase::Play, Some(leg)) = (tick.state.phase(), leg) {
        play(tick, &leg);
    }
    tick.run(TickPhase::Clock, keep_time);
}

fn keep_time(state: &mut State, setup: &Setup, events: &mut Events) {
    let is_out_of_time =
        state.progress.elapsed >= Trial::TIME_LIMIT || state.tick >= setup.options.last_tick();
    if is_out_of_time && !state.is_over() {
        referee::blow_whistle(state, events);
    }
}

fn play(tick: &mut TickContext<impl Observer>, leg: &Leg) {
    let before = StartPositions {
        runner: tick.state.player(Trial::RUNNER).position,
        ball: tick.state.ball.position,
    };
    tick.run(TickPhase::Timers, |state, _, _| {
        state.progress.elapsed.count_up()
    });
    tick.run(TickPhase::Actions, controls::act);
    tick.run(TickPhase::Movement, movement::run);
    if leg.checkpoint.task == Task::Score {
        tick.run(TickPhase::Keepers, |state, setup, _| {
            keepers::guard_goal::<Exact>(state, setup, Team::Away)
        });
    }
    tick.run(TickPhase::Obstacles, |state, setup, _| {
        obstacles::stop_runner(state, setup, leg)
    });
    tick.run(TickPhase::Collisions, collisions::separate);
    tick.run(TickPhase::Hits, hits::land);
    tick.run(TickPhase::Ball, motion::travel);
    tick.run(TickPhase::Obstacles, |state, setup, events| {
        obstacles::stop_ball(state, setup, leg, before, events)
    });
    tick.run(TickPhase::Defenders, |state, setup, events| {
        defenders::defend(state, setup, leg, events)
    });
    tick.run(TickPhase::Scoring, |state, setup, events| {
        marshal::judge(state, setup, leg, before, events)
    });
    if tick.state.phase() == Phase::Play && !tick.state.progress.ball_due.is_running() {
        tick.run(TickPhase::Possession, possession::settle);
        tick.run(TickPhase::Kicks, kicks::release);
    }
}
