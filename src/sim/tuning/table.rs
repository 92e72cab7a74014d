//! The macro behind the tuning table, and the table's stored form.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Fx, SetupError, Ticks, Tuning};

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
pub(in crate::sim) struct Line {
    pub(in crate::sim) raw_range: fn() -> std::ops::RangeInclusive<i32>,
    pub(in crate::sim) get: fn(&Tuning) -> i32,
    pub(in crate::sim) set: fn(&mut Tuning, i32) -> Option<()>,
    pub(super) name: &'static str,
    pub(super) meaning: &'static str,
    pub(super) range: &'static str,
    pub(super) step: Fx,
}

impl Line {
    fn out_of_range(&self) -> SetupError {
        let Self { name, range, .. } = *self;
        SetupError::Tuning { name, range }
    }
}

macro_rules! tuning_table {
    (@value Fx $literal:literal) => { $crate::sim::fx!($literal) };
    (@value Ticks $literal:literal) => { Ticks($literal) };
    ($($(#[doc = $doc:literal])+ $name:ident: $type:ident = $default:literal, $min:literal..=$max:literal;)+) => {
        /// Every number that shapes play.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $(
                $(#[doc = $doc])+
                #[doc = concat!("\n\nFrom ", $min, " to ", $max, "; ", $default, " by default.")]
                pub $name: $type,
            )+
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: tuning_table!(@value $type $default),)+ }
            }
        }

        impl Tuning {
            pub(super) const LINES: &[table::Line] = &[$(table::Line {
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

impl Tuning {
    /// Checks that every value is in its range.
    pub fn validate(&self) -> Result<(), SetupError> {
        let is_wrong = |line: &&Line| !(line.raw_range)().contains(&(line.get)(self));
        Self::LINES
            .iter()
            .find(is_wrong)
            .map_or(Ok(()), |line| Err(line.out_of_range()))
    }
}

/// Stored as a counted list in the table's order. A value that a later release adds at the end of
/// the table is missing from older replays, and takes its default.
impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(Self::LINES.iter().map(|line| (line.get)(self)))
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
        write!(formatter, "at most {} tuning values", Tuning::LINES.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Tuning, A::Error> {
        let mut tuning = Tuning::default();
        let mut lines = Tuning::LINES.iter();
        while let Some(raw) = values.next_element()? {
            let too_many = || de::Error::invalid_length(Tuning::LINES.len() + 1, &self);
            let line = lines.next().ok_or_else(too_many)?;
            (line.set)(&mut tuning, raw).ok_or_else(|| de::Error::custom(line.out_of_range()))?;
        }
        Ok(tuning)
    }
}
