//! Printing measures beside their targets, as a Markdown table.

use std::fmt;

/// What a measure should be.
#[derive(Clone, Copy)]
pub enum Target {
    Between(f64, f64),
    AtLeast(f64),
    AtMost(f64),
    Under(f64),
    /// Shown for interest.
    None,
}

impl Target {
    pub fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::Between(low, high) => (low..=high).contains(&value),
            Self::AtLeast(low) => value >= low,
            Self::AtMost(high) => value <= high,
            Self::Under(high) => value < high,
            Self::None => true,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Between(low, high) => write!(formatter, "{low}–{high}"),
            Self::AtLeast(low) => write!(formatter, "at least {low}"),
            Self::AtMost(high) => write!(formatter, "at most {high}"),
            Self::Under(high) => write!(formatter, "under {high}"),
            Self::None => Ok(()),
        }
    }
}

/// Prints each row as soon as it is known, and remembers how many missed.
pub struct Table {
    pub misses: u32,
}

impl Table {
    pub fn begin() -> Self {
        println!("| Measure | Matches | Measured | Target |\n|---|---:|---:|---|");
        Self { misses: 0 }
    }

    pub fn row(&mut self, measure: &str, matches: u64, value: f64, unit: &str, target: Target) {
        let is_met = target.is_met_by(value);
        let target_unit = if matches!(target, Target::None) {
            ""
        } else {
            unit
        };
        let verdict = if is_met { "" } else { " **missed**" };
        println!("| {measure} | {matches} | {value:.1}{unit} | {target}{target_unit}{verdict} |");
        self.misses += u32::from(!is_met);
    }
}
