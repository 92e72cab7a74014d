//! The real window on a virtual display, worked by real keys and clicks. There is no sound device.

use std::process::Command;

use dragback::replay::Replay;
use dragback::sim::{Options, Seat, Setup, State};
use serde_json::Value;

use crate::support::{Home, Running, wait_for};

const FIRST: Seat = Seat::new(0).unwrap();

pub struct Display {
    pub name: String,
    _server: Running,
}

impl Display {
    pub fn new() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "1280x720x24",
        ]);
        let mut server = Running::start(xvfb);
        Self {
            name: format!(":{}", server.line()),
            _server: server,
        }
    }

    /// Runs a program on this display, and returns what it printed if it succeeds.
    pub fn run(&self, line: &str) -> Option<String> {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        let output = command
            .args(words)
            .env("DISPLAY", &self.name)
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        output.status.success().then(|| printed.trim().into())
    }

    fn open(&self, home: Home, command: impl FnOnce(&Home) -> Command) -> Game<'_> {
        let mut command = command(&home);
        command.env("DISPLAY", &self.name);
        let process = Running::start(command);
        let search = format!("xdotool search --onlyvisible --pid {}", process.child.id());
        let window = wait_for("the window", || self.run(&search));
        let game = Game {
            display: self,
            process,
            home,
            window,
        };
        // Software rendering is far quicker at this size.
        game.xdotool(&format!(
            "mousemove 1279 719 windowsize {} 640 360",
            game.window
        ));
        game
    }

    /// A local match in which the person at the keyboard has the kick-off.
    fn kick_off(&self) -> Game<'_> {
        let is_ours = |&seed: &u64| {
            State::new(&Setup::new(Options::default(), seed).unwrap()).is_carrier(FIRST)
        };
        let seed = (0..).find(is_ours).unwrap();
        let line = format!("play --bots easy --seed {seed} --trace trace --json");
        let game = self.open(Home::new(), |home| home.command(&line));
        game.see("the kick-off", |frame| frame["tick"].as_u64() > Some(50));
        game
    }
}

/// A home whose matches last three seconds.
fn in_a_hurry() -> Home {
    let home = Home::new();
    std::fs::create_dir(home.path("data")).unwrap();
    std::fs::write(
        home.path("data/settings.toml"),
        "[match]\nseconds = 3\novertime = 0\n",
    )
    .unwrap();
    home
}

struct Game<'a> {
    display: &'a Display,
    process: Running,
    home: Home,
    window: String,
}

impl Game<'_> {
    fn xdotool(&self, line: &str) {
        let line = format!("xdotool windowfocus --sync {} {line}", self.window);
        self.display.run(&line).expect(&line);
    }

    /// Waits for the screen that the window's title names.
    fn reach(&self, screen: &str) {
        let title = || {
            self.display
                .run(&format!("xdotool getwindowname {}", self.window))
        };
        wait_for(screen, || title().filter(|title| title.ends_with(screen)));
    }

    /// Presses `keys`, which should lead to `screen`.
    fn press(&self, keys: &str, screen: &str) {
        self.xdotool(&format!("key {keys}"));
        self.reach(screen);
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

    fn next_result(&mut self) -> Value {
        serde_json::from_str(&self.process.line()).unwrap()
    }
}

#[test]
#[ignore = "needs a display"]
fn two_presses_start_a_match_and_one_more_starts_the_rematch() {
    let display = Display::new();
    let mut game = display.open(in_a_hurry(), |home| home.command("--json"));
    game.press("Return", "Lobby");
    for _ in 0..2 {
        game.press("Return", "Match");
        game.reach("Results");
        assert_eq!(game.next_result()["complete"], true);
    }
    game.press("Up Return", "Dragback");
    game.xdotool("key Up Return");
    assert_eq!(game.process.finish().status, Some(0));
    assert_eq!(
        game.home.files_in("data/replays").len(),
        2,
        "and none of the title's match"
    );
}

#[test]
#[ignore = "needs a display"]
fn the_mouse_alone_starts_a_match_and_pauses_it() {
    let display = Display::new();
    let game = display.open(Home::new(), |home| home.command(""));
    // Play, Kick off, and the Menu button. A click before the first frame would land on nothing.
    for (x, y, screen) in [(60, 113, "Lobby"), (150, 94, "Match"), (20, 14, "Pause")] {
        wait_for(screen, || {
            game.xdotool(&format!(
                "mousemove --window {} {x} {y} sleep 0.3 click 1 sleep 1",
                game.window
            ));
            display.run(&format!("xdotool search --name {screen}"))
        });
    }
}

