//! An input as words, such as `up-right sprint`.

use std::fmt;

use super::reading::{Mistake, expected};
use crate::sim::{Button, Direction, Input};

/// Every fourth direction, as on the screen.
const COMPASS: [&str; 8] = [
    "right",
    "up-right",
    "up",
    "up-left",
    "left",
    "down-left",
    "down",
    "down-right",
];
const BETWEEN: u8 = Direction::COUNT / COMPASS.len() as u8;

/// The words that each stand for one bit.
const FLAGS: [(&str, Input); 7] = {
    let nothing = Input::from_bits(0);
    [
        ("pass", nothing.with(Button::Pass)),
        ("shoot", nothing.with(Button::Shoot)),
        ("sprint", nothing.with(Button::Sprint)),
        ("skill", nothing.with(Button::Skill)),
        ("call", nothing.with_call(true)),
        ("concede", nothing.with_concession(true)),
        ("bot", Input::BOT),
    ]
};

/// `input` with what `word` says added, or else what the word should have been.
fn add(input: Input, word: &str) -> Result<Input, &'static str> {
    let word = word.to_ascii_lowercase();
    if let Some((_, flag)) = FLAGS.iter().find(|(name, _)| *name == word) {
        return Ok(Input::from_bits(input.bits() | flag.bits()));
    }
    let named = (0..).zip(COMPASS).find(|&(_, name)| name == word);
    let numbered = || word.strip_prefix('d')?.parse().ok();
    match named.map(|(eighth, _)| eighth * BETWEEN).or_else(numbered) {
        Some(_) if input.direction().is_some() => {
            Err("one direction on a line; a diagonal is one word, such as up-right")
        }
        Some(index @ ..Direction::COUNT) => Ok(input.with_direction(Some(Direction::new(index)))),
        _ => Err(
            "a direction (right, up-right, up… or d0 to d31), pass, shoot, sprint, skill, call, concede or bot",
        ),
    }
}

/// Reads a line of words, such as `d5 sprint shoot`. A blank one holds nothing.
///
/// # Errors
/// With what the first wrong word should have been.
pub fn read_input(line: &str) -> Result<Input, String> {
    read_words(line.split_whitespace())
}

pub(super) fn read_words<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Input, Mistake> {
    let add = |input, word| add(input, word).map_err(|what| expected(what, Some(word)));
    words.try_fold(Input::default(), add)
}

/// Writes an input, with a space before each word.
pub(in crate::replay) struct InputWords(pub Input);

impl fmt::Display for InputWords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.direction().map(Direction::index) {
            Some(index) if index % BETWEEN == 0 => {
                write!(f, " {}", COMPASS[usize::from(index / BETWEEN)])?;
            }
            Some(index) => write!(f, " d{index}")?,
            None => {}
        }
        let mut held = (FLAGS.iter()).filter(|(_, flag)| self.0.bits() & flag.bits() != 0);
        held.try_for_each(|(name, _)| write!(f, " {name}"))
    }
}
