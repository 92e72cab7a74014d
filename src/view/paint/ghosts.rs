//! Recorded runs, drawn faintly beside the one that is being played.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use super::gauges::OVERHEAD;
use super::labels::Lettering;
use super::{ball, figure};
use crate::sim::Trial;
use crate::trial::{Ghost, RacingLine};
use crate::view::Stage;
use crate::view::scene::motion::Motion;

/// A racing line is straight for this many ticks at a time.
const LINE_TICKS: usize = 4;

/// The ghosts to show in a time trial.
#[derive(Resource, Default)]
pub struct Ghosts {
    rivals: Vec<Rival>,
    /// Racing lines to draw on the grass.
    pub lines: Vec<(RacingLine, Color)>,
}

struct Rival {
    ghost: Ghost,
    name: String,
    colour: Color,
    /// Each ghost has its own stage and motion, because those are what a figure is drawn from.
    stage: Stage,
    motion: Motion,
    is_beside: bool,
}

impl Ghosts {
    #[cfg(test)]
    pub(crate) fn is_empty(&self) -> bool {
        self.rivals.is_empty()
    }

    #[cfg(test)]
    pub(crate) fn has(&self, name: &str) -> bool {
        self.rivals.iter().any(|it| it.name == name)
    }

    /// Shows `ghost` too, tinted and with a name over it.
    pub fn add(&mut self, ghost: Ghost, name: String, colour: Color) {
        let stage = Stage {
            setup: ghost.setup().clone(),
            ..default()
        };
        self.rivals.push(Rival {
            ghost,
            name,
            colour,
            stage,
            motion: default(),
            is_beside: false,
        });
    }

    pub(in crate::view) fn paint(&self, brush: &mut Brush, stage: &Stage) {
        if let Some(run) = stage.state.run(&stage.setup) {
            // In the tour, only the part that is on this course.
            let first = run.splits().len() - run.passed_on_course();
            for (line, colour) in &self.lines {
                let places = line.places(first..first + run.course().checkpoints.len());
                brush.path(
                    places.step_by(LINE_TICKS).map(ground),
                    0.1,
                    colour.with_alpha(0.8),
                );
            }
        }
        for (rival, lift) in self
            .rivals
            .iter()
            .zip((0_u8..).map(|it| 0.6 * f32::from(it)))
        {
            if !rival.is_beside {
                continue;
            }
            let runner = Trial::RUNNER.into();
            brush.tint = Some(rival.colour);
            figure::paint(brush, &rival.stage, &rival.motion, runner);
            ball::paint(brush, &rival.stage, &rival.motion);
            brush.tint = None;
            let at = rival.motion.actor(runner) + OVERHEAD + Vec3::Z * lift;
            brush.words(&rival.name, at, 0.5, rival.colour, Lettering::Name);
        }
    }
}

pub(in crate::view) fn follow(mut ghosts: ResMut<Ghosts>, stage: Res<Stage>, motion: Res<Motion>) {
    let run = stage.state.run(&stage.setup);
    for rival in &mut ghosts.rivals {
        // Ghosts are hidden until the clock starts, because they would all overlap the runner.
        let Some(run) = run.filter(|run| run.elapsed().is_running()) else {
            rival.is_beside = false;
            continue;
        };
        let ghost = &mut rival.ghost;
        ghost.follow(run.elapsed());
        rival.is_beside = ghost.is_beside(&run);
        (rival.stage.state, rival.stage.seconds) = (*ghost.state(), stage.seconds);
        let ticks = [ghost.previous(), ghost.state()];
        rival.motion.place(ticks, motion.lag(), stage.elapsed);
    }
}
