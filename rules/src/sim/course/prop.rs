//! What stands on a course, for whatever draws it.

use super::{Checkpoint, Feat, Run, Span, Task};
use crate::sim::{Fx, Seat, Team, fx};

const CONE_TOP: Fx = fx!(0.6);
const WALL_TOP: Fx = fx!(2);

/// One thing to draw. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prop {
    /// What it is.
    pub kind: PropKind,
    /// Where it stands.
    pub span: Span,
    /// Its radius, or half its thickness. For a gate, the radius of each cone.
    pub radius: Fx,
    /// The height of its lower edge.
    pub bottom: Fx,
    /// The height of its upper edge.
    pub top: Fx,
    /// Whether it is behind the runner, wanted now or still ahead.
    pub status: PropStatus,
    /// The number of its checkpoint in the course, from 0. For what belongs to none, the next.
    pub checkpoint: usize,
}

/// What a [`Prop`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropKind {
    /// A cone at each end, to go between.
    Gate,
    /// A cone by itself.
    Cone,
    /// A stretch of the boards to pass against.
    Board,
    /// A solid wall. The ball cannot go over it, whatever height it is drawn at.
    Wall,
    /// An upright panel to shoot through.
    Target,
    /// The mouth of a goal to score in.
    Goal,
    /// A circle on the grass that the ball cannot be carried out of.
    Pen,
    /// A mark on the grass where a new ball is put.
    Spot,
    /// The keeper of [`Team::Away`]. Without this prop, both keepers watch from beside the goals.
    Keeper,
    /// A defender, whose body is `State::player` of this seat.
    Defender(Seat),
}

/// Whether the runner has passed a [`Prop`], needs it now, or has yet to reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropStatus {
    /// Passed, hit or beaten.
    Done,
    /// Part of the next checkpoint.
    Next,
    /// Part of a later one.
    ToCome,
}

impl Prop {
    pub(in crate::sim) const CONE_RADIUS: Fx = fx!(0.15);
    pub(in crate::sim) const WALL_RADIUS: Fx = fx!(0.15);
}

impl Run<'_> {
    /// What stands on the current course. Gates, defenders and what belongs to no checkpoint are
    /// there throughout, and the rest only while their checkpoint is the next.
    pub fn props(&self) -> impl Iterator<Item = Prop> {
        let course = self.course();
        let fixture = |kind, span, radius, top| Prop {
            kind,
            span,
            radius,
            bottom: Fx::ZERO,
            top,
            status: PropStatus::ToCome,
            checkpoint: self.passed_on_course(),
        };
        let cone = move |&at| fixture(PropKind::Cone, Span(at, at), Prop::CONE_RADIUS, CONE_TOP);
        let wall = move |&span| fixture(PropKind::Wall, span, Prop::WALL_RADIUS, WALL_TOP);
        (course.checkpoints.iter().enumerate())
            .flat_map(|(index, it)| self.props_of(index, it).into_iter().flatten())
            .chain(course.cones.iter().map(cone))
            .chain(course.walls.iter().map(wall))
    }

    fn props_of(&self, index: usize, checkpoint: &Checkpoint) -> [Option<Prop>; 4] {
        let (course, task, mark) = (self.course(), checkpoint.task, checkpoint.mark);
        let status = match index.cmp(&self.passed_on_course()) {
            std::cmp::Ordering::Less => PropStatus::Done,
            std::cmp::Ordering::Equal => PropStatus::Next,
            std::cmp::Ordering::Greater => PropStatus::ToCome,
        };
        let is_next = status == PropStatus::Next;
        let prop = |kind, span, radius, top| Prop {
            kind,
            span,
            radius,
            bottom: Fx::ZERO,
            top,
            status,
            checkpoint: index,
        };
        let round = |kind, at, radius, top| prop(kind, Span(at, at), radius, top);
        let body = |kind, at| round(kind, at, self.setup.tuning.body_radius_m, fx!(1.8));
        let first_half = |prop: Prop| match self.state.progress.feat.get() {
            Feat::Done if is_next => Prop {
                status: PropStatus::Done,
                ..prop
            },
            _ => prop,
        };

        let target = prop(PropKind::Target, mark, Fx::ZERO, Task::TARGET_TOP);
        let mark = match task {
            Task::Shoot { bottom } => Prop { bottom, ..target },
            Task::Curl { .. } => target,
            Task::Score => Prop {
                kind: PropKind::Goal,
                ..target
            },
            _ => prop(PropKind::Gate, mark, Prop::CONE_RADIUS, CONE_TOP),
        };
        let other = match task {
            Task::Bank { board, .. } if is_next => {
                Some(first_half(prop(PropKind::Board, board, Fx::ZERO, Fx::ONE)))
            }
            Task::Score if is_next => Some(body(
                PropKind::Keeper,
                self.state.keeper(Team::Away).position,
            )),
            _ => (course.defenders())
                .find(|&(_, guarded)| guarded == index)
                .map(|(seat, _)| body(PropKind::Defender(seat), self.state.player(seat).position))
                .map(first_half),
        };
        let spot = match task.pen() {
            Some(radius) => Some((PropKind::Pen, radius)),
            None => checkpoint.spot.map(|_| (PropKind::Spot, fx!(0.4))),
        };
        [
            Some(mark).filter(|_| is_next || task.is_gate()),
            other,
            (task.wall().filter(|_| is_next))
                .map(|wall| prop(PropKind::Wall, wall, Prop::WALL_RADIUS, WALL_TOP)),
            // A spot shows before its turn, so that the runner can set off for it.
            (spot.filter(|_| status != PropStatus::Done))
                .map(|(kind, radius)| round(kind, course.spot(index), radius, Fx::ZERO)),
        ]
    }
}
