//! One tick of a time trial. The runner plays by the phases of a match, and these add the course.

mod defenders;
mod marshal;
mod obstacles;
pub(in crate::sim) mod start;

use super::{
    ball, collisions, controls, hits, keepers, kicks, movement, possession, referee, timers,
};
use crate::sim::{Checkpoint, Course, Events, Phase, Row, Setup, State, Task, Team, Trial, Vec2};

/// The stretch of a course that leads to the next checkpoint.
struct Leg {
    trial: Trial,
    course: &'static Course,
    index: usize,
    checkpoint: &'static Checkpoint,
}

impl Leg {
    /// The leg that the runner is on, unless the run is finished.
    fn current(state: &State, trial: Trial) -> Option<Self> {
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
}

/// Where things were when the tick began, to tell what they have crossed since.
#[derive(Clone, Copy)]
struct Before {
    runner: Vec2,
    ball: Vec2,
}

// Kept out of line, so that a match's tick does not carry it.
#[inline(never)]
pub(super) fn step(state: &mut State, setup: &Setup, trial: Trial, row: &Row, events: &mut Events) {
    timers::advance(state, setup);
    controls::read(state, setup, row);
    if state.phase() == Phase::KickOff {
        start::wait(state, setup, events);
    }
    if let (Phase::Play, Some(leg)) = (state.phase(), Leg::current(state, trial)) {
        play(state, setup, &leg, events);
    }
    let is_out_of_time =
        state.progress.elapsed >= Trial::TIME_LIMIT || state.tick >= setup.options.last_tick();
    if is_out_of_time && !state.is_over() {
        referee::blow_whistle(state, events);
    }
}

fn play(state: &mut State, setup: &Setup, leg: &Leg, events: &mut Events) {
    let before = Before {
        runner: state.player(Trial::RUNNER).position,
        ball: state.ball.position,
    };
    state.progress.elapsed.count_up();
    controls::act(state, setup, events);
    movement::run(state, setup);
    if leg.checkpoint.task == Task::Score {
        keepers::guard_goal(state, setup, Team::Away);
    }
    obstacles::stop_runner(state, setup, leg);
    collisions::separate(state, setup);
    hits::land(state, setup, events);
    ball::travel(state, setup, events);
    obstacles::stop_ball(state, setup, leg, before, events);
    defenders::defend(state, setup, leg, events);
    marshal::judge(state, setup, leg, before, events);
    if state.phase() == Phase::Play && !state.progress.ball_due.is_running() {
        possession::settle(state, setup, events);
        kicks::release(state, setup, events);
    }
}
