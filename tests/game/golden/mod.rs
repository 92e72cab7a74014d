//! The replays in `tests/golden`, which must play the same in every build and every release.

mod builds;
mod sights;

use std::collections::BTreeSet;
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use dragback::bot::Bots;
use dragback::replay::{Replay, Summary};
use dragback::sim::{Row, State, step};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden")
}

/// Each golden replay, with its path, in order.
fn goldens() -> Vec<(PathBuf, Replay)> {
    let entries = fs::read_dir(folder()).unwrap();
    let paths = BTreeSet::from_iter(entries.map(|entry| entry.unwrap().path()));
    let open = |path: PathBuf| (path.clone(), Replay::open(&path).unwrap());
    let is_replay = |path: &PathBuf| path.extension().is_some_and(|it| it == "dragback");
    paths.into_iter().filter(is_replay).map(open).collect()
}

/// If this fails, stored replays have broken. Mend the code, and never these files.
#[test]
fn each_plays_to_its_listed_ticks_score_and_hash() {
    let line = |(path, replay): &(PathBuf, Replay)| {
        let name = path.file_name().unwrap().display();
        match replay.verify() {
            Ok(end) => format!("{name}: {}", Summary::of(&end)),
            Err(error) => panic!("{name}: {error}"),
        }
    };
    let list = fs::read_to_string(folder().join("list.txt")).unwrap();
    let played = Vec::from_iter(goldens().iter().map(line));
    assert_eq!(played, Vec::from_iter(list.lines()));
}

#[test]
fn between_them_they_show_every_rule_mode_and_course() {
    let mut missing = BTreeSet::from_iter(sights::ALL.iter().copied());
    for (_, replay) in goldens() {
        missing = &missing - &sights::shown_by(&replay).unwrap();
    }
    assert!(missing.is_empty(), "run tools/golden for {missing:#?}");
}

#[test]
fn a_tick_allocates_nothing_and_nor_do_the_bots() {
    let allocations = |work: &mut dyn FnMut()| allocation_counter::measure(work).count_total;
    let counted = allocations(&mut || drop(black_box(Box::new(0))));
    assert_eq!(counted, 1, "the counter counts");

    for (path, replay) in goldens() {
        let setup = replay.setup();
        let (mut state, mut bots) = (State::new(setup), Bots::default());
        let counted = allocations(&mut || {
            for row in replay.rows() {
                bots.fill(&state, setup, black_box(&mut { Row::BOTS }));
                black_box(step(&mut state, setup, row));
            }
        });
        assert_eq!((counted, state.tick), (0, replay.end()), "{path:?}");
    }
}
