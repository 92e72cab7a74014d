//! The page, in Chromium, against native machines.

use std::fs;

use dragback::replay::Replay;
use serde_json::Value;

use super::internet::{HOST, Internet, SECRET};
use crate::page::{Chromium, folder as page};
use crate::player::Player;
use crate::support::{Home, Running, wait_for};
use crate::window::Display;

pub fn web_flag() -> String {
    format!("--web {}", page().display())
}

/// Checks that both finished the same match, together. Returns the native machine's summary.
pub fn assert_agree(browser: &Chromium, native: Player) -> Value {
    let (ours, theirs) = (browser.summaries(1).remove(0), native.finish());
    assert_eq!(ours["hash"], theirs["hash"]);
    assert_eq!(theirs["confirmed_by"].as_array().unwrap().len(), 2);
    theirs
}

#[test]
#[ignore = "tools/test-hosting"]
fn the_page_is_4_mb_or_less() {
    let size = |suffix: &str| -> u64 {
        let files = fs::read_dir(page())
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let plain = files.filter(|path| path.extension().is_some_and(|e| e != "br" && e != "gz"));
        let sent = plain.map(|path| {
            fs::metadata(format!("{}{suffix}", path.display())).or_else(|_| fs::metadata(path))
        });
        sent.map(|file| file.unwrap().len()).sum()
    };
    eprintln!(
        "the page: {} bytes with brotli, {} with gzip",
        size(".br"),
        size(".gz")
    );
    assert!(size(".br") <= 4_000_000);
}

#[test]
#[ignore = "tools/test-hosting"]
fn an_invite_opens_into_the_room_and_plays_a_native_machine_to_the_same_hash() {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let (house, (_server, url)) = (internet.house(1), internet.serve(&web_flag()));
    let host = format!("host --server {url} --size 3 --seconds 50 --overtime 0");
    let mut native = house.inside.machine(&format!("{host} --name <b>Ann</b>"));
    let browser = Chromium::open(&display, &house.inside, &home, &native.process.line());
    browser.reach("Lobby");
    browser.xdotool("sleep 2");
    browser.picture("lobby");
    browser.press("Return", "Match");
    browser.xdotool("keydown a");
    native.reach(240);
    browser.xdotool("keyup a key j");
    browser.picture("match");

    native.reach(600);
    let replay = Replay::open(&native.home.path("match")).unwrap();
    let guest = replay
        .setup()
        .seats_of(dragback::sim::Team::Away)
        .next()
        .unwrap();
    let pressed = replay
        .rows()
        .iter()
        .map(|row| row[guest])
        .filter(|input| !input.is_bot());
    assert!(
        pressed.filter(|input| input.direction().is_some()).count() > 60,
        "the keys arrived"
    );

    // A reload returns to the same seat.
    browser.xdotool("key F5");
    browser.await_ready(2);
    assert_agree(&browser, native);
    browser.reach("Results");
    browser.xdotool("sleep 2");
    browser.picture("results");
}

