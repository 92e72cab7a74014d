//! The macro behind the tuning table, and the table's stored form.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Fx, Rules, SetupError, Ticks, Tuning};

/// How many values the table had in the first release.
const FIRST_VALUES: usize = 137;

/// A type that the table may hold. Each is stored as one `i32`.
pub(super) trait Value: Sized {
    /// What one unit of the stored form is worth.
    const STEP: Fx;

    fn to_raw(self) -> i32;
    fn from_raw(raw: i32) -> Option<Self>;
}

impl Value for Fx {
    const STEP: Fx = Fx::from_bits(1);

    fn to_raw(self) -> i32 {
        self.bits()
    }

    fn from_raw(raw: i32) -> Option<Self> {
        Some(Self::from_bits(raw))
    }
}

impl Value for Ticks {
    const STEP: Fx = Fx::ONE;

    fn to_raw(self) -> i32 {
        self.0.into()
    }

    fn from_raw(raw: i32) -> Option<Self> {
        raw.try_into().ok().map(Self)
    }
}

/// One line of the table, for code that treats all the values alike.
pub(in crate::sim) struct Definition {
    pub(in crate::sim) raw_range: fn() -> std::ops::RangeInclusive<i32>,
    pub(in crate::sim) get: fn(&Tuning) -> i32,
    pub(in crate::sim) set: fn(&mut Tuning, i32) -> Option<()>,
    pub(super) name: &'static str,
    pub(super) meaning: &'static str,
    pub(super) range: &'static str,
    pub(super) step: Fx,
}

impl Definition {
    fn out_of_range(&self) -> SetupError {
        let Self { name, range, .. } = *self;
        SetupError::Tuning { name, range }
    }
}

macro_rules! tuning_table {
    (@value Fx $literal:literal) => { $crate::sim::fx!($literal) };
    (@value Ticks $literal:literal) => { Ticks($literal) };
    ($(
        $(#[doc = $doc:literal])+
        $name:ident: $type:ident = $first:literal, $min:literal..=$max:literal
        $(, $since:ident => $later:literal)*;
    )+) => {
        /// Every number that shapes play.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $(
                $(#[doc = $doc])+
                #[doc = concat!("\n\nFrom ", $min, " to ", $max, "; the standard value is ", $first)]
                $(#[doc = concat!("or, since `", stringify!($since), "`, ", $later)])*
                pub $name: $type,
            )+
        }

        impl Tuning {
            /// The standard tuning of `rules`.
            pub fn standard(rules: Rules) -> Self {
                Self {
                    $($name: value_under(rules, tuning_table!(@value $type $first), [
                        $((Rules::$since, tuning_table!(@value $type $later)),)*
                    ]),)+
                }
            }

            pub(in crate::sim) const DEFINITIONS: &[table::Definition] = &[$(table::Definition {
                raw_range: || {
                    table::Value::to_raw(tuning_table!(@value $type $min))
                        ..=table::Value::to_raw(tuning_table!(@value $type $max))
                },
                get: |tuning| table::Value::to_raw(tuning.$name),
                set: |tuning, raw| table::Value::from_raw(raw).map(|value| tuning.$name = value),
                name: stringify!($name),
                meaning: concat!($($doc),+),
                range: concat!($min, " to ", $max),
                step: <$type as table::Value>::STEP,
            },)+];
        }
    };
}
pub(super) use tuning_table;

/// The value under `rules`: the latest of `changes` that applies to them, or else `first`.
pub(super) fn value_under<T, const N: usize>(
    rules: Rules,
    first: T,
    changes: [(Rules, T); N],
) -> T {
    let made = changes.into_iter().filter(|&(since, _)| since <= rules);
    let latest = made.max_by_key(|&(since, _)| since);
    latest.map_or(first, |(_, value)| value)
}

impl Default for Tuning {
    /// The standard tuning of the current rules.
    fn default() -> Self {
        Self::standard(Rules::CURRENT)
    }
}

impl Tuning {
    /// Checks that every value is in its range.
    pub fn validate(&self) -> Result<(), SetupError> {
        let is_wrong = |line: &&Definition| !(line.raw_range)().contains(&(line.get)(self));
        Self::DEFINITIONS
            .iter()
            .find(is_wrong)
            .map_or(Ok(()), |line| Err(line.out_of_range()))
    }
}

/// Stored as a counted list in the table's order. A value that is missing from the end has its
/// standard value under rules version 1. Later values are left out while they have that value, so
/// that a match which uses none of them is stored just as the first release stored it.
impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let first = Self::standard(Rules::V1);
        let is_changed = |line: &Definition| (line.get)(self) != (line.get)(&first);
        let last_changed = Self::DEFINITIONS.iter().rposition(is_changed);
        let count = last_changed.map_or(0, |index| index + 1).max(FIRST_VALUES);
        serializer.collect_seq(
            Self::DEFINITIONS[..count]
                .iter()
                .map(|line| (line.get)(self)),
        )
    }
}

impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListOfValues)
    }
}

struct ListOfValues;

impl<'de> Visitor<'de> for ListOfValues {
    type Value = Tuning;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "at most {} tuning values",
            Tuning::DEFINITIONS.len()
        )
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Tuning, A::Error> {
        let mut tuning = Tuning::standard(Rules::V1);
        let mut lines = Tuning::DEFINITIONS.iter();
        while let Some(raw) = values.next_element()? {
            let too_many = || de::Error::invalid_length(Tuning::DEFINITIONS.len() + 1, &self);
            let line = lines.next().ok_or_else(too_many)?;
            (line.set)(&mut tuning, raw).ok_or_else(|| de::Error::custom(line.out_of_range()))?;
        }
        Ok(tuning)
    }
}
