//! The course that is being edited, and its history. It is always a valid course.

use std::path::PathBuf;

use bevy::prelude::Resource;

use super::pieces::{Handle, Piece, handles, on_pitch};
use crate::sim::{Course, CourseFault, Fx, Vec2};

/// The most changes that can be undone.
const HISTORY: usize = 1000;

#[derive(Resource)]
pub struct Draft {
    course: Course,
    undone: Vec<Course>,
    earlier: Vec<Course>,
    pub selected: Piece,
    pub cursor: Vec2,
    /// The handle that moves with the cursor, and whether it has changed the course yet.
    held: Option<(Handle, bool)>,
    /// Its file, and what was last written there.
    pub file: Option<(PathBuf, Course)>,
}

impl Draft {
    pub fn new(course: Course, path: Option<PathBuf>) -> Self {
        Self {
            file: path.map(|path| (path, course.clone())),
            course,
            undone: Vec::new(),
            earlier: Vec::new(),
            selected: Piece::Start,
            cursor: Vec2::ZERO,
            held: None,
        }
    }

    /// A start and one gate.
    pub fn blank() -> Self {
        let course = "title My course\nstart -14,0\ngate -7,-1.5 -7,1.5".parse();
        Self::new(course.expect("it is valid"), None)
    }

    pub fn course(&self) -> &Course {
        &self.course
    }

    pub fn is_untouched(&self) -> bool {
        self.earlier.is_empty()
    }

    /// Makes a change that can be undone, unless it would spoil the course. A new layout has no
    /// medals until it has been finished.
    pub fn change<T>(&mut self, edit: impl FnOnce(&mut Course) -> T) -> Result<T, CourseFault> {
        let mut course = self.course.clone();
        let outcome = edit(&mut course);
        course.validate()?;
        if course.layout_hash() != self.course.layout_hash() {
            (course.medals, course.author) = (None, None);
        }
        if course != self.course {
            let before = std::mem::replace(&mut self.course, course);
            // A whole drag is one change.
            let is_mid_drag =
                (self.held.as_mut()).is_some_and(|it| std::mem::replace(&mut it.1, true));
            self.earlier.extend((!is_mid_drag).then_some(before));
            self.earlier
                .drain(..self.earlier.len().saturating_sub(HISTORY));
            self.undone.clear();
        }
        Ok(outcome)
    }

    /// Goes one change back, or if `is_redo` one forward.
    pub fn undo(&mut self, is_redo: bool) {
        let (from, to) = match is_redo {
            true => (&mut self.undone, &mut self.earlier),
            false => (&mut self.earlier, &mut self.undone),
        };
        to.extend(from.pop().map(|it| std::mem::replace(&mut self.course, it)));
        (self.selected, self.held) = (Piece::Start, None);
    }

    pub fn delete_selected(&mut self) -> Result<(), CourseFault> {
        let piece = self.selected;
        self.held = None;
        self.change(|course| piece.remove(course))?;
        self.selected = Piece::Start;
        Ok(())
    }

    /// Takes hold of the nearest handle within `reach` of the cursor. Returns whether there is one.
    pub fn grab(&mut self, reach: Fx) -> bool {
        let near = handles(&self.course).into_iter();
        let near = near.filter(|it| it.at.is_near(self.cursor, reach));
        let nearest =
            near.min_by_key(|it| (it.at.distance(self.cursor), it.piece != self.selected));
        if let Some(handle) = &nearest {
            (self.selected, self.cursor) = (handle.piece, handle.at);
        }
        self.held = nearest.map(|handle| (handle, false));
        self.is_holding()
    }

    pub fn let_go(&mut self) {
        self.held = None;
    }

    pub fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    /// Moves the cursor to the half metre nearest `point`, and with it whatever is held.
    pub fn point_at(&mut self, point: Vec2) {
        let snap = |it: Fx| Fx::ONE * (it * 2 + Fx::ONE / 2).to_fixed().floor().to_num::<i32>() / 2;
        let point = on_pitch(point);
        self.cursor = Vec2::new(snap(point.x), snap(point.y));
        if let (Some((handle, _)), cursor) = (self.held.clone(), self.cursor) {
            // Where its ends would be too close, it stays as it was.
            _ = self.change(|course| handle.move_to(cursor, course));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::pieces::KINDS;
    use super::*;
    use crate::sim::{Setup, Ticks};
    use crate::trial::Search;

    fn point(x: i16, y: i16) -> Vec2 {
        Vec2::new(Fx::from_int(x), Fx::from_int(y))
    }

    #[test]
    fn any_editing_leaves_a_course_that_reads_back_and_can_all_be_undone() {
        for seed in 0..20 {
            let (mut dice, mut draft) = (fastrand::Rng::with_seed(seed), Draft::blank());
            for _ in 0..300 {
                let (kind, at) = (dice.choice(KINDS).unwrap().0, draft.cursor);
                match dice.u8(..9) {
                    0 => _ = draft.change(|course| kind.add(at, course)),
                    1 => _ = draft.delete_selected(),
                    2 => draft.undo(dice.bool()),
                    3 | 4 => _ = draft.grab(Fx::from_int(9)),
                    5 => draft.let_go(),
                    _ => draft.point_at(point(dice.i16(-22..=22), dice.i16(-11..=11))),
                }
                assert_eq!(draft.course.to_string().parse().as_ref(), Ok(&draft.course));
            }
            (0..300).for_each(|_| draft.undo(false));
            assert_eq!(draft.course, Draft::blank().course);
        }
    }

    #[test]
    fn each_piece_can_be_done_as_it_is_first_placed() {
        let quick = Search {
            width: 20,
            kickers: 3,
            ..Search::FOR_GHOSTS
        };
        for (kind, name) in KINDS {
            for at in [point(0, 0), point(9, -5)] {
                let mut draft = Draft::blank();
                draft.change(|course| kind.add(at, course)).unwrap();
                let run = quick.finish(&Setup::for_trial(draft.course), &[], Some(1200), || false);
                assert!(run.is_some(), "{name} at {at:?}");
            }
        }
    }

    #[test]
    fn a_drag_is_one_change_and_clears_the_medals() {
        let mut draft = Draft::blank();
        draft
            .change(|course| course.author = Some(Ticks(60)))
            .unwrap();
        draft.point_at(point(-7, 0));
        assert!(draft.grab(Fx::ONE));
        (0..5).for_each(|x| draft.point_at(point(x, 30)));
        let moved = &draft.course;
        assert_eq!(
            (moved.checkpoints[0].mark.centre(), moved.author),
            (point(4, 7), None)
        );
        draft.undo(false);
        assert_eq!(draft.course.author, Some(Ticks(60)));
    }
}
