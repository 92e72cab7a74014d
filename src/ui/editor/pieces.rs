//! The pieces of a course: adding one, and the handles by which each is moved.

use std::ops::Range;

use crate::sim::{Checkpoint, Course, Fx, Span, Task, Vec2, fx};

/// What can be added, with its name in the menu.
pub const KINDS: [(Kind, &str); 8] = [
    (Kind::Gate, "Gate"),
    (Kind::Defender, "Gate with a defender"),
    (Kind::Bank, "Wall pass"),
    (Kind::Target, "Pen and target"),
    (Kind::Curler, "Pen, wall and target to curl into"),
    (Kind::Keeper, "Ball and keeper to beat"),
    (Kind::Cone, "Cone"),
    (Kind::Wall, "Wall"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Gate,
    Defender,
    Bank,
    Target,
    Curler,
    Keeper,
    Cone,
    Wall,
}

/// One thing on a course, by its place in its list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Piece {
    #[default]
    Start,
    Checkpoint(usize),
    Cone(usize),
    Wall(usize),
}

/// Some of a piece's points, which move together: an end, both ends, or a spot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handle {
    pub piece: Piece,
    points: Range<usize>,
    pub at: Vec2,
}

pub fn on_pitch(point: Vec2) -> Vec2 {
    Vec2::new(
        point.x.within(Course::CORNER.x),
        point.y.within(Course::CORNER.y),
    )
}

/// The side of the pitch that `point` is nearer: 1 or -1.
fn side_of(point: Vec2) -> i32 {
    if point.y < Fx::ZERO { -1 } else { 1 }
}

impl Piece {
    /// Its points: the two ends of each span, and then any that is alone.
    fn points(self, course: &mut Course) -> Vec<&mut Vec2> {
        let (spans, alone) = match self {
            Self::Start => (Vec::new(), Some(&mut course.start)),
            Self::Cone(index) => (Vec::new(), course.cones.get_mut(index)),
            Self::Wall(index) => (Vec::from_iter(course.walls.get_mut(index)), None),
            Self::Checkpoint(index) => {
                let Checkpoint { task, mark, spot } = &mut course.checkpoints[index];
                let spans = match task {
                    Task::Score => Vec::new(),
                    Task::Bank { board, wall } => vec![mark, board, wall],
                    Task::Curl { wall } => vec![mark, wall],
                    Task::Dribble | Task::Shoot { .. } | Task::Dodge { .. } => vec![mark],
                };
                (spans, spot.as_mut())
            }
        };
        let ends = spans.into_iter().flat_map(|Span(from, to)| [from, to]);
        ends.chain(alone).collect()
    }

    pub fn remove(self, course: &mut Course) {
        match self {
            Self::Start => {}
            Self::Checkpoint(index) => _ = course.checkpoints.remove(index),
            Self::Cone(index) => _ = course.cones.remove(index),
            Self::Wall(index) => _ = course.walls.remove(index),
        }
    }
}

pub fn handles(course: &Course) -> Vec<Handle> {
    let has_start = course.checkpoints[0].spot.is_none();
    let pieces = (has_start.then_some(Piece::Start).into_iter())
        .chain((0..course.checkpoints.len()).map(Piece::Checkpoint))
        .chain((0..course.cones.len()).map(Piece::Cone))
        .chain((0..course.walls.len()).map(Piece::Wall));
    let (mut course, mut handles) = (course.clone(), Vec::new());
    for piece in pieces {
        let all = Vec::from_iter(piece.points(&mut course).into_iter().map(|it| *it));
        let singles = (0..all.len()).map(|index| index..index + 1);
        for points in singles.chain((0..all.len() / 2).map(|span| 2 * span..2 * span + 2)) {
            let at = Span(all[points.start], all[points.end - 1]).centre();
            handles.push(Handle { piece, points, at });
        }
        // A keeper to be beaten with the ball that the runner has can be chosen, but not moved.
        if all.is_empty() {
            let (points, at) = (0..0, Checkpoint::GOAL.centre());
            handles.push(Handle { piece, points, at });
        }
    }
    handles
}

impl Handle {
    /// Moves it to `target`, or as near as keeps all of it on the pitch.
    pub fn move_to(&self, target: Vec2, course: &mut Course) {
        let mut all = self.piece.points(course);
        let points = &mut all[self.points.clone()];
        let (Some(first), Some(last)) = (points.first(), points.last()) else {
            return;
        };
        let wanted = target - Span(**first, **last).centre();
        let step = (points.iter()).fold(wanted, |step, at| on_pitch(**at + step) - **at);
        points.iter_mut().for_each(|at| **at += step);
        if let Piece::Checkpoint(index) = self.piece
            && let Task::Bank { board, .. } = &mut course.checkpoints[index].task
        {
            let y = Course::CORNER.y * side_of(board.centre());
            (board.0.y, board.1.y) = (y, y);
        }
    }
}

impl Kind {
    /// Adds one at `at`, laid out so that it can be done as it stands.
    pub fn add(self, at: Vec2, course: &mut Course) -> Piece {
        // Kicks go toward the far end, and off or round the nearer side.
        let (along, out) = (if at.x > Fx::ZERO { -1 } else { 1 }, side_of(at));
        let across = |from: Vec2, x: Fx, [near, far]: [Fx; 2]| {
            let end = |y: Fx| on_pitch(from + Vec2::new(x * along, y * out));
            Span(end(near), end(far))
        };
        let gate = across(at, Fx::ZERO, [fx!(-1.5), fx!(1.5)]);
        let beside = Vec2::new(at.x, fx!(3.5) * out);
        // After a shot there is a new ball, which would otherwise be put in the target.
        let last = course.checkpoints.len() - 1;
        let new_ball = (!course.checkpoints[last].task.is_gate()).then(|| course.spot(last));
        let (task, mark, spot) = match self {
            Self::Cone => {
                course.cones.push(at);
                return Piece::Cone(course.cones.len() - 1);
            }
            Self::Wall => {
                course.walls.push(gate);
                return Piece::Wall(course.walls.len() - 1);
            }
            Self::Gate => (Task::Dribble, gate, new_ball),
            Self::Defender => (Task::Dodge { bite: fx!(6) }, gate, new_ball),
            Self::Keeper => (Task::Score, Checkpoint::GOAL, Some(at)),
            Self::Target => {
                let mark = across(at, fx!(10), [fx!(-1), fx!(1)]);
                (Task::Shoot { bottom: Fx::ZERO }, mark, Some(at))
            }
            Self::Curler => {
                let wall = across(beside, fx!(5.5), [fx!(-1), fx!(-4)]);
                (
                    Task::Curl { wall },
                    across(beside, fx!(15), [fx!(-1.5), fx!(-6.5)]),
                    Some(beside),
                )
            }
            Self::Bank => {
                let [from, to] = [Fx::ZERO, fx!(10)].map(|x| across(beside, x, [fx!(5); 2]).0);
                let (board, wall) = (Span(from, to), across(beside, fx!(5), [fx!(-1), fx!(1.5)]));
                (
                    Task::Bank { board, wall },
                    across(beside, fx!(11), [fx!(-3), fx!(3)]),
                    Some(beside),
                )
            }
        };
        course.checkpoints.push(Checkpoint { task, mark, spot });
        Piece::Checkpoint(last + 1)
    }
}
