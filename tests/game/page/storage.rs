//! What the page keeps, through a reload, a second tab and a full store.

use std::collections::BTreeMap;

use dragback::replay::Replay;
use dragback::sim::{Ticks, Trial};
use dragback::trial::{Ghost, RunResult};
use serde_json::json;

use super::visit::{SETTINGS, Visit};
use crate::support::Home;
use crate::window::Display;

/// Local storage, with a character for each byte, as the first release left it.
const RELEASED: &str = include_str!("../../released/ea5b089/local-storage.json");
const SHORT_MATCHES: &str = "[match]\nsize = 1\nseconds = 2\novertime = 0\n";

fn replays_in(files: &BTreeMap<String, Vec<u8>>, folder: &str) -> Vec<Replay> {
    let within = files.iter().filter(|(path, _)| path.contains(folder));
    let read = within.map(|(_, bytes)| Replay::from_bytes(bytes).unwrap());
    read.collect()
}

fn hashes(visit: &mut Visit) -> Vec<String> {
    let replays = replays_in(&visit.files(), "/replays/").into_iter();
    let hash = |replay: Replay| format!("{:016x}", replay.verify().unwrap().checksum());
    replays.map(hash).collect()
}

fn record_times(visit: &mut Visit) -> Vec<Option<Ticks>> {
    let records = replays_in(&visit.files(), "/records/");
    let results = records.iter().map(|run| RunResult::of(run).unwrap());
    let standard = results.filter(RunResult::is_standard);
    standard.map(|result| result.time()).collect()
}

/// From the title and back to it. Returns the hash of the match, which is the `number`th played.
fn play_match(visit: &Visit, number: usize) -> String {
    visit.press("Return", "Lobby");
    visit.press("Return", "Results");
    visit.press("Up Return", "Dragback");
    let summary = visit.browser.summaries(number).pop().unwrap();
    summary["hash"].as_str().unwrap().into()
}

/// From the title and back to it: types `letter` at the end of the name.
fn add_to_name(visit: &Visit, letter: char) {
    visit.press("Up Return", "Settings");
    visit.press("Return", "Typing");
    visit.press(&format!("{letter} Return"), "Settings");
    visit.press("Escape Down", "Dragback");
}

#[test]
#[ignore = "tools/test-page"]
fn what_the_first_release_stored_opens_whole_and_its_replays_leave_local_storage() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    visit.run(&format!("Object.assign(localStorage, {RELEASED})"));
    visit.load();
    visit.wait_until("Object.keys(localStorage).every((it) => !it.includes('/replays/'))");
    visit.load();

    let released: BTreeMap<String, String> = serde_json::from_str(RELEASED).unwrap();
    let (mut files, mut released) = (visit.files(), released);
    let settings: toml::Table = toml::from_str(&released.remove(SETTINGS).unwrap()).unwrap();
    assert_eq!(visit.settings(), settings);
    files.remove(SETTINGS);
    // It also holds the empty file that a match left once the storage was full.
    released.retain(|_, text| !text.is_empty());
    let as_text = |(path, bytes): (_, Vec<u8>)| (path, bytes.into_iter().map(char::from).collect());
    assert_eq!(
        BTreeMap::from_iter(files.into_iter().map(as_text)),
        released
    );
    assert_eq!(hashes(&mut visit), ["c023570f4f9269e1", "f3feb2de33049eca"]);
    assert_eq!(record_times(&mut visit), [Some(Ticks(288))]);

    visit.press("Up Up Up Return", "Replays");
    visit.browser.picture("replays");
    visit.press("Up Return", "SelectReplays");
    visit.press("Return Down Return", "SelectReplays");
    visit.browser.picture("select");
    let archive = std::fs::read(visit.downloaded(&["zip"])).unwrap();
    for replay in replays_in(&visit.files(), "/replays/") {
        let bytes = replay.to_bytes();
        assert!(archive.windows(bytes.len()).any(|it| it == bytes));
    }
}

