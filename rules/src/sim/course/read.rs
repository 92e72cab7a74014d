//! Reading a course's file.

use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};

use fixed::types::I16F16;

use super::{Checkpoint, Course, CourseFault, Span, Task};
use crate::sim::{Fx, TICKS_PER_SECOND, Ticks, Vec2};

/// The most of a wrong word that an error repeats.
const QUOTED_CHARS: usize = 40;
/// The lines that a file has only one of.
const SINGLE: [&str; 6] = [
    "title",
    "instruction",
    "medals",
    "author",
    "endless",
    "start",
];
const PIECES: &str = "gate, bank, target, curler, keeper, defender, cone or wall";

/// Why some text is not a course.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum CourseError {
    #[error("larger than the limit of {} KiB for a course", Course::MAX_FILE_BYTES >> 10)]
    TooLarge,
    #[error("line {line}: {mistake}")]
    Line { line: usize, mistake: String },
    #[error(transparent)]
    Incomplete(#[from] CourseFault),
}

/// The words of a line that have yet to be read. Each method fails with what is wrong.
struct Words<'a>(Peekable<SplitWhitespace<'a>>);

fn expected(what: &str, found: Option<&str>) -> String {
    match found.map(|word| String::from_iter(word.chars().take(QUOTED_CHARS))) {
        Some(word) => format!("expected {what}, but found {word:?}"),
        None => format!("expected {what}, but the line ends"),
    }
}

impl Words<'_> {
    /// The digits never pass through a float.
    fn number(&mut self, what: &str) -> Result<Fx, String> {
        let word = self.0.next();
        let number = word.and_then(|word| word.parse::<I16F16>().ok());
        (number.map(|it| Fx::from_bits(it.to_bits()))).ok_or_else(|| expected(what, word))
    }

    fn point(&mut self) -> Result<Vec2, String> {
        let what = "a point in metres, such as -4.5,2";
        Ok(Vec2::new(self.number(what)?, self.number(what)?))
    }

    fn span(&mut self) -> Result<Span, String> {
        Ok(Span(self.point()?, self.point()?))
    }

    fn time(&mut self) -> Result<Ticks, String> {
        let seconds = self.number("a time in seconds")?.to_fixed();
        let ticks = (i64::from(seconds.to_bits()) * i64::from(TICKS_PER_SECOND) + (1 << 15)) >> 16;
        Ok(Ticks(ticks.clamp(0, u16::MAX.into()) as u16))
    }

    fn has(&mut self, keyword: &str) -> bool {
        (self.0.next_if(|word| word.eq_ignore_ascii_case(keyword))).is_some()
    }

    fn after(&mut self, keyword: &str) -> Result<&mut Self, String> {
        match self.has(keyword) {
            true => Ok(self),
            false => Err(expected(&format!("`{keyword}`"), self.0.next())),
        }
    }

    fn checkpoint(&mut self, keyword: &str) -> Result<Checkpoint, String> {
        let mark = match keyword {
            "keeper" => Checkpoint::GOAL,
            _ => self.span()?,
        };
        let task = match keyword {
            "gate" => Task::Dribble,
            "bank" => Task::Bank {
                board: self.after("board")?.span()?,
                wall: self.after("wall")?.span()?,
            },
            "target" if self.has("above") => Task::Shoot {
                bottom: self.number("a height in metres")?,
            },
            "target" => Task::Shoot { bottom: Fx::ZERO },
            "curler" => Task::Curl {
                wall: self.after("wall")?.span()?,
            },
            "defender" => Task::Dodge {
                bite: self.after("within")?.number("a distance in metres")?,
            },
            _ => Task::Score,
        };
        let spot = self.has("from").then(|| self.point()).transpose()?;
        Ok(Checkpoint { task, mark, spot })
    }
}

impl Course {
    fn read_line(&mut self, keyword: &str, rest: &str) -> Result<(), String> {
        let figures = rest.split('#').next().unwrap_or(rest).replace(',', " ");
        let mut words = Words(figures.split_whitespace().peekable());
        let sentence = || Vec::from_iter(rest.split_whitespace()).join(" ");
        match keyword {
            "title" => self.title = sentence(),
            "instruction" => self.instruction = sentence(),
            "medals" => self.medals = Some([words.time()?, words.time()?, words.time()?]),
            "author" => self.author = Some(words.time()?),
            "endless" => self.is_endless = true,
            "start" => self.start = words.point()?,
            "cone" => self.cones.push(words.point()?),
            "wall" => self.walls.push(words.span()?),
            "gate" | "bank" | "target" | "curler" | "keeper" | "defender" => {
                self.checkpoints.push(words.checkpoint(keyword)?);
            }
            _ => {
                let what = format!("{}, {PIECES}", SINGLE.join(", "));
                return Err(expected(&what, Some(keyword)));
            }
        }
        match words.0.next() {
            Some(word) if !matches!(keyword, "title" | "instruction") => {
                Err(expected("the end of the line", Some(word)))
            }
            _ => self.validate_so_far().map_err(|fault| fault.to_string()),
        }
    }
}

impl FromStr for Course {
    type Err = CourseError;

    fn from_str(text: &str) -> Result<Self, CourseError> {
        if text.len() as u64 > Self::MAX_FILE_BYTES {
            return Err(CourseError::TooLarge);
        }
        let (mut course, mut given) = (Self::default(), [None; SINGLE.len()]);
        let text = text.trim_start_matches('\u{feff}');
        for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let text = text.trim();
            let ends_word = |c: char| c.is_whitespace() || c == '#';
            let (keyword, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
            let keyword = keyword.to_ascii_lowercase();
            let single = SINGLE.iter().position(|&it| it == keyword);
            let read = match single.and_then(|index| given[index].replace(line)) {
                Some(first) => Err(format!(
                    "expected `{keyword}` once, but line {first} has it too"
                )),
                None if keyword.is_empty() => Ok(()),
                None => course.read_line(&keyword, rest),
            };
            read.map_err(|mistake| CourseError::Line { line, mistake })?;
        }
        course.validate()?;
        Ok(course)
    }
}
