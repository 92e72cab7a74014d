//! Inputs as runs, the form in which they are sent: people hold buttons for many ticks.

use serde::{Deserialize, Serialize};

use crate::sim::{Input, MAX_SEATS, Row};

/// One seat's inputs over consecutive ticks, as pairs of a count and the input held.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lane(Vec<(u32, u16)>);

impl Lane {
    /// How many ticks the lane covers. Check this before expanding one from outside.
    pub fn ticks(&self) -> u64 {
        self.0.iter().map(|&(count, _)| u64::from(count)).sum()
    }

    /// The input of each tick.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        let run = |&(count, bits)| std::iter::repeat_n(Input::from_bits(bits), count as usize);
        self.0.iter().flat_map(run)
    }
}

impl FromIterator<Input> for Lane {
    fn from_iter<I: IntoIterator<Item = Input>>(inputs: I) -> Self {
        let mut runs: Vec<(u32, u16)> = Vec::new();
        for input in inputs {
            match runs.last_mut() {
                Some((count, bits)) if *bits == input.bits() => *count += 1,
                _ => runs.push((1, input.bits())),
            }
        }
        Self(runs)
    }
}

/// Consecutive rows, as a lane for each seat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedRows([Lane; MAX_SEATS]);

impl PackedRows {
    /// Packs `rows`.
    pub fn new(rows: &[Row]) -> Self {
        Self(std::array::from_fn(|seat| {
            rows.iter().map(|row| row.0[seat]).collect()
        }))
    }

    /// The rows, unless there are over `limit` of them or the lanes differ in length.
    pub fn unpack(&self, limit: usize) -> Option<Vec<Row>> {
        let ticks = self.0[0].ticks();
        if ticks > limit as u64 || self.0.iter().any(|lane| lane.ticks() != ticks) {
            return None;
        }
        let mut rows = vec![Row::default(); ticks as usize];
        for (seat, lane) in self.0.iter().enumerate() {
            for (row, input) in rows.iter_mut().zip(lane.inputs()) {
                row.0[seat] = input;
            }
        }
        Some(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_as_they_went_in() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut row = || Row(std::array::from_fn(|_| Input::from_bits(random.u16(..3))));
        let rows: Vec<_> = (0..200).map(|_| row()).collect();
        assert_eq!(PackedRows::new(&rows).unpack(200), Some(rows));
    }

    #[test]
    fn an_absurd_or_ragged_run_is_refused_before_it_is_expanded() {
        let bomb = PackedRows(std::array::from_fn(|_| Lane(vec![(u32::MAX, 0); 9])));
        assert_eq!(bomb.unpack(1000), None);

        let mut ragged = PackedRows::new(&[Row::default(); 3]);
        ragged.0[4] = Lane(vec![(2, 0)]);
        assert_eq!(ragged.unpack(1000), None);
    }
}