#[test]
#[ignore = "tools/test-page"]
fn a_replay_a_record_and_a_setting_survive_a_second_tab_and_a_reload() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    visit.run(&format!("localStorage[{SETTINGS:?}] = {SHORT_MATCHES:?}"));
    visit.load();
    let second_tab = visit.browser.devtools.new_tab();
    visit.load();

    visit.browser.devtools.look_at(&visit.first_tab);
    add_to_name(&visit, '1');
    visit.finish_trial(Trial::Keeper);
    let run = hashes(&mut visit).remove(0);
    visit.browser.devtools.look_at(&second_tab);
    assert_eq!(hashes(&mut visit), [run.as_str()], "with no reload");
    visit.press("Up Return Down Down Left Escape Down", "Dragback");
    let played = play_match(&visit, 1);

    visit.load();
    let settings = visit.settings();
    assert_eq!(settings["name"].as_str(), Some("Player1"));
    assert_eq!(settings["volume"]["effects"].as_integer(), Some(7));
    assert_eq!(hashes(&mut visit), [run, played]);
    let author = Ghost::author(Trial::Keeper).unwrap();
    assert_eq!(record_times(&mut visit), [author.result().time()]);

    // Something else at this address fills local storage.
    visit.run(
        "localStorage.other = '';
         for (let size = 1 << 22; size > 0; ) {
             try { localStorage.other += 'x'.repeat(size); } catch { size >>= 1; }
         }",
    );
    add_to_name(&visit, '2');
    visit.wait_until(&format!("!localStorage[{SETTINGS:?}]"));
    visit.load();
    assert_eq!(visit.settings()["name"].as_str(), Some("Player12"));
}

#[test]
#[ignore = "tools/test-page"]
fn a_full_store_costs_no_record_or_setting_and_a_replay_waits_until_there_is_room() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    let quota = json!({"origin": visit.url, "quotaSize": 400_000});
    (visit.browser.devtools).call("Storage.overrideQuotaForOrigin", quota);
    visit.run(&format!("localStorage[{SETTINGS:?}] = {SHORT_MATCHES:?}"));
    visit.run(
        "const opening = indexedDB.open('dragback');
         opening.onupgradeneeded = () => opening.result.createObjectStore('files');
         await new Promise((done) => (opening.onsuccess = done));
         for (let size = 1 << 16, number = 0; size > 16; number++) {
             const change = opening.result.transaction('files', 'readwrite');
             const bytes = crypto.getRandomValues(new Uint8Array(size));
             change.objectStore('files').put(bytes, `dragback/replays/1-${number}.dragback`);
             const end = await new Promise((done) => (change.oncomplete = change.onabort = done));
             size >>= end.type === 'abort' ? 1 : 0;
         }",
    );
    visit.load();
    let played = play_match(&visit, 1);
    visit.wait_until("!unsaved.hidden && unsaved.textContent.includes('storage is full')");
    visit.run("document.getElementById('unsaved-download').click()");
    let downloaded = Replay::open(&visit.downloaded(&["dragback"])).unwrap();
    let end = downloaded.verify().unwrap();
    assert_eq!(format!("{:016x}", end.checksum()), played);

    add_to_name(&visit, '1');
    visit.finish_trial(Trial::Keeper);
    visit.wait_until("unsaved.textContent.includes('2 files')");
    let first_tab = visit.first_tab.clone();
    visit.browser.devtools.new_tab();
    visit.load();
    assert_eq!(visit.settings()["name"].as_str(), Some("Player1"));
    assert_eq!(record_times(&mut visit).len(), 1);

    // Select them all, let go of the two newest, and delete the rest.
    visit.browser.devtools.look_at(&first_tab);
    visit.press("Up Up Up Return", "Replays");
    visit.press("Up Return", "SelectReplays");
    visit.press(
        "Return Down Down Down Down Return Down Return",
        "SelectReplays",
    );
    visit.browser.picture("full");
    visit.press("Up Up Up Return", "Delete");
    visit.press("Down Return", "Replays");
    visit.wait_until("unsaved.hidden");
    visit.load();
    let kept = hashes(&mut visit);
    assert!(kept.len() == 2 && kept[0] == played, "{kept:?}");
}
