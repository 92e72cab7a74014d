//! The real window on a virtual display, worked by real key presses. There is no sound device.

use std::process::Command;

use dragback::sim::{Options, Seat, Setup, State};
use serde_json::Value;

use crate::support::{Home, Running, wait_for};

struct Game {
    process: Running,
    home: Home,
    display: String,
    _server: Running,
}

impl Game {
    /// A local match in which the person at the keyboard has the kick-off.
    fn kicking_off() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1280x720x24",
        ]);
        let mut server = Running::start(xvfb);
        let display = format!(":{}", server.line());

        let is_ours = |&seed: &u64| {
            State::new(&Setup::new(Options::default(), seed).unwrap())
                .is_carrier(Seat::new(0).unwrap())
        };
        let (home, seed) = (Home::new(), (0..).find(is_ours).unwrap());
        let mut command = home.command(&format!(
            "play --bots easy --seed {seed} --trace trace --json"
        ));
        command.env("DISPLAY", &display);
        let game = Self {
            process: Running::start(command),
            home,
            display,
            _server: server,
        };
        game.see("the first frame", |_| true);
        game.xdotool("search --sync --name Dragback windowfocus --sync");
        game.see("the kick-off", |frame| frame["tick"].as_u64() > Some(50));
        game
    }

    fn xdotool(&self, line: &str) {
        let mut command = Command::new("xdotool");
        command
            .args(line.split_whitespace())
            .env("DISPLAY", &self.display);
        assert!(command.status().unwrap().success(), "xdotool {line}");
    }

    fn see(&self, what: &str, check: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || self.home.lines("trace").into_iter().find(&check))
    }

    /// The first frame on which our seat does `kind` of thing.
    fn see_own(&self, kind: &str) -> Value {
        let is_it = |event: &Value| event["kind"] == kind && event["seat"] == 0;
        self.see(kind, |frame| {
            frame["events"].as_array().unwrap().iter().any(is_it)
        })
    }
}

#[test]
#[ignore = "needs a display"]
fn a_tap_passes_and_quitting_from_the_menu_leaves_a_replay() {
    let game = Game::kicking_off();
    game.xdotool("key --delay 0 j");
    let tick = game.see_own("pass")["tick"].as_u64();
    assert!(
        tick < Some(300),
        "the kick-off took itself, so the tap was lost"
    );

    game.xdotool("key Escape sleep 1 key Down sleep 1 key Return");
    let summary = game.process.finish().json();
    let replays = game.home.files_in("data/replays");
    let verified = game
        .home
        .run(&format!("replay verify --json {}", replays[0].display()));
    assert_eq!(verified.json()["hash"], summary["hash"]);
}

#[test]
#[ignore = "needs a display"]
fn the_keys_run_with_the_ball_and_shoot() {
    let game = Game::kicking_off();
    game.xdotool("keydown w keydown k sleep 0.4 keyup k");
    let shot = game.see_own("shot");
    assert!(shot["players"][0]["y"].as_f64() > Some(0.2), "{shot}");
}
