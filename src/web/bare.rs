//! `replay verify`, `sim` and a benchmark with no page and no Bevy, as `tools/wasm-core` builds them for node.

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::bot::{Strategy, play_out};
use crate::replay::{Replay, Summary};
use crate::sim::{Row, Setup};
use crate::snapshot::Snapshot;

/// Simulates a replay again, and returns its summary as JSON.
///
/// # Errors
/// If it is not a replay, or does not play as it was recorded.
#[wasm_bindgen]
pub fn verify(file: &[u8]) -> Result<String, JsError> {
    let end = Replay::from_bytes(file)?.verify()?;
    Ok(serde_json::to_string(&Summary::of(&end))?)
}

/// Has bots play a match with the `options` in this JSON, and returns its summary as JSON.
///
/// # Errors
/// If those are not a match's options.
#[wasm_bindgen]
pub fn sim(options: &str, seed: u64) -> Result<String, JsError> {
    let setup = Setup::new(serde_json::from_str(options)?, seed)?;
    let bots = Strategy::Level(setup.options.bots);
    let end = play_out(&setup, [bots; 2], |_, _, _| ());
    Ok(serde_json::to_string(&Summary::of(&end))?)
}

/// A match between bots, for timing its rollbacks from outside.
#[wasm_bindgen]
pub struct Rollbacks {
    setup: Setup,
    confirmed: Snapshot,
}

#[wasm_bindgen]
impl Rollbacks {
    /// A match with the `options` in this JSON.
    ///
    /// # Errors
    /// If those are not a match's options.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, seed: u64) -> Result<Self, JsError> {
        let setup = Setup::new(serde_json::from_str(options)?, seed)?;
        let confirmed = Snapshot::new(&setup);
        Ok(Self { setup, confirmed })
    }

    /// Confirms one tick, and predicts `ticks` more. Returns whether the match goes on.
    pub fn frame(&mut self, ticks: u8) -> bool {
        self.confirmed.advance(&self.setup, Row::BOTS);
        let mut predicted = self.confirmed;
        (0..ticks).all(|_| predicted.advance(&self.setup, Row::BOTS).is_some())
    }
}
