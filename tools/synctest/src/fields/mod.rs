//! A value as a tree of named fields, and the fields in which two values differ.

mod serializer;

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// What is shown for a field that only one of two values has.
const ABSENT: &str = "absent";

/// A value, taken apart. The names come from `Serialize`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fields {
    /// A struct's fields in the order of their declaration, a map's entries, or an enum's variant.
    Named(Vec<(String, Fields)>),
    /// A list's or a tuple's elements.
    Listed(Vec<Fields>),
    /// A number or a name, as it is shown.
    Single(String),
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
    /// The fields of `value`. A part that refuses to be serialized is shown as its error.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        let tree = value.serialize(serializer::ToFields);
        tree.unwrap_or_else(|error| Self::Single(error.to_string()))
    }

    /// The parts one level down, each with its label: `velocity`, or `[3]`.
    pub fn parts(&self) -> Vec<(String, &Self)> {
        match self {
            Self::Named(parts) => parts.iter().map(|(name, it)| (name.clone(), it)).collect(),
            Self::Listed(parts) => (0..).map(|n| format!("[{n}]")).zip(parts).collect(),
            Self::Single(_) => Vec::new(),
        }
    }

    /// Each field in which the two differ. The order of a map's entries is no difference.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        compare([Some(self), Some(other)], "", &mut found);
        found
    }
}

fn compare(pair: [Option<&Fields>; 2], path: &str, found: &mut Vec<Difference>) {
    let (ours, theirs, dot) = match pair {
        [ours, theirs] if ours == theirs => return,
        [
            Some(ours @ Fields::Named(_)),
            Some(theirs @ Fields::Named(_)),
        ] => (ours, theirs, "."),
        [
            Some(ours @ Fields::Listed(_)),
            Some(theirs @ Fields::Listed(_)),
        ] => (ours, theirs, ""),
        _ => {
            return found.push(Difference {
                field: path.trim_start_matches('.').into(),
                values: pair.map(|it| it.map_or(ABSENT.into(), Fields::to_string)),
            });
        }
    };
    let mut unmatched = BTreeMap::from_iter(theirs.parts());
    for (label, part) in ours.parts() {
        compare(
            [Some(part), unmatched.remove(&label)],
            &format!("{path}{dot}{label}"),
            found,
        );
    }
    for (label, part) in unmatched {
        compare([None, Some(part)], &format!("{path}{dot}{label}"), found);
    }
}

/// On one line.
impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|(name, it)| format!("{name}: {it}")));
                write!(f, "{{{}}}", parts.join(", "))
            }
            Self::Listed(parts) => {
                write!(
                    f,
                    "[{}]",
                    Vec::from_iter(parts.iter().map(Self::to_string)).join(", ")
                )
            }
            Self::Single(text) => f.write_str(text),
        }
    }
}

impl Difference {
    /// Each field in which the two differ, in the order of declaration.
    pub fn between<T: Serialize>(first: &T, second: &T) -> Vec<Self> {
        Fields::of(first).differences(&Fields::of(second))
    }

    /// An indented table of `differences`, with `headings` over the two columns of values.
    pub fn table(differences: &[Self], [first, second]: [&str; 2]) -> String {
        let rows = differences
            .iter()
            .map(|it| [&it.field, &it.values[0], &it.values[1]].map(String::as_str));
        let rows = Vec::from_iter([["field", first, second]].into_iter().chain(rows));
        let [names, values] = [0, 1].map(|column| {
            let widths = rows.iter().map(|row| row[column].chars().count());
            // One long value is not allowed to push every line out.
            widths.max().unwrap_or_default().min(60)
        });
        let line = |[field, a, b]: &[&str; 3]| format!("  {field:names$}  {a:values$}  {b}");
        Vec::from_iter(rows.iter().map(line)).join("\n")
    }
}
