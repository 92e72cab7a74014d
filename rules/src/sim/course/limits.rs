//! What a course may hold. One that keeps within these limits is safe to run with any rows.

use super::{Course, Span, Task, Trial};
use crate::sim::{Fx, MAX_SEATS, Ticks, Vec2, at, fx};

/// Why a course cannot be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum CourseFault {
    #[error("a course needs a checkpoint, such as `gate 0,-1 0,1`")]
    NoCheckpoint,
    #[error("a course has at most {0} {1}")]
    TooMany(usize, &'static str),
    #[error("{},{} is off the pitch, where x is from -18 to 18 and y from -8.5 to 8.5", .0.x, .0.y)]
    OffPitch(Vec2),
    #[error("the two ends must be at least 1 m apart")]
    TooShort,
    #[error("a board lies along a side of the pitch, where y is 8.5 or -8.5")]
    Board,
    #[error("{0} is from {1} to {2} m")]
    Range(&'static str, Fx, Fx),
    #[error("{0} is one line of at most {1} characters")]
    Words(&'static str, usize),
    #[error("a course needs a title")]
    NoTitle,
    #[error(
        "times are from 0.02 to 600 s, and bronze, silver and gold go from slowest to quickest"
    )]
    Times,
}

/// Whether `text` is safe to print: one line, with nothing that could move a terminal's cursor or
/// reorder the text around it.
pub fn is_plain_line(text: &str) -> bool {
    // Line and paragraph separators, and the marks that override the direction of text.
    let rearranges = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    !text.chars().any(|c| c.is_control() || rearranges(c))
}

fn require(holds: bool, otherwise: CourseFault) -> Result<(), CourseFault> {
    holds.then_some(()).ok_or(otherwise)
}

fn check_point(point: Vec2) -> Result<(), CourseFault> {
    let is_within = |it: Fx, limit: Fx| (-limit..=limit).contains(&it);
    let is_on = is_within(point.x, Course::CORNER.x) && is_within(point.y, Course::CORNER.y);
    require(is_on, CourseFault::OffPitch(point))
}

fn check_span(span: Span) -> Result<(), CourseFault> {
    check_point(span.0).and(check_point(span.1))?;
    require(!span.0.is_near(span.1, fx!(0.99)), CourseFault::TooShort)
}

fn check_range(what: &'static str, value: Fx, least: Fx, most: Fx) -> Result<(), CourseFault> {
    let fault = CourseFault::Range(what, least, most);
    require((least..=most).contains(&value), fault)
}

impl Course {
    /// From the centre spot to a corner of the pitch that courses are laid on, in metres.
    pub const CORNER: Vec2 = at!(18, 8.5);
    /// The most checkpoints, which is as many splits as the state holds.
    pub const MAX_CHECKPOINTS: usize = 32;
    /// The size limit of a course's file, in bytes.
    pub const MAX_FILE_BYTES: u64 = 64 << 10;

    /// Checks a course that came from outside.
    pub fn validate(&self) -> Result<(), CourseFault> {
        require(!self.checkpoints.is_empty(), CourseFault::NoCheckpoint)?;
        require(!self.title.is_empty(), CourseFault::NoTitle)?;
        self.validate_so_far()
    }

    /// The checks that a course passes after each line of its file.
    pub(super) fn validate_so_far(&self) -> Result<(), CourseFault> {
        for (count, most, what) in [
            (self.checkpoints.len(), Self::MAX_CHECKPOINTS, "checkpoints"),
            (self.defender_count(), MAX_SEATS - 1, "defenders"),
            (self.cones.len(), 64, "cones"),
            (self.walls.len(), 16, "walls"),
        ] {
            require(count <= most, CourseFault::TooMany(most, what))?;
        }
        for (text, most, what) in [
            (&self.title, 32, "a title"),
            (&self.instruction, 120, "an instruction"),
        ] {
            let fits = text.chars().count() <= most && is_plain_line(text) && text.trim() == text;
            require(fits, CourseFault::Words(what, most))?;
        }
        let mut times = self.medals.iter().flatten().chain(&self.author);
        let are_possible = times.all(|time| (Ticks(1)..=Trial::TIME_LIMIT).contains(time));
        let are_in_order = self.medals.is_none_or(|it| it.is_sorted_by(|a, b| a >= b));
        require(are_possible && are_in_order, CourseFault::Times)?;

        check_point(self.start)?;
        self.cones.iter().copied().try_for_each(check_point)?;
        self.walls.iter().copied().try_for_each(check_span)?;
        for checkpoint in &self.checkpoints {
            check_span(checkpoint.mark)?;
            checkpoint.spot.map_or(Ok(()), check_point)?;
            checkpoint.task.wall().map_or(Ok(()), check_span)?;
            match checkpoint.task {
                Task::Bank { board, .. } => {
                    check_span(board)?;
                    let is_on_side = board.0.y == board.1.y && board.0.y.abs() == Self::CORNER.y;
                    require(is_on_side, CourseFault::Board)?;
                }
                Task::Shoot { bottom } => check_range("`above`", bottom, Fx::ZERO, fx!(2))?,
                Task::Dodge { bite } => check_range("`within`", bite, fx!(3), fx!(10))?,
                Task::Dribble | Task::Curl { .. } | Task::Score => {}
            }
        }
        Ok(())
    }
}
