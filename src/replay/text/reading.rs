//! Parsing that scripts and tuning files share: the text's encoding, and a tuning value's name and
//! number.

use std::borrow::Cow;
use std::fmt::Display;

use fixed::types::I16F16;

use crate::sim::{Fx, Parameter, Tuning};
use crate::store;

/// The most of a wrong word that an error repeats.
const QUOTED_CHARS: usize = 40;
/// How similar a misspelt word must be to a name, from 0 to 1, for that name to be suggested.
const LIKENESS: f64 = 0.8;

/// What is wrong with a line.
pub(super) type Mistake = String;

pub(super) fn expected(what: impl Display, found: Option<&str>) -> Mistake {
    match found {
        Some(word) => format!("expected {what}, but found {:?}", start_of(word)),
        None => format!("expected {what}, but the line ends"),
    }
}

fn start_of(word: &str) -> String {
    word.chars().take(QUOTED_CHARS).collect()
}

/// The number of the line that holds the byte at `offset`.
pub(super) fn line_at(bytes: &[u8], offset: usize) -> usize {
    let before = bytes.iter().take(offset);
    1 + before.filter(|&&byte| byte == b'\n').count()
}

/// A file's text, or else the first line that is not UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, (usize, Mistake)> {
    store::decode_text(bytes).ok_or_else(|| {
        let valid = bytes.utf8_chunks().next().map_or(0, |it| it.valid().len());
        let mistake = "expected UTF-8 text: save the file in that encoding";
        (line_at(bytes, valid), mistake.into())
    })
}

/// Drops further byte-order marks, which a file gains when a tool adds one without looking.
pub(super) fn without_marks(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

pub(super) fn find_parameter(word: Option<&str>) -> Result<Parameter, Mistake> {
    word.and_then(Tuning::parameter).ok_or_else(|| {
        let mistake = expected("a tuning value's name", word);
        match word.and_then(nearest_name) {
            Some(name) => format!("{mistake}: did you mean {name}?"),
            None => format!("{mistake}: `dragback tuning` lists them"),
        }
    })
}

fn nearest_name(word: &str) -> Option<&'static str> {
    let word = start_of(word).to_ascii_lowercase();
    let rate = |parameter: Parameter| {
        (
            strsim::jaro_winkler(&word, parameter.name()),
            parameter.name(),
        )
    };
    let (likeness, name) = (Tuning::parameters().map(rate)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness >= LIKENESS).then_some(name)
}

/// Sets `parameter` to the decimal `word`, which never passes through a float.
pub(super) fn set_parameter(
    parameter: Parameter,
    word: Option<&str>,
    tuning: &mut Tuning,
) -> Result<(), Mistake> {
    let value = word.and_then(|word| word.parse::<I16F16>().ok());
    value
        .and_then(|value| parameter.set(tuning, Fx::from_bits(value.to_bits())))
        .ok_or_else(|| expected(parameter, word))
}
