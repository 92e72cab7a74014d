//! Rows as a file holds them: each seat's runs, split into three columns and deflated.
//!
//! Lengths, directions and buttons have little in common, so each column packs better alone.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};

use crate::sim::{Input, MAX_SEATS, Row};

/// An input's low bits: the direction, and whether it is held.
const STICK_BITS: u32 = 6;
const STICK: u16 = (1 << STICK_BITS) - 1;
/// The most bytes that a `u16` takes as a varint.
const MAX_VARINT: usize = 3;
const DEFLATE_LEVEL: u8 = 9;

/// Consecutive rows, as three columns with a number for each time that a seat held one input.
#[derive(Serialize, Deserialize)]
pub(in crate::replay) struct Holds {
    lengths: Vec<u16>,
    /// Each direction, as its difference from the one before. That packs well, because a stick
    /// mostly moves to a neighbouring direction.
    sticks: Vec<u16>,
    buttons: Vec<u16>,
}

impl Holds {
    /// Splits `rows`, of which there are at most `u16::MAX`.
    pub(in crate::replay) fn new(rows: &[Row]) -> Self {
        let (mut runs, mut stick) = (Vec::new(), 0);
        for seat in 0..MAX_SEATS {
            for run in rows.chunk_by(|a, b| a.0[seat] == b.0[seat]) {
                let bits = run[0].0[seat].bits();
                let turn = bits.wrapping_sub(stick) & STICK;
                runs.push([run.len() as u16, turn, bits >> STICK_BITS]);
                stick = bits & STICK;
            }
        }
        let [lengths, sticks, buttons] = [0, 1, 2].map(|at| runs.iter().map(|it| it[at]).collect());
        Self {
            lengths,
            sticks,
            buttons,
        }
    }

    /// The rows, if there are exactly `ticks` of them.
    pub(in crate::replay) fn unpack(self, ticks: usize) -> Option<Vec<Row>> {
        if self.sticks.len() != self.lengths.len() || self.buttons.len() != self.lengths.len() {
            return None;
        }
        let mut runs = self.lengths.into_iter().zip(self.sticks).zip(self.buttons);
        let (mut rows, mut stick) = (vec![Row::default(); ticks], 0_u16);
        for seat in 0..MAX_SEATS {
            let mut rest = rows.as_mut_slice();
            while !rest.is_empty() {
                let ((length, turn), buttons) = runs.next()?;
                stick = stick.wrapping_add(turn) & STICK;
                for row in rest.split_off_mut(..usize::from(length))? {
                    row.0[seat] = Input::from_bits(buttons << STICK_BITS | stick);
                }
            }
        }
        runs.next().is_none().then_some(rows)
    }
}

/// The columns of [`Holds`], each as a zlib stream of varints.
#[derive(Serialize, Deserialize)]
pub(in crate::replay) struct Columns([Vec<u8>; 3]);

impl Columns {
    /// Packs `rows`, of which there are at most `u16::MAX`.
    pub(in crate::replay) fn new(rows: &[Row]) -> Self {
        let holds = Holds::new(rows);
        Self([holds.lengths, holds.sticks, holds.buttons].map(|it| deflate(it.into_iter())))
    }

    /// The rows, if the columns hold exactly `ticks` of them. No more is inflated than those need.
    pub(in crate::replay) fn unpack(&self, ticks: usize) -> Option<Vec<Row>> {
        let column = |at: usize| inflate(&self.0[at], ticks * MAX_SEATS * MAX_VARINT);
        let holds = Holds {
            lengths: column(0)?,
            sticks: column(1)?,
            buttons: column(2)?,
        };
        holds.unpack(ticks)
    }
}

fn deflate(values: impl Iterator<Item = u16>) -> Vec<u8> {
    let add = |bytes, value| postcard::to_extend(&value, bytes).expect("a vector always has room");
    compress_to_vec_zlib(&values.fold(Vec::new(), add), DEFLATE_LEVEL)
}

fn inflate(packed: &[u8], max_bytes: usize) -> Option<Vec<u16>> {
    let bytes = decompress_to_vec_zlib_with_limit(packed, max_bytes).ok()?;
    let (mut values, mut rest) = (Vec::new(), bytes.as_slice());
    while !rest.is_empty() {
        let (value, after) = postcard::take_from_bytes(rest).ok()?;
        values.push(value);
        rest = after;
    }
    Some(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_rows_come_back_as_they_went_in() {
        let mut random = fastrand::Rng::with_seed(1);
        for ticks in [1, 2, 200, 3600] {
            let mut row = Row::default();
            let mut next = || {
                row.0[random.usize(..MAX_SEATS)] = Input::from_bits(random.u16(..));
                row
            };
            let rows: Vec<_> = (0..ticks).map(|_| next()).collect();
            assert_eq!(Columns::new(&rows).unpack(ticks), Some(rows));
        }
    }

    #[test]
    fn columns_that_hold_more_or_fewer_rows_than_they_should_are_refused() {
        let columns = Columns::new(&[Row::default(); 8]);
        assert_eq!(
            [4, 7, 9].map(|ticks| columns.unpack(ticks)),
            [None, None, None]
        );
    }

    #[test]
    fn a_bomb_is_not_inflated() {
        let bomb = compress_to_vec_zlib(&vec![1; 1 << 20], 1);
        assert_eq!(inflate(&bomb, 1 << 20).map(|all| all.len()), Some(1 << 20));
        assert_eq!(inflate(&bomb, 1000), None);
    }
}
