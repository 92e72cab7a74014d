//! A value as a tree of named fields, and the fields in which two values differ.
//!
//! The names come from `Serialize`, so a new field of the state needs no code here.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A value, taken apart.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Fields {
    /// A struct's fields, in the order of their declaration.
    Named(IndexMap<String, Fields>),
    /// An array's elements.
    Listed(Vec<Fields>),
    /// A number or a name.
    Single(serde_json::Value),
}

/// One field that is not the same in two values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// The field's path, written as in Rust: `players[3].velocity.x`.
    pub field: String,
    /// What it is in the first, and in the second.
    pub values: [String; 2],
}

impl Fields {
    /// The fields of `value`, which must have a JSON form.
    pub fn of(value: &impl Serialize) -> Self {
        // Go through text, because `serde_json::Value` would sort the fields by name.
        let text = serde_json::to_string(value).expect("states and setups have a JSON form");
        serde_json::from_str(&text).expect("any JSON is a tree")
    }

    /// The parts one level down, each with its label: `velocity`, or `[3]`.
    pub fn parts(&self) -> Vec<(String, &Self)> {
        match self {
            Self::Named(parts) => parts.iter().map(|(name, it)| (name.clone(), it)).collect(),
            Self::Listed(parts) => (0..).map(|n| format!("[{n}]")).zip(parts).collect(),
            Self::Single(_) => Vec::new(),
        }
    }

    fn compare(&self, other: &Self, path: &str, found: &mut Vec<Difference>) {
        if self == other {
            return;
        }
        let (ours, theirs) = (self.parts(), other.parts());
        let is_same_shape = (ours.iter().map(|it| &it.0)).eq(theirs.iter().map(|it| &it.0));
        if ours.is_empty() || !is_same_shape {
            return found.push(Difference {
                field: path.trim_start_matches('.').into(),
                values: [self, other].map(Self::to_string),
            });
        }
        let dot = if let Self::Named(_) = self { "." } else { "" };
        for ((label, ours), (_, theirs)) in ours.into_iter().zip(theirs) {
            ours.compare(theirs, &format!("{path}{dot}{label}"), found);
        }
    }
}

/// On one line.
impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: &mut dyn Iterator<Item = String>| Vec::from_iter(parts).join(", ");
        match self {
            Self::Named(parts) => {
                let mut parts = parts.iter().map(|(name, it)| format!("{name}: {it}"));
                write!(f, "{{{}}}", joined(&mut parts))
            }
            Self::Listed(parts) => {
                write!(f, "[{}]", joined(&mut parts.iter().map(Self::to_string)))
            }
            Self::Single(serde_json::Value::String(text)) => f.write_str(text),
            Self::Single(serde_json::Value::Null) => f.write_str("none"),
            Self::Single(number) => number.fmt(f),
        }
    }
}

impl Difference {
    /// Each field in which the two differ, in the order of declaration.
    pub fn between<T: Serialize>(first: &T, second: &T) -> Vec<Self> {
        let mut found = Vec::new();
        Fields::of(first).compare(&Fields::of(second), "", &mut found);
        found
    }

    /// An indented table of `differences`, with `headings` over the two columns of values.
    pub fn table(differences: &[Self], headings: [&str; 2]) -> String {
        let rows = differences.iter().map(|it| {
            let [first, second] = &it.values;
            [&it.field, first, second].map(String::as_str)
        });
        let rows = Vec::from_iter(
            [["field", headings[0], headings[1]]]
                .into_iter()
                .chain(rows),
        );
        let [names, values] = [0, 1].map(|column| {
            let widths = rows.iter().map(|row| row[column].chars().count());
            widths.max().unwrap_or_default()
        });
        let line = |[field, a, b]: &[&str; 3]| format!("  {field:names$}  {a:values$}  {b}");
        Vec::from_iter(rows.iter().map(line)).join("\n")
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Pod;

    use super::*;
    use crate::bot::Bots;
    use crate::sim::{Fx, Options, Seat, Setup, State};

    fn kick_off() -> State {
        State::new(&Setup::new(Options::default(), 0).unwrap())
    }

    #[test]
    fn a_difference_has_the_fields_path_and_both_values() {
        let (before, mut after) = (kick_off(), kick_off());
        after.player_mut(Seat::new(3).unwrap()).velocity.x = Fx::ratio(5, 4);
        after.score[1] = 2;
        assert_eq!(
            Difference::table(&Difference::between(&before, &after), ["before", "after"]),
            "  field                  before  after
  players[3].velocity.x  0       1.25
  score[1]               0       2"
        );
    }

    /// A field that is skipped, or a byte that reads the same as another, would fail this.
    #[test]
    fn any_bit_of_a_snapshot_belongs_to_exactly_one_field() {
        fn flip_each_byte<T: Pod + Serialize>(value: T) {
            for at in 0..size_of::<T>() {
                let mut changed = value;
                bytemuck::bytes_of_mut(&mut changed)[at] ^= 1 << (at % 8);
                assert_eq!(Difference::between(&value, &changed).len(), 1, "byte {at}");
            }
        }
        flip_each_byte(kick_off());
        flip_each_byte(Bots::default());
    }
}
