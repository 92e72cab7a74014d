//! The tuning values by name, for scripts and reports.

use std::fmt;
use std::ops::RangeInclusive;

use super::table::Definition;
use super::{Fx, Rules, Tuning};

/// One value of the table. It displays as what that value may be.
#[derive(Clone, Copy)]
pub struct Parameter(&'static Definition);

impl Parameter {
    /// The field of [`Tuning`].
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// What it does, in a sentence or two.
    pub fn meaning(self) -> &'static str {
        self.0.meaning.trim_start()
    }

    /// The least and the most that it may be.
    pub fn range(self) -> RangeInclusive<Fx> {
        let (least, most) = (self.0.raw_range)().into_inner();
        self.0.step * least..=self.0.step * most
    }

    /// Whether it must be a whole number.
    pub fn is_whole(self) -> bool {
        self.0.step == Fx::ONE
    }

    /// Its value in `tuning`, which must be valid.
    pub fn get(self, tuning: &Tuning) -> Fx {
        self.0.step * (self.0.get)(tuning)
    }

    /// Changes the value, unless it is not one that the table allows.
    pub fn set(self, tuning: &mut Tuning, value: Fx) -> Option<()> {
        let raw = value.bits() / self.0.step.bits();
        let is_allowed = self.0.step * raw == value && (self.0.raw_range)().contains(&raw);
        is_allowed.then(|| (self.0.set)(tuning, raw))?
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = if self.is_whole() { "whole " } else { "" };
        write!(formatter, "a {whole}number from {}", self.0.range)
    }
}

impl Tuning {
    /// Every value, in the table's order.
    pub fn parameters() -> impl Iterator<Item = Parameter> {
        Self::DEFINITIONS.iter().map(Parameter)
    }

    /// The value called `name`, in any letter case.
    pub fn parameter(name: &str) -> Option<Parameter> {
        Self::parameters().find(|parameter| parameter.name().eq_ignore_ascii_case(name))
    }

    /// Whether it is the standard tuning of the current rules. For a replay, which may have older
    /// rules, ask [`Setup::has_standard_tuning`](crate::sim::Setup::has_standard_tuning).
    pub fn is_standard(&self) -> bool {
        *self == Self::default()
    }

    /// As [`Tuning::changes_under`] the current rules.
    pub fn changes(&self) -> impl Iterator<Item = (&'static str, Fx)> {
        self.changes_under(Rules::CURRENT)
    }

    /// The name and value of each number that is not standard under `rules`. The table must be valid.
    pub fn changes_under(&self, rules: Rules) -> impl Iterator<Item = (&'static str, Fx)> {
        let standard = Self::standard(rules);
        let changed = Self::parameters()
            .filter(move |parameter| parameter.get(self) != parameter.get(&standard));
        changed.map(|parameter| (parameter.name(), parameter.get(self)))
    }
}
