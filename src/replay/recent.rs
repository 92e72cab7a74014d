//! The states that a desync report carries, as the machine that wrote it had them.
//!
//! They are only ever compared. No match is played on from a state that came from outside.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};

use crate::sim::{State, TICKS_PER_SECOND};

const DEFLATE_LEVEL: u8 = 6;

/// The bytes of consecutive states, the newest last, as one zlib stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecentStates(Vec<u8>);

impl RecentStates {
    /// The most that are kept. A difference is noticed within about a second.
    pub const MOST: usize = 4 * TICKS_PER_SECOND as usize;

    /// Packs `states`, of which there are at most [`Self::MOST`].
    pub fn new(states: &[State]) -> Self {
        Self(compress_to_vec_zlib(
            bytemuck::cast_slice(states),
            DEFLATE_LEVEL,
        ))
    }

    /// The states, unless the bytes are not whole ones of this build's size.
    pub fn unpack(&self) -> Option<Vec<State>> {
        const SIZE: usize = size_of::<State>();
        let bytes = decompress_to_vec_zlib_with_limit(&self.0, Self::MOST * SIZE).ok()?;
        let states = bytes.chunks(SIZE).map(bytemuck::try_pod_read_unaligned);
        states.map(Result::ok).collect()
    }
}
