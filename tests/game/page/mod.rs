//! The page in Chromium, with its usual autoplay policy. `tools/test-page` builds it and runs these.

mod chromium;
mod devtools;
mod installed;
mod phone;
mod sharing;
mod storage;
mod touch;
mod visit;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

pub use chromium::Chromium;
pub use phone::{BACK, LANDSCAPE, PORTRAIT, Phone};

use crate::support::Home;
use crate::window::Display;
use visit::Visit;

/// The folder that `tools/web` made.
pub fn folder() -> PathBuf {
    let folder = std::env::var_os("DRAGBACK_PAGE");
    folder.expect("the script names the page's folder").into()
}

/// Copies the page into `to`, with `script` run once the game has started.
pub fn copy_with(to: &Path, script: &str) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(folder()).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
    let main = fs::read_to_string(to.join("main.js")).unwrap();
    fs::write(
        to.join("main.js"),
        format!("{main}\nawait started;\n{{ {script} }}"),
    )
    .unwrap();
}

/// Notes the page's audio context, and the loudest sample that it plays while it is running.
pub const LISTENER: &str = "
    window.loudest = 0;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...when) {
        window.audio = this.context;
        if (audio.state === 'running') loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
        return start.apply(this, when);
    };";

#[test]
#[ignore = "tools/test-page"]
fn sound_starts_with_the_first_key_and_a_picked_file_can_be_watched_and_kept() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    let devtools = &mut visit.browser.devtools;
    let listener = json!({"source": LISTENER});
    devtools.call("Page.addScriptToEvaluateOnNewDocument", listener);
    visit.load();
    visit.wait_until("window.audio");
    assert_eq!(visit.run("return audio.state"), "suspended");
    visit.press("Up Up Up Return", "Replays");
    visit.wait_until("audio.state === 'running' && audio.currentTime > 1 && loudest > 0.01");

    // The dialog itself is held back, and answered from here.
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/brawl.dragback");
    let devtools = &mut visit.browser.devtools;
    let hold_back = json!({"enabled": true});
    devtools.call("Page.setInterceptFileChooserDialog", hold_back);
    devtools.run("picker.onclick = () => (window.wasOpened = navigator.userActivation.isActive)");
    visit.press("Return", "Replays");
    visit.wait_until("window.wasOpened");
    let devtools = &mut visit.browser.devtools;
    let picker = devtools.call("Runtime.evaluate", json!({"expression": "picker"}));
    let chosen = json!({"objectId": picker["result"]["objectId"], "files": [file]});
    devtools.call("DOM.setFileInputFiles", chosen);
    visit.browser.reach("Viewer");
    visit.press("Escape", "ViewerMenu");
    visit.browser.picture("viewer-menu");
    visit.press("Down Return", "Viewer");
    visit.load();
    let kept = &visit.files()["dragback/replays/brawl.dragback"];
    assert_eq!(*kept, fs::read(file).unwrap());
}

#[test]
#[ignore = "tools/test-page"]
fn a_seats_key_outlasts_its_tab_and_is_never_in_two_tabs_at_once() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    // Each import with another query is a tab of its own, with a copy of the session's storage.
    let seen = visit.run(
        "const tabs = await Promise.all([1, 2, 3, 4].map((n) => import(`/seats.js?${n}`)));
         const take = (tab) => tabs[tab].takeSeat('ROOM', new Uint8Array(32).fill(tab));
         const [first, duplicate] = [take(0), take(1)];
         tabs[0].renewSeat(first, new Uint8Array([42]));
         const seen = [tabs[1].secretOf(duplicate)[0]];
         tabs[0].releaseSeats();
         seen.push(tabs[2].lastNote('ROOM')[0], tabs[2].secretOf(take(2))[0]);
         // The second tab crashes, and the third goes on.
         const now = Date.now();
         Date.now = () => now + 5000;
         tabs[2].renewSeat(first, new Uint8Array());
         return [...seen, tabs[3].secretOf(take(3))[0]];",
    );
    assert_eq!(seen, json!([1, 42, 0, 1]));
}

#[test]
#[ignore = "tools/test-page"]
fn an_address_that_is_found_before_matchbox_listens_still_reaches_it() {
    let (display, home) = (Display::new(), Home::new());
    let heard = Visit::new(&display, &home).run(
        "(await import('/connections.js')).tendConnections();
         const connection = new RTCPeerConnection();
         const text = 'candidate:1 1 udp 1 192.0.2.1 5000 typ srflx raddr 0.0.0.0 rport 9';
         const candidate = new RTCIceCandidate({ candidate: text, sdpMid: '0' });
         connection.dispatchEvent(new RTCPeerConnectionIceEvent('icecandidate', { candidate }));
         return await new Promise((hear) => {
             connection.onicecandidate = (event) => hear(event.candidate.address);
             setTimeout(hear, 5000);
         });",
    );
    assert_eq!(heard, "192.0.2.1");
}
