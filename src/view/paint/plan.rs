//! The editor's marks on a course: every checkpoint's outline, the handles, and the cursor.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use super::labels::Lettering;
use crate::sim::{self, Span};
use crate::view::Stage;
use crate::view::palette::{CHALK, INK, POWER};

/// While this is there, the course is drawn for editing.
#[derive(Resource, Default)]
pub struct Plan {
    /// The points that can be moved, and whether each belongs to the selected piece.
    pub handles: Vec<(sim::Vec2, bool)>,
    /// Where the next press acts.
    pub cursor: sim::Vec2,
    /// Whether a handle is moving with the cursor.
    pub is_holding: bool,
}

impl Plan {
    /// A run shows only its next target, but its maker must see them all, and the way through.
    pub(super) fn paint_on_grass(brush: &mut Brush, stage: &Stage) {
        let Some(run) = stage.state.run(&stage.setup) else {
            return;
        };
        let (course, faint) = (run.course(), CHALK.with_alpha(0.5));
        for (index, it) in course.checkpoints.iter().enumerate() {
            let [from, to] = [course.spot(index), it.mark.centre()].map(ground);
            let dots = (from.distance(to) / 0.7) as u16;
            for dot in 1..dots {
                brush.patch(from.lerp(to, f32::from(dot) / f32::from(dots)), 0.08, faint);
            }
            for Span(from, to) in [it.mark].into_iter().chain(it.task.wall()) {
                brush.rod(ground(from), ground(to), 0.14, faint);
            }
        }
    }

    pub(super) fn paint_on_top(&self, brush: &mut Brush, stage: &Stage) {
        for &(at, is_selected) in &self.handles {
            let (radius, colour) = if is_selected {
                (0.22, POWER)
            } else {
                (0.14, CHALK)
            };
            brush.ball(ground(at), radius + 0.07, INK);
            brush.ball(ground(at), radius, colour);
        }
        let checkpoints = stage
            .setup
            .trial()
            .into_iter()
            .flat_map(|it| it.checkpoints());
        for (course, index) in checkpoints {
            let at = ground(course.checkpoints[index].mark.centre()) + vec3(0.8, 0.0, 0.3);
            brush.words((index + 1).to_string(), at, 0.7, CHALK, Lettering::Name);
        }
        let (at, colour) = (
            ground(self.cursor),
            if self.is_holding { POWER } else { CHALK },
        );
        brush.ring(at, 0.95, 0.24, INK);
        brush.ring(at, 0.9, 0.13, colour);
    }
}
