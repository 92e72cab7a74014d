//! Reloading, closing and duplicating a tab that is in a room.

use serde_json::{Value, json};

use super::browser::{assert_agree, web_flag};
use super::internet::{HOST, Internet};
use crate::page::Chromium;
use crate::support::{Home, wait_for};
use crate::window::Display;

/// A browser, with a count of the games that have started in it.
struct Tabs<'a>(Chromium<'a>, usize);

impl Tabs<'_> {
    /// Opens `url` in a new tab, and waits for `screen`. Returns the tab.
    fn open(&mut self, url: &str, screen: &str) -> Value {
        let tab = self.0.devtools.new_tab();
        self.load("Page.navigate", json!({ "url": url }), screen);
        tab
    }

    fn reload(&mut self, screen: &str) {
        self.load("Page.reload", json!({}), screen);
    }

    fn load(&mut self, method: &str, params: Value, screen: &str) {
        self.0.devtools.call(method, params);
        self.1 += 1;
        self.0.await_ready(self.1);
        self.0.reach(screen);
    }

    fn close(&mut self) {
        self.0.devtools.call("Page.close", json!({}));
    }

    fn address(&mut self) -> String {
        self.0
            .devtools
            .run("return location.href")
            .as_str()
            .unwrap()
            .into()
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_host_who_reloads_alone_keeps_the_room_and_their_team_and_a_closed_tab_keeps_its_seat() {
    for has_server in [true, false] {
        let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
        let (house, _stun, _relay) = (
            internet.house(1),
            internet.coturn(),
            internet.nostr_relay(7001, ""),
        );
        let (_server, url) = match has_server {
            true => internet.serve(&web_flag()),
            false => internet.static_page(),
        };
        let mut tabs = Tabs(
            Chromium::open(&display, &house.inside, &home, "about:blank"),
            0,
        );
        tabs.open(&url, "Dragback");
        let settings = format!(
            "match = {{ size = 1, seconds = 40, overtime = 0 }}
             internet = {{ relays = ['ws://{HOST}:7001'], stun = ['stun:{HOST}'] }}"
        );
        (tabs.0.devtools).run(&format!(
            "localStorage['dragback/settings.toml'] = {}",
            json!(settings)
        ));
        tabs.reload("Dragback");
        let keys = if has_server { "Down Return" } else { "Return" };
        tabs.0.press(&format!("Down Down Return {keys}"), "Lobby");

        // Copy the invite, which over plain http has no clipboard to go to, and choose Away.
        tabs.0.press("Down Return Down Down Left", "Lobby");
        tabs.0.xdotool("sleep 3");
        tabs.0.picture("hosting");
        let invite = tabs.address();
        tabs.0.devtools.run(
            "addEventListener('paste', (e) => (window.pasted = e.clipboardData.getData('text')));
                             document.body.appendChild(document.createElement('input')).focus()",
        );
        tabs.0.xdotool("key ctrl+v");
        assert_eq!(
            wait_for("the paste", || tabs
                .0
                .devtools
                .run("return window.pasted")
                .as_str()
                .map(String::from)),
            invite
        );

        tabs.reload("Lobby");
        let native = internet.house(2);
        let guest = native.inside.machine(&format!("join {invite}"));
        tabs.0.xdotool("sleep 5");
        tabs.0.picture("reloaded-lobby");
        tabs.0.press("Return", "Match");
        assert_eq!(guest.reach(60), json!([0]), "the host is still Away");

        tabs.close();
        tabs.open(&invite, "Match");
        assert_agree(&tabs.0, guest);
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_duplicated_tab_is_another_player_and_a_spectator_who_reloads_still_only_watches() {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let (house, (_server, url)) = (internet.house(1), internet.serve(&web_flag()));
    let room = "--public Open --size 2 --seconds 5 --overtime 0 --machines 4";
    let mut host = house.inside.machine(&format!("host --server {url} {room}"));
    let invite = host.process.line();
    let await_players = |count: u8| {
        let ask = format!("curl -s --noproxy '*' {url}/rooms");
        let players =
            || internet.core.shell(&ask).parse::<Value>().unwrap()["rooms"][0]["players"].take();
        wait_for("the count of players", || {
            (players() == count).then_some(())
        });
    };
    let mut tabs = Tabs(
        Chromium::open(&display, &house.inside, &home, "about:blank"),
        0,
    );
    tabs.open(&invite, "Lobby");
    tabs.0.devtools.call(
        "Runtime.evaluate",
        json!({"expression": "void open(location.href)", "userGesture": true}),
    );
    tabs.1 += 1;
    await_players(3);
    tabs.0.reach("Lobby");
    tabs.0.picture("duplicated");

    // The copy leaves, still has the invite, and comes back to watch.
    tabs.0.press("Up Return", "Dragback");
    await_players(2);
    tabs.0.press("Down Down Down Return Down Return", "Lobby");
    tabs.0.xdotool("key F5");
    tabs.0.await_ready(3);
    tabs.0.reach("Lobby");
    await_players(2);
    let guests = [(); 2].map(|()| house.inside.machine(&format!("join {invite}")));
    assert_eq!(host.finish()["confirmed_by"].as_array().unwrap().len(), 4);
    drop(guests);
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_reload_remembers_a_quick_match_and_queues_again_if_its_room_has_gone() {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let (house, (_server, url)) = (internet.house(1), internet.serve(&web_flag()));
    let await_metric = |line: &str| {
        let ask = format!("curl -s --noproxy '*' {url}/metrics");
        wait_for(line, || {
            internet.core.shell(&ask).contains(line).then_some(())
        });
    };
    let mut tabs = Tabs(
        Chromium::open(&display, &house.inside, &home, "about:blank"),
        0,
    );
    tabs.open(&url, "Dragback");
    tabs.0.press("Down Return Return", "Typing");
    tabs.0.press("Return", "Match");
    wait_for("the room", || {
        tabs.address().contains("/join/").then_some(())
    });
    // The server holds a new room for 15 s, even if it is empty.
    tabs.0.xdotool("sleep 16");
    tabs.reload("Match");
    await_metric("dragback_queued 1");
}
