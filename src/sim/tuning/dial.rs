//! The tuning values by name, for scripts and reports.

use std::fmt;

use super::table::Line;
use super::{Fx, Tuning};

/// One value of the table. It displays as what that value may be.
#[derive(Clone, Copy)]
pub struct Dial(&'static Line);

impl Dial {
    /// The field of [`Tuning`].
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// Changes the value, unless it is not one that the table allows.
    pub fn set(self, tuning: &mut Tuning, value: Fx) -> Option<()> {
        let raw = value.bits() / self.0.step.bits();
        let is_allowed = self.0.step * raw == value && (self.0.raw_range)().contains(&raw);
        is_allowed.then(|| (self.0.set)(tuning, raw))?
    }
}

impl fmt::Display for Dial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = if self.0.step == Fx::ONE { "whole " } else { "" };
        write!(formatter, "a {whole}number from {}", self.0.range)
    }
}

impl Tuning {
    /// The value called `name`, in any letter case.
    pub fn dial(name: &str) -> Option<Dial> {
        let is_it = |line: &&Line| line.name.eq_ignore_ascii_case(name);
        Self::LINES.iter().find(is_it).map(Dial)
    }

    /// The name and value of each number that is not the standard one. The table must be valid.
    pub fn changes(&self) -> impl Iterator<Item = (&'static str, Fx)> {
        let standard = Self::default();
        let changed = (Self::LINES.iter()).filter(move |it| (it.get)(self) != (it.get)(&standard));
        changed.map(|line| (line.name, line.step * (line.get)(self)))
    }
}
