//! Building a course in one browser, racing it in another, and making a clip.

use std::fs;

use serde_json::{Value, json};

use super::phone::{BACK, LANDSCAPE, Phone};
use super::touch::{open, tour};
use super::visit::Visit;
use crate::support::{Home, Running, wait_for};
use crate::window::Display;

/// Keeps whatever the game copies.
const CATCH_COPIES: &str =
    "navigator.clipboard.writeText = async (text) => void (window.copied = text);";

/// Runs to the right with a thumb, until the finish.
fn run_right(phone: &mut Phone) {
    let [x, y] = wait_for("the stick", || phone.find("Move"));
    phone.touch(&[Some([x, y])]);
    phone.settle();
    phone.touch(&[Some([x + 36.0, y])]);
    phone.browser.reach("Finish");
    phone.touch(&[]);
}

/// What a native build makes of the one run in the browser's replays.
fn verified(visit: &mut Visit, home: &Home) -> Value {
    let mut files = visit.files().into_iter();
    let (_, run) = files
        .find(|(path, _)| path.starts_with("dragback/replays/"))
        .unwrap();
    fs::write(home.path("run"), run).unwrap();
    home.run("replay verify run --json").json()
}

fn stored_course(visit: &mut Visit) -> String {
    String::from_utf8(visit.files()["dragback/courses/My course.course"].clone()).unwrap()
}

#[test]
#[ignore = "tools/test-page"]
fn a_course_is_built_by_touch_and_by_mouse_and_raced_from_its_link_in_another_browser() {
    let (display, home) = (Display::new(), Home::new());
    let mut author = Visit::new(&display, &home);
    let phone = &mut open(&mut author, LANDSCAPE);
    tour(
        phone,
        &[
            ("TIME TRIALS", "Trials"),
            ("Leaderboards", "Board"),
            (BACK, "Trials"),
            ("Your courses, and the editor", "Courses"),
            ("Build a new course", "Editor"),
        ],
    );
    // The new gate is put off the runner's line, and dragged onto it.
    phone.tap_at([460.0, 160.0]);
    tour(
        phone,
        &[
            ("Add", "AddPiece"),
            ("Gate", "Editor"),
            ("Menu", "EditorMenu"),
            (BACK, "Editor"),
        ],
    );
    let before = stored_course(&mut author);
    let phone = &mut Phone::new(&mut author.browser, LANDSCAPE);
    phone.drag([460.0, 160.0], [480.0, 211.0]);
    let by_touch = stored_course(&mut author);
    for (kind, x) in [
        ("mouseMoved", 480),
        ("mousePressed", 480),
        ("mouseMoved", 440),
        ("mouseReleased", 440),
    ] {
        let event = json!({"type": kind, "x": x, "y": 211, "button": "left", "buttons": u8::from(kind != "mouseReleased"), "clickCount": 1});
        author
            .browser
            .devtools
            .call("Input.dispatchMouseEvent", event);
        Phone::new(&mut author.browser, LANDSCAPE).settle();
    }
    let by_mouse = stored_course(&mut author);
    assert!(
        before != by_touch && by_touch != by_mouse,
        "{before}{by_touch}{by_mouse}"
    );
    assert_eq!(by_mouse.matches("gate").count(), 2, "{by_mouse}");

    let phone = &mut Phone::new(&mut author.browser, LANDSCAPE);
    phone.picture("built");
    phone.go("Try it", "Match");
    run_right(phone);
    phone.check_sizes("Finish-own-course");
    phone.run(CATCH_COPIES);
    phone.go("Copy a link to this run", "Finish");
    let link = wait_for("the link", || {
        phone.run("return window.copied").as_str().map(String::from)
    });
    let first = verified(&mut author, &home);
    author.browser.assert_no_error();
    drop(author);

    let other_home = Home::new();
    let mut friend = Visit::new(&display, &other_home);
    Phone::new(&mut friend.browser, LANDSCAPE);
    friend
        .browser
        .devtools
        .call("Page.navigate", json!({ "url": link }));
    friend.await_restart();
    friend.browser.reach("Viewer");
    let phone = &mut Phone::new(&mut friend.browser, LANDSCAPE);
    phone.check_sizes("Viewer-from-link");
    phone.go("Race it", "Match");
    run_right(phone);
    let second = verified(&mut friend, &other_home);
    for run in [&first, &second] {
        assert!(
            run["title"] == "My course" && run["standard"] == true && run["medal"].is_string(),
            "{run}"
        );
    }
    let compared = other_home
        .run(&format!("replay compare {link} run --json"))
        .json();
    assert_eq!(
        [&compared["a_ticks"], &compared["b_ticks"]],
        [&first["time_ticks"], &second["time_ticks"]]
    );
    friend.browser.assert_no_error();
}

#[test]
#[ignore = "tools/test-page"]
fn a_clip_is_downloaded_with_its_picture_and_its_sound() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    let ghost = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/ghosts/keeper.dragback");
    fs::copy(ghost, home.path("run")).unwrap();
    let link = home
        .run(&format!("replay link run --page {}", visit.url))
        .stdout;
    visit
        .browser
        .devtools
        .call("Page.navigate", json!({ "url": link.trim() }));
    visit.await_restart();
    visit.browser.reach("Viewer");
    visit.press("v", "Viewer");
    let clip = visit.downloaded(&["mp4", "webm"]);
    if let Ok(folder) = std::env::var("DRAGBACK_PICTURES") {
        fs::copy(&clip, format!("{folder}/clip")).unwrap();
    }
    let mut probe = std::process::Command::new("ffprobe");
    probe.args(
        "-v error -count_frames -show_entries stream=codec_type,nb_read_frames -of json".split(' '),
    );
    probe.arg(clip);
    let found: Value = serde_json::from_str(&Running::start(probe).finish().stdout).unwrap();
    let has = |kind: &str| {
        let mut streams = found["streams"].as_array().unwrap().iter();
        streams
            .any(|it| it["codec_type"] == kind && it["nb_read_frames"].as_str().unwrap().len() > 1)
    };
    assert!(has("video") && has("audio"), "{found}");
    visit.browser.assert_no_error();
}
