//! One person at the page, on a server of their own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dragback::sim::{Button, Fx, Input, Trial};
use dragback::trial::Ghost;
use serde_json::{Value, json};

use super::Chromium;
use crate::support::{Home, Namespace, Running, wait_for};
use crate::window::Display;

pub const SETTINGS: &str = "dragback/settings.toml";

pub struct Visit<'a> {
    pub browser: Chromium<'a>,
    pub url: String,
    pub first_tab: Value,
    /// How often the game has started.
    starts: usize,
    server: Option<Running>,
    network: Namespace,
}

impl<'a> Visit<'a> {
    /// A tab on the server's origin in which the game has not started, so that its storage can be set.
    pub fn new(display: &'a Display, home: &'a Home) -> Self {
        let network = Namespace::new();
        let (server, url) = serve(&network, home, &super::folder());
        let mut browser = Chromium::open(display, &network, home, "about:blank");
        let first_tab = browser.devtools.new_tab();
        let health = json!({"url": format!("{url}/health")});
        browser.devtools.call("Page.navigate", health);
        Self {
            browser,
            url,
            first_tab,
            starts: 0,
            server: Some(server),
            network,
        }
    }

    /// Stops the server, and starts one for the page in `folder` if there is one.
    pub fn switch_server(&mut self, folder: Option<&Path>) {
        self.server = None;
        self.server = folder.map(|folder| serve(&self.network, self.browser.home, folder).0);
    }

    /// Leaves the server taking connections, and answering none.
    pub fn freeze_server(&self) {
        let server = self.server.as_ref().unwrap();
        self.network.shell(&format!("kill -STOP {}", server.id()));
    }

    /// Stores these settings, before the game has started.
    pub fn set_settings(&mut self, toml: &str) {
        self.wait_until("location.pathname === '/health'");
        self.run(&format!("localStorage['{SETTINGS}'] = {}", json!(toml)));
    }

    /// Waits for the game to start again by itself.
    pub fn await_restart(&mut self) {
        self.starts += 1;
        self.browser.await_ready(self.starts);
    }

    pub fn run(&mut self, script: &str) -> Value {
        self.browser.devtools.run(script)
    }

    pub fn wait_until(&mut self, condition: &str) {
        let script = format!("return Boolean({condition})");
        wait_for(condition, || (self.run(&script) == true).then_some(()));
    }

    /// Loads the page afresh, and waits for its title screen.
    pub fn load(&mut self) {
        let url = json!({"url": self.url});
        self.browser.devtools.call("Page.navigate", url);
        self.await_restart();
        self.browser.reach("Dragback");
    }

    pub fn press(&self, keys: &str, title: &str) {
        self.browser.press(keys, title);
    }

    /// The files as the game sees them. Just after a load, these are the ones that were stored.
    pub fn files(&mut self) -> BTreeMap<String, Vec<u8>> {
        let script = "const { paths, read } = await import('/store.js');
                      return Object.fromEntries(paths().map((it) => [it, [...read(it)]]));";
        serde_json::from_value(self.run(script)).unwrap()
    }

    pub fn settings(&mut self) -> toml::Table {
        toml::from_slice(&self.files()[SETTINGS]).unwrap()
    }

    /// From the title and back to it: finishes a trial as its author did, with a clock that moves
    /// one tick on each frame, however slow the frames are.
    pub fn finish_trial(&mut self, trial: Trial) {
        self.press("Down Down Down Down Return", "Trials");
        self.press(&("Down ".repeat(trial as usize) + "Return"), "Match");
        let author = Ghost::author(trial).unwrap();
        let rows = author.replay().rows().iter();
        let held = json!(Vec::from_iter(rows.map(|row| keys_for(row[Trial::RUNNER]))));
        self.run(&format!(
            "const real = performance.now.bind(performance);
             let [now, down] = [real(), []];
             performance.now = () => now;
             const send = (type, code) => document.getElementById('game')
                 .dispatchEvent(new KeyboardEvent(type, {{ code, key: 'x' }}));
             for (const held of [[], [], ...{held}, []]) {{
                 down.filter((code) => !held.includes(code)).forEach((code) => send('keyup', code));
                 held.filter((code) => !down.includes(code)).forEach((code) => send('keydown', code));
                 [now, down] = [now + 1000 / 60, held];
                 await new Promise(requestAnimationFrame);
             }}
             const offset = now - real();
             performance.now = () => real() + offset;"
        ));
        self.browser.reach("Finish");
        self.browser.picture("finish");
        self.press("Escape", "Trials");
        self.press("Escape Up Up Up Up", "Dragback");
    }

    /// Waits for a download with one of these extensions.
    pub fn downloaded(&self, extensions: &[&str]) -> PathBuf {
        wait_for("the download", || {
            // Chromium picks one or the other.
            let folders = ["Downloads", "."].into_iter();
            let mut files = folders.flat_map(|folder| self.browser.home.files_in(folder));
            files.find(|file| {
                file.extension()
                    .is_some_and(|it| extensions.iter().any(|&wanted| it == wanted))
            })
        })
    }
}

fn serve(network: &Namespace, home: &Home, folder: &Path) -> (Running, String) {
    let mut server =
        Running::start(network.command(home, &format!("serve --web {}", folder.display())));
    let url = server.line().trim_end_matches('/').to_owned();
    (server, url)
}

fn keys_for(input: Input) -> Vec<&'static str> {
    let (stick, zero) = (input.stick().unwrap_or_default(), Fx::default());
    let keys = [
        ("KeyD", stick.x > zero),
        ("KeyA", stick.x < zero),
        ("KeyW", stick.y > zero),
        ("KeyS", stick.y < zero),
        ("KeyF", input.holds(Button::Pass)),
        ("KeyG", input.holds(Button::Shoot)),
        ("KeyH", input.holds(Button::Skill)),
        ("ShiftLeft", input.holds(Button::Sprint)),
    ];
    let held = keys.into_iter().filter(|&(_, is_held)| is_held);
    held.map(|(key, _)| key).collect()
}
