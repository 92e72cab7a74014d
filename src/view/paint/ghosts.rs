//! Recorded runs, drawn faintly beside the one that is being played.

use bevy::prelude::*;

use super::brush::Brush;
use super::gauges::OVERHEAD;
use super::labels::Lettering;
use super::{ball, figure};
use crate::sim::Trial;
use crate::trial::Ghost;
use crate::view::Stage;
use crate::view::scene::motion::Motion;

/// The ghosts to show in a time trial.
#[derive(Resource, Default)]
pub struct Ghosts(Vec<Rival>);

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
        self.0.is_empty()
    }

    /// Shows `ghost` too, tinted and with a name over it.
    pub fn add(&mut self, ghost: Ghost, name: String, colour: Color) {
        let stage = Stage {
            setup: ghost.setup().clone(),
            ..default()
        };
        self.0.push(Rival {
            ghost,
            name,
            colour,
            stage,
            motion: default(),
            is_beside: false,
        });
    }

    pub(in crate::view) fn paint(&self, brush: &mut Brush) {
        for (rival, lift) in self.0.iter().zip([0.0, 0.6, 1.2]) {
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
    for rival in &mut ghosts.0 {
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
