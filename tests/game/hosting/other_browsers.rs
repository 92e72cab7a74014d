//! The page in Firefox, and in WebKit, which is Safari's engine. Each is watched through its console.

use std::fs::{self, File};
use std::process::{Child, Command};

use serde_json::Value;

use super::browser::serve_page_with;
use super::internet::Internet;
use crate::page::LISTENER;
use crate::support::{Home, wait_for};
use crate::window::Display;

/// Says which screen is up, and whether anything has been heard.
const REPORTER: &str =
    "setInterval(() => console.log(`${document.title}, loud: ${loudest > 0.01}`), 300);";
const FIREFOX_PREFERENCES: &str = r#"
    user_pref("devtools.console.stdout.content", true);
    user_pref("webgl.force-enabled", true);
    user_pref("browser.aboutwelcome.enabled", false);
    user_pref("browser.shell.checkDefaultBrowser", false);
    user_pref("termsofuse.bypassNotification", true);
    user_pref("datareporting.policy.dataSubmissionEnabled", false);"#;

struct Browser<'a> {
    display: &'a Display,
    home: &'a Home,
    process: Child,
}

impl<'a> Browser<'a> {
    fn open(display: &'a Display, home: &'a Home, mut command: Command) -> Self {
        let log = File::create(home.path("console")).unwrap();
        command
            .env("DISPLAY", &display.name)
            .env("HOME", home.path(""));
        let process = command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self {
            display,
            home,
            process,
        }
    }

    /// Waits for a line that has `words`, and returns it.
    fn await_line(&self, words: &str) -> String {
        wait_for(words, || {
            let log = fs::read_to_string(self.home.path("console")).unwrap();
            assert!(!log.contains("panicked"), "{log}");
            log.lines()
                .find(|line| line.contains(words))
                .map(Into::into)
        })
    }

    fn press(&self, keys: &str, screen: &str) {
        self.display.run(&format!("xdotool {keys}")).unwrap();
        self.await_line(&format!("Dragback: {screen}"));
    }

    /// Gives the page the keyboard, by a click on nothing.
    fn focus(&self) {
        let click = "xdotool search --onlyvisible --name Dragback windowsize 720 500 windowfocus --sync mousemove --window %1 690 470 click 1 sleep 1";
        wait_for("the window", || self.display.run(click));
    }

    fn summary(&self) -> Value {
        let line = self.await_line("complete").replace('\\', "");
        serde_json::from_str(&line[line.find('{').unwrap()..=line.rfind('}').unwrap()]).unwrap()
    }

    fn picture(&self, name: &str) {
        if let Ok(folder) = std::env::var("DRAGBACK_PICTURES") {
            self.display
                .run(&format!("import -window root {folder}/{name}.png"))
                .unwrap();
        }
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.picture("failure");
            eprintln!("{}", fs::read_to_string(self.home.path("console")).unwrap());
        }
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn firefox_plays_a_native_machine_with_sound() {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let (house, (_server, url)) = (
        internet.house(1),
        serve_page_with(&internet, &[LISTENER, REPORTER].concat()),
    );
    let mut native = house.inside.machine(&format!(
        "host --server {url} --size 2 --seconds 20 --overtime 0"
    ));
    fs::create_dir(home.path("profile")).unwrap();
    fs::write(home.path("profile/user.js"), FIREFOX_PREFERENCES).unwrap();
    // Firefox starts its audio only if there is a sound server.
    let socket = home.path("pulse").display().to_string();
    let mut pulse = house.inside.program("pulseaudio");
    pulse.args(["-n", "--exit-idle-time=-1", "-L", "module-null-sink", "-L"]);
    pulse
        .arg(format!(
            "module-native-protocol-unix auth-anonymous=1 socket={socket}"
        ))
        .env("HOME", home.path(""));
    let _pulse = crate::support::Running::start(pulse);
    let mut firefox = house.inside.program("firefox-esr");
    firefox
        .arg("--profile")
        .arg(home.path("profile"))
        .arg(native.process.line())
        .env("PULSE_SERVER", socket);

    let browser = Browser::open(&display, &home, firefox);
    browser.await_line("Dragback: Lobby, loud: false");
    browser.focus();
    browser.press("key Return keydown a", "Match, loud: true");
    native.reach(300);
    browser.picture("firefox");
    let (ours, theirs) = (browser.summary(), native.finish());
    assert_eq!(ours["hash"], theirs["hash"]);
    assert_eq!(theirs["confirmed_by"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "tools/test-hosting"]
fn webkit_plays_the_bots() {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let shorten = "if (!localStorage['dragback/settings.toml']?.includes('seconds = 10')) {
                       localStorage['dragback/settings.toml'] = '[match]\\nseconds = 10\\novertime = 0';
                       location.reload();
                   } else console.log('shortened');";
    let (_server, url) = serve_page_with(&internet, &[LISTENER, REPORTER, shorten].concat());
    let mut webkit = internet.core.program("sh");
    let start = "exec /usr/lib/*/webkit2gtk-4.?/MiniBrowser --enable-write-console-messages-to-stdout=true $0";
    webkit.args(["-c", start, &url]);

    let browser = Browser::open(&display, &home, webkit);
    browser.await_line("shortened");
    browser.focus();
    browser.press("key Return", "Lobby");
    browser.press("key Return keydown d sleep 4", "Match");
    browser.picture("webkit");
    assert_eq!(browser.summary()["complete"], true);
}
