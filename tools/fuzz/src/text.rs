//! The text form of a replay. A script that imports must export, and import again as the same match.

use dragback::replay::Replay;

use crate::samples::{self, MAX_TICKS};

/// The settings and words that no sample has.
const BY_HAND: &str = "\u{feff}size 1\r\nSeconds 2\rgoal-limit 3\novertime 1\ntune run_mps 7.25\n\
                       seat 1 away place 0 bruiser \"Zo\\u00eb\" # me\n9 d3 call\n200 up-left skill bot\n";

pub fn run(input: &[u8]) {
    if is_long(input) {
        return;
    }
    let Ok(first) = Replay::from_text(input).map_err(|error| error.to_string()) else {
        return;
    };
    let read = Replay::from_bytes(&first.replay.to_bytes()).unwrap();
    assert_eq!(read, first.replay);
    let second = Replay::from_text(read.to_text().unwrap().as_bytes()).unwrap();
    assert_eq!((second.replay, second.end), (first.replay, first.end));
}

/// Whether a run is too long to play here, but not so long that the script is refused.
fn is_long(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let length = |line: &str| {
        line.replace('#', " ")
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    };
    let mut lengths = text.split(['\r', '\n']).filter_map(length);
    lengths.any(|ticks: u32| (MAX_TICKS as u32..=dragback::sim::MAX_TICKS).contains(&ticks))
}

pub fn seeds() -> Vec<Vec<u8>> {
    // Strip the comments, because most mutations would land in them.
    let script = |replay: &Replay| {
        let text = replay.to_text().unwrap();
        let lines = text.lines().filter_map(|line| line.split('#').next());
        Vec::from_iter(lines.map(str::trim)).join("\n").into_bytes()
    };
    let mut seeds = Vec::from_iter(samples::replays().iter().map(script));
    seeds.push(BY_HAND.into());
    seeds
}
