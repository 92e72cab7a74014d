//! The last few seconds of states, which a desync report carries.
//!
//! They are only ever compared. A match is never continued from a state that another machine sent.

use bytemuck::Zeroable;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};

use crate::sim::{State, TICKS_PER_SECOND};

const DEFLATE_LEVEL: u8 = 6;
/// Where a stored state says how many bytes it has beyond [`State::FIRST_BYTES`]. These two bytes
/// are padding in a state, so the first release's reports say that there are none.
const LATER_LENGTH: std::ops::Range<usize> = State::FIRST_BYTES - 2..State::FIRST_BYTES;

/// The bytes in use of consecutive states, the newest last, as one zlib stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecentStates(Vec<u8>);

impl RecentStates {
    /// The most that are kept. A difference is noticed within about a second.
    pub const MOST: usize = 4 * TICKS_PER_SECOND as usize;

    /// Packs `states`, of which there are at most [`Self::MOST`].
    pub fn new(states: &[State]) -> Self {
        let stored = states.iter().flat_map(|it| with_length(it.bytes_in_use()));
        Self(compress_to_vec_zlib(&Vec::from_iter(stored), DEFLATE_LEVEL))
    }

    /// The states, unless they are too many, are not whole, or hold fields that this build lacks.
    pub fn unpack(&self) -> Option<Vec<State>> {
        let limit = Self::MOST * size_of::<State>();
        let bytes = decompress_to_vec_zlib_with_limit(&self.0, limit).ok()?;
        let (mut rest, mut states) = (bytes.as_slice(), Vec::new());
        while !rest.is_empty() {
            let mut state = State::zeroed();
            take_state(&mut rest, bytemuck::bytes_of_mut(&mut state))?;
            states.push(state);
        }
        (states.len() <= Self::MOST).then_some(states)
    }
}

fn with_length(bytes_in_use: &[u8]) -> Vec<u8> {
    let later = (bytes_in_use.len() - State::FIRST_BYTES) as u16;
    let mut stored = bytes_in_use.to_vec();
    stored[LATER_LENGTH].copy_from_slice(&later.to_le_bytes());
    stored
}

/// Moves one stored state from the front of `rest` into `state`, which must be all zeros.
fn take_state(rest: &mut &[u8], state: &mut [u8]) -> Option<()> {
    let later = u16::from_le_bytes(rest.get(LATER_LENGTH)?.try_into().ok()?);
    let stored = rest.split_off(..State::FIRST_BYTES + usize::from(later))?;
    state.get_mut(..stored.len())?.copy_from_slice(stored);
    state[LATER_LENGTH].fill(0);
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_with_a_larger_state_reads_old_states_and_its_own_but_not_the_reverse() {
        let old = [vec![7; 1014], vec![0, 0]].concat();
        let new = [old.clone(), vec![0, 5, 6]].concat();
        let stored = [old.clone(), with_length(&new), with_length(&old)].concat();

        let mut rest = stored.as_slice();
        for mut expected in [old.clone(), new.clone(), old] {
            let mut state = vec![0; 1040];
            take_state(&mut rest, &mut state).unwrap();
            expected.resize(1040, 0);
            assert_eq!(state, expected);
        }
        assert!(rest.is_empty());

        let stored = with_length(&new);
        assert_eq!(take_state(&mut &stored[..], &mut [0; 1016]), None);
        assert_eq!(take_state(&mut &stored[..1018], &mut [0; 1040]), None);
    }
}
