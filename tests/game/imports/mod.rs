//! Holds the folders of `src` and `rules/src` to the table in `docs/architecture.md`.

mod paths;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use paths::Root;

/// Each folder, and the others that it may use. Tests may use any.
const FOLDERS: [(&str, &str); 19] = [
    ("browser", ""),
    ("store", ""),
    ("sim", ""),
    ("bot", "sim"),
    ("roster", "sim"),
    ("snapshot", "sim bot"),
    ("replay", "store sim roster"),
    ("trial", "store sim replay"),
    ("board", "store sim roster replay trial"),
    ("pilot", "sim bot"),
    ("synctest", "sim bot snapshot replay pilot"),
    ("career", "store sim roster"),
    ("net", "sim bot roster snapshot replay"),
    (
        "drive",
        "browser store sim bot roster snapshot replay pilot synctest board net",
    ),
    ("server", "sim roster replay trial board net"),
    ("view", "sim roster replay trial drive"),
    (
        "ui",
        "browser store sim roster snapshot replay trial board career net drive server view",
    ),
    (
        "cli",
        "store sim bot roster snapshot replay pilot synctest trial board net drive server view ui",
    ),
    ("web", "browser store sim bot snapshot replay net drive ui"),
];

/// The crates that each folder of the core may use. None is Bevy, a socket or a thread pool.
const CRATES: [(&str, &str); 12] = [
    (
        "store",
        "encoding_rs fastrand getrandom jiff same_file tempfile wasm_bindgen xxhash_rust",
    ),
    ("sim", "bytemuck fixed serde thiserror xxhash_rust"),
    ("bot", "bytemuck serde thiserror xxhash_rust"),
    ("roster", "postcard serde thiserror"),
    ("snapshot", "bytemuck postcard serde xxhash_rust"),
    (
        "replay",
        "base64 blake3 bytemuck ed25519_dalek fixed ggrs_synctest jiff miniz_oxide postcard serde serde_json strsim thiserror toml xxhash_rust",
    ),
    ("pilot", "fastrand"),
    ("synctest", "bytemuck fastrand ggrs ggrs_synctest serde"),
    ("career", "serde thiserror toml"),
    (
        "trial",
        "bytemuck fastrand quick_xml serde thiserror xxhash_rust",
    ),
    ("board", "ed25519_dalek getrandom hex serde thiserror"),
    (
        "net",
        "base64 bitfield_rle blake3 bytemuck chacha20poly1305 ed25519_dalek fastrand getrandom ggrs hex k256 linkify postcard serde serde_json sha2 thiserror url xxhash_rust",
    ),
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every dependency in `Cargo.toml`, for any target, as code spells it.
fn dependencies() -> BTreeSet<String> {
    let manifest = fs::read_to_string(root().join("Cargo.toml")).unwrap();
    let manifest: toml::Value = toml::from_str(&manifest).unwrap();
    let targets = manifest["target"].as_table().unwrap().values();
    let lists = (targets.chain([&manifest])).filter_map(|it| it.get("dependencies")?.as_table());
    let names = lists.flat_map(|list| list.keys());
    names.map(|name| name.replace('-', "_")).collect()
}

/// The Rust files under `folder` that are not tests.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let within = |path: PathBuf| match path.extension() {
        _ if path.file_stem().is_some_and(|it| it == "tests") => Vec::new(),
        None => sources(&path),
        Some(extension) => Vec::from_iter((extension == "rs").then(|| path.clone())),
    };
    paths.flat_map(within).collect()
}

/// What the `source` of `file`, a path under `src`, uses and may not.
fn violations(file: &Path, source: &str) -> BTreeSet<String> {
    let module = file.with_extension("");
    let module = module.iter().map(|part| part.to_str().unwrap());
    let module = Vec::from_iter(module.filter(|&part| part != "mod"));
    let row = |table: &[(&str, &'static str)]| {
        let row = table.iter().find(|(folder, _)| *folder == module[0]);
        row.map(|(_, allowed)| Vec::from_iter(allowed.split_whitespace()))
    };
    let folders = row(&FOLDERS).unwrap_or_else(|| panic!("{} is not in the table", module[0]));
    let (crates, dependencies) = (row(&CRATES), dependencies());
    let forbidden = |root| match root {
        Root::Ours(name) => (name != module[0] && !folders.contains(&&*name)).then_some(name),
        Root::Other(name) => {
            let is_listed = crates.as_ref().is_none_or(|it| it.contains(&&*name));
            (dependencies.contains(&name) && !is_listed).then_some(name)
        }
    };
    let roots = paths::roots(source, module.len());
    roots.into_iter().filter_map(forbidden).collect()
}

#[test]
fn each_folder_uses_only_what_the_table_allows() {
    let (crates, mut found) = ([root().join("src"), root().join("rules/src")], Vec::new());
    let files = Vec::from_iter(crates.iter().flat_map(|src| sources(src)));
    assert!(files.contains(&crates[1].join("sim/phases/trial/mod.rs")));
    for path in files {
        let file = crates
            .iter()
            .find_map(|src| path.strip_prefix(src).ok())
            .unwrap();
        if file != Path::new("lib.rs") && file != Path::new("main.rs") {
            let names = violations(file, &fs::read_to_string(&path).unwrap());
            found.extend(
                names
                    .iter()
                    .map(|it| format!("{} uses {it}", file.display())),
            );
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_table_has_no_cycle() {
    for (index, (folder, allowed)) in FOLDERS.into_iter().enumerate() {
        for used in allowed.split_whitespace() {
            let is_above = FOLDERS[..index].iter().any(|(name, _)| *name == used);
            assert!(is_above, "{used} is not above {folder}");
        }
    }
}

#[test]
fn a_violation_is_caught_however_it_is_spelled() {
    let found = |source| Vec::from_iter(violations(Path::new("sim/phases/ball.rs"), source));
    for (source, name) in [
        ("use crate::net::Node;", "net"),
        ("use crate::{sim::Fx, net::{self, Node}};", "net"),
        ("use crate::net as protocol;", "net"),
        ("use crate::*;", "*"),
        ("use crate as dragback;", "*"),
        ("use super::super::super::bot::Bots;", "bot"),
        ("mod inner { use super::super::super::super::bot; }", "bot"),
        ("fn f() -> Vec<crate::replay::Note> {}", "replay"),
        ("fn f() { assert!(g(crate::net::TICK)); }", "net"),
        ("macro_rules! m { () => { $crate::ui::f() } }", "ui"),
        ("#[cfg(not(test))] use crate::bot::Bots;", "bot"),
        ("use bevy::prelude::*;", "bevy"),
        ("fn f() { ::fastrand::u8(..); }", "fastrand"),
        ("#[derive(clap::Args)] struct S;", "clap"),
    ] {
        assert_eq!(found(source), [name], "{source}");
    }
    for source in [
        "use super::super::Fx; use crate::sim::Vec2; use serde::Serialize;",
        "mod inner { use super::super::super::bot; }",
        "pub(crate) fn f(url: u8) { g!(url); } // crate::net",
        "#[cfg(test)] mod tests { use crate::bot::Bots; }",
    ] {
        assert!(found(source).is_empty(), "{source}");
    }
}
