//! Telling apart builds that cannot play together.

use std::sync::LazyLock;

use crate::net::wire::{PROTOCOL_VERSION, fingerprint};
use crate::sim::{Options, RULES_VERSION, Row, Setup};
use crate::snapshot::Snapshot;

/// What two builds must share to play together. It includes the outcome of a few seconds between
/// bots, so a change to the rules, the tuning or the bots rarely goes unnoticed until a desync.
pub fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(work_out_version);
    &VERSION
}

fn work_out_version() -> String {
    let setup = Setup::new(Options::default(), 0).expect("the default options are valid");
    let mut snapshot = Snapshot::new(&setup);
    for _ in 0..1200 {
        snapshot.advance(&setup, Row::BOTS);
    }
    let build = fingerprint(&(PROTOCOL_VERSION, RULES_VERSION, &setup, snapshot.checksum()));
    let release = env!("CARGO_PKG_VERSION");
    format!("{release}-{:08x}", u32::from_le_bytes(build))
}
