//! A release build must give the bits that this one, with its overflow checks, gives.

use std::path::Path;
use std::process::Command;

use crate::support::{Home, Running};

#[test]
#[ignore = "builds the core again"]
fn a_replay_has_the_same_hash_in_debug_and_release_builds() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("core");
    let mut build = Command::new(env!("CARGO"));
    build.args([
        "build",
        "--locked",
        "--release",
        "--no-default-features",
        "--target-dir",
    ]);
    assert!(build.arg(&target).status().unwrap().success());

    let home = Home::new();
    let release = |line: &str| {
        let command = home.prepare(Command::new(target.join("release/dragback")), line);
        Running::start(command).finish().json()["hash"].clone()
    };
    for (size, mode) in [(1, "classic"), (3, "brawl"), (5, "brawl"), (5, "classic")] {
        let game = format!("sim --size {size} --mode {mode} --seed {size} --json");
        let hash = home.run(&format!("{game} --record a")).json()["hash"].clone();
        assert_eq!(release("replay verify a --json"), hash, "the rules");
        assert_eq!(release(&game), hash, "the bots");
    }
}
