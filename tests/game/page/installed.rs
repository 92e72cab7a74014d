//! The copy that the browser keeps, and coming back from an interruption.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::phone::{LANDSCAPE, Phone};
use super::visit::Visit;
use crate::support::{Home, wait_for};
use crate::window::Display;

const HAS_COPY: &str =
    "(await navigator.serviceWorker.getRegistration())?.active?.state === 'activated'";

fn list_files(page: &Path) {
    let tool = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/list-page-files");
    assert!(Command::new(tool).arg(page).status().unwrap().success());
}

#[test]
#[ignore = "tools/test-page"]
fn a_second_visit_downloads_nothing_and_an_update_comes_whole_or_not_at_all() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    visit.load();
    visit.wait_until(HAS_COPY);
    let faults = visit
        .browser
        .devtools
        .call("Page.getInstallabilityErrors", json!({}));
    assert_eq!(faults["installabilityErrors"], json!([]));

    visit.load();
    let downloaded = "const entries = ['navigation', 'resource'].flatMap((it) => performance.getEntriesByType(it));
                      return [entries.length > 10, entries.filter((it) => it.transferSize).map((it) => it.name)];";
    assert_eq!(visit.run(downloaded), json!([true, []]));
    visit.switch_server(None);
    visit.load();
    visit.press("Return", "Lobby");
    visit.press("Return", "Match");

    // A host in mid-update: the list is of version 2, and the script of version 3.
    let newer = home.path("newer");
    super::copy_with(&newer, "window.version = 2;");
    list_files(&newer);
    let list = std::fs::read(newer.join("worker.js")).unwrap();
    super::copy_with(&newer, "window.version = 3;");
    std::fs::write(newer.join("worker.js"), list).unwrap();
    visit.switch_server(Some(&newer));
    let update = "const registration = await (await navigator.serviceWorker.ready).update();
                  const worker = registration.installing;
                  while (!['activated', 'redundant'].includes(worker.state)) await new Promise(requestAnimationFrame);
                  return worker.state;";
    assert_eq!(visit.run(update), "redundant");

    list_files(&newer);
    visit.switch_server(Some(&newer));
    assert_eq!(visit.run(update), "activated");
    // The match goes on undisturbed, and the new version starts at the title.
    visit.browser.xdotool("key Escape");
    visit.wait_until("document.title.endsWith('Pause')");
    assert_eq!(visit.run("return window.version ?? 1"), 1);
    visit.browser.xdotool("key Up Return");
    visit.await_restart();
    visit.wait_until("window.version === 3");
    assert_eq!(visit.run("return (await caches.keys()).length"), 1);
}

#[test]
#[ignore = "tools/test-page"]
fn a_match_keeps_the_screen_awake_pauses_for_another_app_and_outlasts_its_graphics() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    let spy = "const request = navigator.wakeLock.request.bind(navigator.wakeLock);
               navigator.wakeLock.request = async (kind) => (window.lock = await request(kind));";
    (visit.browser.devtools).call(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({"source": spy}),
    );
    Phone::new(&mut visit.browser, LANDSCAPE);
    visit.load();
    visit.press("Return", "Lobby");
    visit.press("Return", "Match");
    visit.wait_until("window.lock?.released === false");
    // Software rendering is always late.
    visit.wait_until("game.width < innerWidth");

    visit.browser.devtools.new_tab();
    let first_tab = visit.first_tab.clone();
    visit.browser.devtools.look_at(&first_tab);
    visit.browser.reach("Pause");
    visit.wait_until("!lock.released");
    visit.press("Return", "Match");
    let mut phone = Phone::new(&mut visit.browser, LANDSCAPE);
    let before = wait_for("the clock", || {
        seconds_left(&mut phone).filter(|&it| it < 177)
    });

    visit.run("game.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
    visit.await_restart();
    visit.browser.reach("Match");
    let mut phone = Phone::new(&mut visit.browser, LANDSCAPE);
    phone.check("resumed");
    let after = wait_for("the clock", || seconds_left(&mut phone));
    assert!(after.abs_diff(before) <= 5, "from {before} s to {after} s");
}

/// What the scoreboard says, unless a menu still covers it.
fn seconds_left(phone: &mut Phone) -> Option<u32> {
    let read = |label: &str| {
        let (minutes, seconds) = label.split_once(':')?;
        Some(60 * minutes.parse::<u32>().ok()? + seconds.parse::<u32>().ok()?)
    };
    phone.survey().iter().find_map(|it| read(&it.label))
}
