//! Run-length encoding, which suits everything that is sent for each tick: people hold buttons, and
//! connections stay good or bad, for many ticks at a time.

use serde::{Deserialize, Serialize};

/// A value for each of some consecutive ticks, as pairs of a count and the value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::net) struct Runs<T>(Vec<(u16, T)>);

impl<T: Clone + PartialEq> Runs<T> {
    /// Packs fewer than 65,536 `values`.
    pub fn new<'a>(values: impl IntoIterator<Item = &'a T>) -> Self
    where
        T: 'a,
    {
        let mut runs: Vec<(u16, T)> = Vec::new();
        for value in values {
            match runs.last_mut() {
                Some((count, last)) if last == value => *count += 1,
                _ => runs.push((1, value.clone())),
            }
        }
        Self(runs)
    }

    /// How many ticks it covers. Check this before expanding one from outside.
    pub fn ticks(&self) -> u32 {
        (self.0.iter()).fold(0, |sum, &(count, _)| sum.saturating_add(count.into()))
    }

    /// The value of each tick.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (self.0.iter()).flat_map(|(count, value)| std::iter::repeat_n(value, (*count).into()))
    }

    /// Whether every run's value passes `check`.
    pub fn all(&self, check: impl Fn(&T) -> bool) -> bool {
        self.0.iter().all(|(_, value)| check(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_as_they_went_in() {
        let mut random = fastrand::Rng::with_seed(1);
        let values = Vec::from_iter((0..200).map(|_| random.u8(..3)));
        let runs = Runs::new(&values);
        assert_eq!(runs.ticks(), 200);
        assert!(runs.iter().eq(&values));
    }

    #[test]
    fn an_absurd_length_does_not_overflow() {
        assert_eq!(Runs(vec![(u16::MAX, ()); 70_000]).ticks(), u32::MAX);
    }
}
