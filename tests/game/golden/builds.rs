//! Release and wasm builds must give the bits that this one, with its overflow checks, gives.

use std::path::Path;
use std::process::Command;

use dragback::bot::{Strategy, play_out};
use dragback::replay::Summary;
use dragback::sim::{Level, Mode, Options, Setup};
use serde_json::{Value, json};

use super::goldens;
use crate::support::{Home, Running};

/// A build of the core. Each function returns a [`Summary`].
trait Build {
    /// Plays a stored replay.
    fn verify(&self, file: &Path) -> Value;
    /// Has bots play a match, for every machine must work out the same buttons for them too.
    fn sim(&self, options: Options, seed: u64) -> Value;
}

struct Release(Home);

impl Release {
    const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/core");

    fn build() -> Self {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--locked", "--release", "--no-default-features"]);
        cargo.args(["--target-dir", Self::TARGET]);
        assert!(cargo.status().unwrap().success());
        Self(Home::new())
    }

    fn command(&self, line: &str) -> Command {
        let program = Path::new(Self::TARGET).join("release/dragback");
        self.0.prepare(Command::new(program), line)
    }
}

impl Build for Release {
    fn verify(&self, file: &Path) -> Value {
        summary(self.command("replay verify --json"), file)
    }

    fn sim(&self, options: Options, seed: u64) -> Value {
        let (size, mode, bots) = (options.size, options.mode, options.bots);
        let line = format!("sim --json --size {size} --mode {mode} --bots {bots}");
        summary(self.command(&line), format!("--seed={seed}"))
    }
}

struct Wasm;

impl Wasm {
    const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/wasm-core");

    fn build() -> Self {
        let mut script = Command::new("tools/wasm-core");
        assert!(script.arg(Self::FOLDER).status().unwrap().success());
        Self
    }

    fn command(&self, function: &str) -> Command {
        let mut node = Command::new("node");
        node.args(["tests/game/golden/wasm.mjs", Self::FOLDER, function]);
        node
    }
}

impl Build for Wasm {
    fn verify(&self, file: &Path) -> Value {
        summary(self.command("verify"), file)
    }

    fn sim(&self, options: Options, seed: u64) -> Value {
        let mut node = self.command("sim");
        node.arg(json!(options).to_string());
        summary(node, seed.to_string())
    }
}

fn summary(mut command: Command, last: impl AsRef<std::ffi::OsStr>) -> Value {
    command.arg(last);
    Running::start(command).finish().json()
}

#[test]
#[ignore = "builds the core twice more"]
fn debug_release_and_wasm_builds_give_the_same_hashes() {
    let builds: [(&str, &dyn Build); 2] =
        [("release", &Release::build()), ("wasm", &Wasm::build())];
    let compare = |what: &dyn std::fmt::Debug, end, play: &dyn Fn(&dyn Build) -> Value| {
        let ours = json!(Summary::of(&end));
        for (name, build) in builds {
            let theirs = play(build);
            for key in ["ticks", "score", "hash"] {
                assert_eq!(theirs[key], ours[key], "{what:?} in {name}");
            }
        }
    };
    for (path, replay) in goldens() {
        compare(&path, replay.verify().unwrap(), &|it| it.verify(&path));
    }
    for (size, bots) in (1..=5).zip(Level::ALL.into_iter().cycle()) {
        for mode in Mode::ALL {
            let options = Options {
                size,
                mode,
                bots,
                ..Options::default()
            };
            let setup = Setup::new(options, size.into()).unwrap();
            let end = play_out(&setup, [Strategy::Level(bots); 2], |_, _, _| ());
            compare(&options, end, &|it| it.sim(options, setup.seed));
        }
    }
}