#[test]
#[ignore = "tools/test-hosting"]
fn the_name_and_the_replay_outlast_the_browser_and_the_replay_can_be_watched_and_downloaded() {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    // On localhost, as over https, Chromium takes brotli and downloads without asking.
    let (house, serve) = (internet.house(1), format!("serve {}", web_flag()));
    let mut server = Running::start(house.inside.command(&internet.home, &serve));
    let url = server.line();
    let browser = Chromium::open(&display, &house.inside, &home, &url);
    browser.await_ready(1);
    browser.press("Up Return", "Settings");
    browser.press("Return", "Typing");
    browser.press("2 Return", "Settings");
    browser.close();

    let host = format!("host --server {url} --machines 2 --size 1 --seconds 3 --overtime 0");
    let mut native = house.inside.machine(&host);
    let browser = Chromium::open(&display, &house.inside, &home, &native.process.line());
    let summary = assert_agree(&browser, native);
    assert!(
        summary["confirmed_by"]
            .as_array()
            .unwrap()
            .contains(&"Player2".into())
    );
    browser.close();

    let browser = Chromium::open(&display, &house.inside, &home, &url);
    browser.await_ready(1);
    browser.press("Up Up Up Return", "Replays");
    browser.press("Return", "Replay");
    browser.press("Return", "Viewer");
    browser.xdotool("sleep 2");
    browser.picture("viewer");
    browser.press("Escape", "ViewerMenu");
    browser.press("Up Return", "Replays");
    browser.press("Return Down Return", "Replay");
    let file = wait_for("the download", || {
        // Chromium picks one or the other.
        let mut files = ["Downloads", "."]
            .into_iter()
            .flat_map(|folder| home.files_in(folder));
        files.find(|file| file.extension().is_some_and(|e| e == "dragback"))
    });
    let verified = home.run(&format!("replay verify {} --json", file.display()));
    assert_eq!(verified.json()["hash"], summary["hash"]);
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_hidden_tab_takes_a_guest_and_does_not_hold_up_the_match() {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let (house, (_server, url)) = (internet.house(1), internet.serve(&web_flag()));
    let host = format!("host --server {url} --size 1 --seconds 30 --overtime 0 --machines 2");
    let mut native = house.inside.machine(&host);
    let invite = native.process.line();
    let browser = Chromium::open(&display, &house.inside, &home, &invite);
    browser.reach("Match");
    native.reach(120);
    browser.press("ctrl+t", "New Tab");

    let frames = || native.home.lines("trace");
    let (before, watcher) = (frames().len(), format!("join {invite} --spectate"));
    let watcher = house.inside.machine(&watcher);
    native.reach(1500);
    let hidden = frames().split_off(before);
    let ticks = Vec::from_iter(hidden.iter().map(|frame| frame["tick"].as_u64().unwrap()));
    let longest = ticks.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap();
    let played = ticks[ticks.len() - 1] - ticks[0];
    eprintln!(
        "hidden: {played} ticks in {} frames, the longest lasting {longest}",
        ticks.len()
    );
    assert!(
        played as usize * 10 >= ticks.len() * 9,
        "the match slowed down"
    );

    browser.press("ctrl+w", "Match");
    browser.picture("shown-again");
    assert_eq!(
        assert_agree(&browser, native)["hash"],
        watcher.finish()["hash"]
    );
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_browser_with_no_udp_is_relayed_by_coturn_over_tcp_or_tls_and_shows_no_address() {
    for url in [
        format!("turn:{HOST}?transport=tcp"),
        format!("turns:{HOST}"),
    ] {
        play_strangers_through_coturn(&url);
    }
}

fn play_strangers_through_coturn(turn: &str) {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let (houses, _coturn) = ([1, 2].map(|n| internet.house(n)), internet.coturn());
    let flags = format!(
        "{} {} --turn {turn}",
        web_flag(),
        internet.relay_flags(SECRET)
    );
    let (_server, url) = internet.serve(&flags);
    (houses[1].router).shell("nft add rule ip home through ip protocol udp drop");
    let captures = houses.each_ref().map(|house| house.capture());
    let room = "--public Anyone --machines 2 --size 1 --seconds 10 --overtime 0";
    let mut native = houses[0]
        .inside
        .machine(&format!("host --server {url} {room}"));
    // coturn's certificate is of the test's own making.
    let line = format!("--ignore-certificate-errors {}", native.process.line());
    let browser = Chromium::open(&display, &houses[1].inside, &home, &line);
    assert_agree(&browser, native);
    assert!(!captures[0].shows(&houses[1]) && !captures[1].shows(&houses[0]));
}

/// A server for the real page, with `script` run once the game has started.
pub fn serve_page_with(internet: &Internet, script: &str) -> (Running, String) {
    crate::page::copy_with(&internet.home.path("page"), script);
    internet.serve("--web page")
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_replay_dropped_on_the_page_opens_in_the_viewer() {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let file = include_bytes!("../../golden/brawl.dragback");
    let (_server, url) = serve_page_with(
        &internet,
        &format!(
            "const dataTransfer = new DataTransfer();
             dataTransfer.items.add(new File([new Uint8Array({file:?})], 'dropped.dragback'));
             canvas().dispatchEvent(new DragEvent('drop', {{ dataTransfer, bubbles: true }}));"
        ),
    );
    Chromium::open(&display, &internet.core, &home, &url).reach("Viewer");
}
