//! Friends behind separate NATs, with only Nostr relays, a STUN server and a file server.

use std::fs;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::internet::{Capture, HOST, House, Internet, holds};
use super::nostr::MEMBERS_ONLY;
use crate::page::Chromium;
use crate::player::assert_one_hash;
use crate::support::{Home, Running};
use crate::window::Display;

const NAMES: [&str; 2] = ["Wilhelmina", "Bartholomew"];

impl Internet {
    /// Python's file server, with the page in a sub-folder. Returns the page's address.
    pub fn static_page(&self) -> (Running, String) {
        fs::create_dir_all(self.home.path("www/games")).unwrap();
        std::os::unix::fs::symlink(crate::page::folder(), self.home.path("www/games/five"))
            .unwrap();
        let mut command = self.core.program("python3");
        command.args(["-m", "http.server", "8000", "--bind", HOST]);
        command.current_dir(self.home.path("www"));
        (
            self.core.listen(command, 8000),
            format!("http://{HOST}:8000/games/five/"),
        )
    }
}

/// A native host, a browser, and a native player who cannot reach the browser, meet on `ports`. Only
/// the last is a relay that works well.
fn play_an_evening(internet: &Internet, ports: &[u16]) {
    let (display, home, houses) = (
        Display::new(),
        Home::new(),
        [1, 2, 3].map(|n| internet.house(n)),
    );
    let (_stun, (_files, page)) = (internet.coturn(), internet.static_page());
    let (_listener, events) = internet.eavesdrop(ports[ports.len() - 1]);
    let (capture, destinations) = (
        Capture::start(&internet.core, "street1"),
        houses[0].watch_destinations(),
    );
    internet.cut(&houses[1], &houses[2]);

    let via = String::from_iter(
        ports
            .iter()
            .map(|port| format!(" --via ws://{HOST}:{port}")),
    );
    let room = format!(
        "--machines 3 --size 2 --seconds 15 --overtime 0 --name {}",
        NAMES[0]
    );
    let mut host = (houses[0].inside).machine(&format!(
        "host{via} --stun stun:{HOST} --page {page} {room}"
    ));
    let invite = host.process.line();
    assert!(invite.starts_with(&format!("{page}#via=")), "{invite}");

    let browser = Chromium::open(&display, &houses[1].inside, &home, &invite);
    browser.await_ready(1);
    let loaded = Instant::now();
    browser.reach("Consent");
    let connections = houses[1].inside.shell("ss -Htn");
    assert!(
        !connections.contains(":700"),
        "it has not asked yet: {connections}"
    );
    browser.press("Return", "Lobby");
    eprintln!(
        "the browser was in the lobby {:.1?} after it loaded",
        loaded.elapsed()
    );
    browser.xdotool("sleep 2");
    browser.picture("no-server-lobby");

    let started = Instant::now();
    let guest = (houses[2].inside).machine(&format!("join {invite} --name {}", NAMES[1]));
    guest.reach(0);
    eprintln!(
        "the third had kicked off {:.1?} after it started",
        started.elapsed()
    );
    let summaries = assert_one_hash([host, guest]);
    assert_eq!(browser.summaries(1)[0]["hash"], summaries[0]["hash"]);
    assert_eq!(summaries[1]["confirmed_by"].as_array().unwrap().len(), 3);
    internet.assert_cuts_mattered();

    assert_private(&Vec::from_iter(events.try_iter()), &houses);
    assert!(
        !NAMES
            .iter()
            .any(|name| holds(&capture.frames(), name.as_bytes()))
    );
    let peers = houses
        .iter()
        .flat_map(|house| house.addresses.map(|it| it.to_string()));
    let allowed = Vec::from_iter(peers.chain([HOST.into()]));
    let contacted = destinations();
    assert!(
        contacted.len() > 1 && contacted.iter().all(|it| allowed.contains(it)),
        "{contacted:?}"
    );
}

