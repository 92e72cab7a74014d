//! Adds to the golden replays until they show everything, and writes their list.
//!
//! A file that is there is never changed, for it stands for replays that players have kept.

mod candidates;
#[path = "../../tests/game/golden/sights.rs"]
mod sights;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use dragback::replay::{Replay, Summary};
use dragback::store;
use rayon::prelude::*;

/// How many candidates are compared at a time, and how many in all.
const BATCH: u64 = 200;
const SEEDS: u64 = 10_000;

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("usage: golden FOLDER")?);
    add_scripts(&folder)?;
    let mut missing = BTreeSet::from_iter(sights::ALL.iter().copied());
    for (_, replay) in read(&folder)? {
        missing = &missing - &sights::shown_by(&replay)?;
    }
    for first in (0..SEEDS).step_by(BATCH as usize) {
        if missing.is_empty() {
            return write_list(&folder);
        }
        println!("Looking for {missing:?}");
        add_best(&folder, first, &mut missing)?;
    }
    bail!("no candidate shows {missing:#?}")
}

/// Plays each of `scripts` that has no replay yet. They hold what chance would hardly find.
fn add_scripts(folder: &Path) -> anyhow::Result<()> {
    let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/golden/scripts");
    for script in store::list(&scripts)? {
        let name = script.file_name().unwrap_or_default();
        let path = folder.join(name).with_extension("dragback");
        if !path.exists() {
            let played = Replay::from_text(&std::fs::read(&script)?);
            let replay = played.with_context(|| script.display().to_string())?.replay;
            store::replace(&path, &replay.to_bytes())?;
        }
    }
    Ok(())
}

/// Keeps the candidates of one batch that show something new, those that show most first.
fn add_best(folder: &Path, first: u64, missing: &mut BTreeSet<&str>) -> anyhow::Result<()> {
    let made = (first..first + BATCH).into_par_iter().map(|seed| {
        let (name, replay) = candidates::make(seed)?;
        Ok((sights::shown_by(&replay)?, name, replay))
    });
    let batch: Vec<_> = made.collect::<anyhow::Result<_>>()?;
    loop {
        let news = |shown: &BTreeSet<&str>| shown.intersection(missing).count();
        let best = batch.iter().max_by_key(|(shown, ..)| news(shown));
        let Some((shown, name, replay)) = best.filter(|(shown, ..)| news(shown) > 0) else {
            return Ok(());
        };
        let mut file = store::create_unused(&folder.join(format!("{name}.dragback")))?;
        file.append(&replay.to_bytes())?;
        println!("{name}: {:?}", shown & missing);
        *missing = &*missing - shown;
    }
}

fn read(folder: &Path) -> anyhow::Result<Vec<(String, Replay)>> {
    let mut paths = store::list(folder)?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "dragback"));
    paths.sort();
    let open = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let replay = Replay::open(path).with_context(|| name.clone())?;
        replay.verify().with_context(|| name.clone())?;
        Ok((name, replay))
    };
    paths.iter().map(open).collect()
}

fn write_list(folder: &Path) -> anyhow::Result<()> {
    let mut list = String::new();
    for (name, replay) in read(folder)? {
        list += &format!("{name}: {}\n", Summary::of(&replay.verify()?));
    }
    Ok(store::replace(&folder.join("list.txt"), list.as_bytes())?)
}