#[test]
#[ignore = "needs a display"]
fn full_screen_turns_itself_off_when_the_window_does_not_get_it() {
    // With no window manager, nothing makes the window fill the display.
    let (display, home) = (Display::new(), in_a_hurry());
    let file = home.path("data/settings.toml");
    std::fs::write(&file, "full_screen = true\n").unwrap();
    let _game = display.open(home, |home| home.command(""));
    wait_for("the setting to change", || {
        let saved = std::fs::read_to_string(&file).ok()?;
        (!saved.contains("full_screen = true")).then_some(())
    });
}

#[test]
#[ignore = "needs a display"]
fn a_tap_shorter_than_a_frame_passes_and_quitting_leaves_a_replay() {
    let display = Display::new();
    let game = display.kick_off();
    game.xdotool("key --delay 0 j");
    let tick = game.see_own("pass")["tick"].as_u64();
    assert!(
        tick < Some(300),
        "the kick-off took itself, so the tap was lost"
    );

    game.press("Escape", "Pause");
    game.xdotool("key Up Return");
    let summary = game.process.finish().json();
    let replay = game.home.files_in("data/replays").remove(0);
    let verified = game
        .home
        .run(&format!("replay verify --json {}", replay.display()));
    assert_eq!(verified.json()["hash"], summary["hash"]);
}

#[test]
#[ignore = "needs a display"]
fn keys_go_by_position_so_z_runs_up_on_azerty() {
    let display = Display::new();
    display.run("setxkbmap fr").unwrap();
    let game = display.kick_off();
    game.xdotool("keydown z keydown k sleep 0.4 keyup k");
    let shot = game.see_own("shot");
    assert!(shot["players"][0]["y"].as_f64() > Some(0.2), "{shot}");
}

#[test]
#[ignore = "needs a display"]
fn losing_focus_lets_go_of_the_keys() {
    let display = Display::new();
    let game = display.kick_off();
    game.xdotool("keydown s");
    let tick = game.see_own("kick_off")["tick"].as_u64().unwrap();
    let root = display
        .run("xdotool search --maxdepth 0 --name .*")
        .unwrap();
    display.run(&format!("xdotool windowfocus {root}")).unwrap();
    game.see("the next rows to be written", |frame| {
        frame["tick"].as_u64() > Some(tick + 300)
    });

    let replay = Replay::open(&game.home.files_in("data/replays")[0]).unwrap();
    let is_held = |row: &dragback::sim::Row| row[FIRST].direction().is_some();
    assert!(replay.rows().iter().any(is_held) && !is_held(replay.rows().last().unwrap()));
}

#[test]
#[ignore = "needs a display"]
fn keys_seek_step_back_take_over_and_save_in_the_viewer() {
    let (display, home) = (Display::new(), Home::new());
    let played = home.run("sim --size 2 --seconds 600 --overtime 0 --record a --json");
    let tick = played.json()["ticks"].as_u64().unwrap() as usize / 2 - 302;
    let game = display.open(home, |home| home.command("watch a"));
    game.reach("Viewer");
    // Stop; go to half way, back 5 s and back two ticks; and pick the second seat.
    game.press("space 5 j Left Left f f t", "TakeOver");
    game.press("Return", "Match");
    // Down and up until a frame has seen it, for the first press is what starts the play.
    let file = wait_for("the new replay", || {
        game.xdotool("keydown d sleep 0.5 keyup d sleep 0.2");
        game.home.files_in("data/replays").pop()
    });
    game.press("Escape", "Pause");
    game.press("Down Return", "Viewer");

    let line = format!("replay verify --json {}", file.display());
    let verified = game.home.run(&line).json();
    let edit = serde_json::json!([{"tick": tick, "seat": 1}]);
    assert_eq!(
        (&verified["edits"], &verified["standard"]),
        (&edit, &false.into())
    );
    let [original, saved] = [game.home.path("a"), file].map(|it| Replay::open(&it).unwrap());
    let (before, after) = saved.rows().split_at(tick);
    assert!(original.rows().starts_with(before));
    assert_eq!(
        after[0].0[1].direction(),
        Some(dragback::sim::Direction::new(0))
    );
}

