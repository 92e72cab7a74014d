//! The page in Chromium, with its usual autoplay policy. `tools/test-page` builds it and runs these.

mod chromium;
mod devtools;
mod storage;
mod visit;

use std::path::PathBuf;

use serde_json::json;

pub use chromium::Chromium;

use crate::support::Home;
use crate::window::Display;
use visit::Visit;

/// The folder that `tools/web` made.
pub fn folder() -> PathBuf {
    let folder = std::env::var_os("DRAGBACK_PAGE");
    folder.expect("the script names the page's folder").into()
}

/// Notes the page's audio context, and the loudest sample that it plays while it is running.
const LISTENER: &str = "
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
    assert_eq!(*kept, std::fs::read(file).unwrap());
}

#[test]
#[ignore = "tools/test-page"]
fn a_reloaded_tab_keeps_the_keys_to_its_seats_and_a_duplicated_one_does_not() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    visit.run("sessionStorage['dragback/keys/ROOM'] = 'secret'");
    visit.load();
    visit.load();
    let copy = visit.run("return { ...sessionStorage }");
    assert_eq!(copy["dragback/keys/ROOM"], "secret");

    let devtools = &mut visit.browser.devtools;
    devtools.new_tab();
    let health = json!({"url": format!("{}/health", visit.url)});
    devtools.call("Page.navigate", health);
    devtools.run(&format!("Object.assign(sessionStorage, {copy})"));
    visit.load();
    visit.wait_until("!sessionStorage['dragback/keys/ROOM']");
    visit.browser.devtools.look_at(&visit.first_tab);
    assert_eq!(visit.run("return { ...sessionStorage }"), copy);
}
