//! A libFuzzer target for each parser. `tools/fuzz/run` builds this, and names one in `FUZZ_TARGET`.
//!
//! A target reports a bug by panicking: either the game panics, or one of the target's checks
//! fails.

#![no_main]

mod course;
mod link;
mod lobby;
mod nostr;
mod parts;
mod replay;
mod room;
mod samples;
mod server;
mod shared;
mod text;
mod tuning;
mod turn;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

struct Target {
    run: fn(&[u8]),
    /// Inputs to start from, made from real files and traffic.
    seeds: fn() -> Vec<Vec<u8>>,
}

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let target = |run, seeds| Target { run, seeds };
    match env::var("FUZZ_TARGET").as_deref() {
        Ok("replay") => target(replay::run, replay::seeds),
        Ok("text") => target(text::run, text::seeds),
        Ok("tuning") => target(tuning::run, tuning::seeds),
        Ok("course") => target(course::run, course::seeds),
        Ok("shared") => target(shared::run, shared::seeds),
        Ok("link") => target(link::run, link::seeds),
        Ok("lobby") => target(lobby::run, lobby::seeds),
        Ok("server") => target(server::run, server::seeds),
        Ok("nostr") => target(nostr::run, nostr::seeds),
        Ok("turn") => target(turn::run, turn::seeds),
        other => panic!("FUZZ_TARGET names no target: {other:?}"),
    }
});

/// Writes the seeds into the folder that `FUZZ_SEEDS` names, before libFuzzer reads it.
fn write_seeds() {
    let Some(folder) = env::var_os("FUZZ_SEEDS") else {
        return;
    };
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed-{number}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.run)(input));
