//! One thing to do on a course.

use super::Span;
use crate::sim::{Fx, Vec2, at, fx};

/// One thing to do on a course. Its split time is taken when it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    /// What to do.
    pub task: Task,
    /// The gate, target or goal line to be crossed.
    pub mark: Span,
    /// Where a new ball is put, if not at the checkpoint before.
    pub spot: Option<Vec2>,
}

/// How a checkpoint's mark must be crossed. A `wall` exists only while its checkpoint is the next
/// one, and the ball cannot go over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// By the runner, with the ball.
    Dribble,
    /// By a pass that has come off a stretch of the boards.
    Bank {
        /// That stretch.
        board: Span,
        /// What blocks the straight way.
        wall: Span,
    },
    /// By a shot from the pen.
    Shoot {
        /// The height of the target's lower edge, in metres.
        bottom: Fx,
    },
    /// By a shot from the pen that is still curling.
    Curl {
        /// What blocks the straight way.
        wall: Span,
    },
    /// By the ball, past the keeper.
    Score,
    /// By the runner, with the ball, after beating the gate's defender with a dragback.
    Dodge {
        /// How near the defender must be for a dragback to beat them, in metres.
        bite: Fx,
    },
}

impl Checkpoint {
    /// The mark of a [`Task::Score`].
    pub const GOAL: Span = Span(at!(18, -2.125), at!(18, 2.125));
}

impl Task {
    /// The height of every target's upper edge, in metres.
    pub(in crate::sim) const TARGET_TOP: Fx = fx!(2.5);

    /// The word for this kind of checkpoint in a list of splits.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Dribble => "Gate",
            Self::Bank { .. } => "Wall pass",
            Self::Shoot { .. } => "Target",
            Self::Curl { .. } => "Curler",
            Self::Score => "Goal",
            Self::Dodge { .. } => "Defender",
        }
    }

    /// The radius of the circle round the spot that the ball cannot be carried out of, in metres.
    pub(in crate::sim) fn pen(self) -> Option<Fx> {
        match self {
            Self::Shoot { .. } => Some(fx!(1.5)),
            Self::Curl { .. } => Some(fx!(0.6)),
            _ => None,
        }
    }

    /// What blocks the straight way.
    pub fn wall(self) -> Option<Span> {
        match self {
            Self::Bank { wall, .. } | Self::Curl { wall } => Some(wall),
            _ => None,
        }
    }

    /// Whether the mark is a pair of cones. After any other, the runner gets a new ball.
    pub fn is_gate(self) -> bool {
        matches!(self, Self::Dribble | Self::Bank { .. } | Self::Dodge { .. })
    }
}