#[test]
#[ignore = "needs a display"]
fn the_overlay_adds_lag_and_steps_both_machines_a_tick_at_a_time() {
    let display = Display::new();
    let game = display.kick_off();
    let ticks = || {
        let frames = game.home.lines("trace").into_iter();
        Vec::from_iter(frames.map(|frame| frame["tick"].as_u64().unwrap()))
    };
    game.xdotool("key F2 F4");
    wait_for("the match to start again", || {
        let ticks = ticks();
        (!ticks.is_sorted() && ticks.last() > Some(&60)).then_some(())
    });
    game.xdotool("key F8");
    // No stall lasts this many frames.
    let resting = |after: u64| {
        wait_for("play to stand still", || {
            let ticks = ticks();
            let last = ticks.last_chunk::<40>()?;
            (last[0] > after && last.iter().all(|&tick| tick == last[0])).then_some(last[0])
        })
    };
    let paused = resting(60);
    game.xdotool("key F9 F9 F9");
    assert_eq!(resting(paused), paused + 3);

    game.press("Escape", "Pause");
    game.xdotool("key Up Return");
    assert_eq!(game.process.finish().json()["complete"], false);
    let mut replays = game.home.files_in("data/replays").into_iter();
    let lagged = replays.find_map(|file| {
        let replay = Replay::open(&file).ok()?;
        (replay.roster_at(replay.end()).machines().len() == 2).then_some(replay)
    });
    assert!(lagged.unwrap().is_tool_assisted());
}

#[cfg(feature = "server")]
mod webrtc {
    use super::*;
    use crate::support::Namespace;

    #[test]
    #[ignore = "needs a display and a network namespace"]
    fn two_windows_host_join_and_play() {
        let (display, network) = (Display::new(), Namespace::new());
        let [mut host, mut guest] =
            [(); 2].map(|()| display.open(in_a_hurry(), |home| network.command(home, "--json")));
        host.press("Down Down Return", "Host");
        host.press("Down Return", "Lobby");
        assert!(host.process.line().contains("/join/"));
        // Copy the invite, and go back up to "I'm ready".
        host.xdotool("key Down Return Up sleep 2");

        guest.press("Down Down Down Return", "Join");
        guest.press("ctrl+v Return", "Lobby");
        guest.xdotool("key Return");
        host.press("Return", "Match");
        guest.reach("Results");
        let results = [host.next_result(), guest.next_result()];
        assert_eq!(results[0]["hash"], results[1]["hash"]);
        assert_eq!(results[0]["confirmed_by"].as_array().unwrap().len(), 2);
    }
}

#[test]
#[ignore = "needs Xvfb and ffmpeg"]
fn a_clip_has_a_frame_for_each_tick_and_its_sound_starts_on_the_frame_of_its_event() {
    let (display, home) = (Display::new(), Home::new());
    std::fs::write(home.path("script"), "trial keeper\nseat 0\n70\n40 up").unwrap();
    home.run("replay import script -o run --json").json();
    let mut command =
        home.command("replay video run -o clip.mp4 --from 41 --to 100 --width 320 --json");
    command.env("DISPLAY", &display.name);
    assert_eq!(Running::start(command).finish().json()["file"], "clip.mp4");
    let decode = |form: &str| {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .arg("-i")
            .arg(home.path("clip.mp4"))
            .args(form.split(' '))
            .arg("-");
        ffmpeg.output().unwrap().stdout
    };
    // The whistle goes at tick 71, which is frame 30, and the clock's last digit changes with it.
    let frames = decode("-vf crop=60:20:130:0 -pix_fmt gray -f rawvideo");
    let frames = Vec::from_iter(frames.chunks(60 * 20));
    let differs = |frame: &&[u8]| {
        frame
            .iter()
            .zip(frames[25])
            .any(|(a, b)| a.abs_diff(*b) > 50)
    };
    assert_eq!(
        (frames.len(), frames[25..].iter().position(differs)),
        (60, Some(5))
    );
    let sound = decode("-af highpass=2600,highpass=2600 -ar 24000 -f s8");
    let is_loud = |frame: &[u8]| frame.iter().any(|&it| (it as i8).unsigned_abs() > 6);
    assert_eq!(sound.chunks(400).position(is_loud), Some(30));
}