fn assert_private(events: &[Value], houses: &[House]) {
    let longest = events.iter().map(|event| event.to_string().len()).max();
    eprintln!(
        "{} events, the longest of {} bytes",
        events.len(),
        longest.unwrap()
    );
    for event in events {
        let content = BASE64_STANDARD.decode(event["content"].as_str().unwrap());
        let bytes = [event.to_string().into_bytes(), content.unwrap()].concat();
        assert!(!houses.iter().any(|house| house.appears_in(&bytes)));
        assert!(!NAMES.iter().any(|name| holds(&bytes, name.as_bytes())));
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_browser_and_two_others_play_though_one_relay_is_dead_one_refuses_and_one_is_slow() {
    let internet = Internet::new(true);
    internet.core.shell(
        "nft 'add table ip dead
              add chain ip dead in { type filter hook input priority 0; }
              add rule ip dead in tcp dport 7001 drop'",
    );
    let _relays =
        [(7002, MEMBERS_ONLY), (7004, ""), (7005, "")].map(|it| internet.nostr_relay(it.0, it.1));
    let _slow = internet.slow_proxy(7003, 7005, Duration::from_secs(1));
    play_an_evening(&internet, &[7001, 7002, 7003, 7004]);
}

#[test]
#[ignore = "tools/test-hosting"]
fn the_same_through_another_make_of_relay() {
    let internet = Internet::new(true);
    let _relay = internet.rust_nostr_relay(7001);
    play_an_evening(&internet, &[7001]);
}

#[test]
#[ignore = "tools/test-hosting"]
fn ten_meet_at_once_through_one_slow_relay() {
    let internet = Internet::new(true);
    let (houses, _stun) = ([1, 2, 3].map(|n| internet.house(n)), internet.coturn());
    let _relay = internet.nostr_relay(7002, "");
    let _slow = internet.slow_proxy(7001, 7002, Duration::from_millis(400));
    let room = "--machines 10 --seconds 5 --overtime 0";
    let line = format!("host --via ws://{HOST}:7001 --stun stun:{HOST} {room}");
    let mut players = vec![houses[0].inside.machine(&line)];
    let (join, started) = (
        format!("join {}", players[0].process.line()),
        Instant::now(),
    );
    players.extend((1..10).map(|n| houses[n % 3].inside.machine(&join)));
    players[0].reach(0);
    eprintln!("ten had kicked off after {:.1?}", started.elapsed());
    assert_eq!(
        assert_one_hash(players)[0]["confirmed_by"]
            .as_array()
            .unwrap()
            .len(),
        10
    );
}

#[test]
#[ignore = "tools/test-hosting"]
fn the_doctor_names_a_bad_relay_a_silent_stun_server_and_a_strict_router() {
    let internet = Internet::new(true);
    let (house, cloud, _stun) = (internet.house(1), internet.cloud(2), internet.coturn());
    let _relays = [(7001, ""), (7002, MEMBERS_ONLY)].map(|it| internet.nostr_relay(it.0, it.1));
    let mut second_stun = Running::start(
        cloud
            .inside
            .command(&internet.home, "serve --bind 0.0.0.0:3478"),
    );
    second_stun.line();
    let line = format!(
        "doctor --json --via ws://{HOST}:7001 --via ws://{HOST}:7002 \
         --stun stun:{HOST} --stun stun:{} --stun stun:{HOST}:9",
        cloud.addresses[0]
    );
    let examine = || {
        let finished = Running::start(house.inside.command(&internet.home, &line)).finish();
        let report: Value = finished.stdout.parse().unwrap();
        eprintln!("{report}");
        let passes = report["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["ok"] == true);
        (finished.status, Vec::from_iter(passes), finished.stdout)
    };
    let (status, passes, report) = examine();
    assert_eq!(
        (status, passes),
        (Some(0), vec![true, false, true, true, false, true, true])
    );
    assert!(report.contains("it refused") && report.contains("keeps one port"));

    house
        .router
        .shell("nft insert rule ip home nat oifname wan masquerade fully-random");
    let (status, _, report) = examine();
    assert!(status == Some(1) && report.contains("changes its port"));
}
