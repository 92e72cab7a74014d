//! The real Chromium on a virtual display, worked by real keys.

use std::fs::{self, File};
use std::process::{Child, Stdio};

use serde_json::Value;

use super::devtools::DevTools;
use crate::support::{Home, Namespace, wait_for};
use crate::window::Display;

pub struct Chromium<'a> {
    display: &'a Display,
    pub home: &'a Home,
    pub devtools: DevTools,
    process: Child,
    window: String,
}

impl<'a> Chromium<'a> {
    /// Opens `url` from inside `network`, with its profile and downloads in `home`. Flags may come
    /// before it.
    pub fn open(display: &'a Display, network: &Namespace, home: &'a Home, url: &str) -> Self {
        let mut command = network.program("sh");
        command.args([
            // It takes DevTools requests on descriptor 3, and answers on 4.
            "-c",
            r#"exec chromium --remote-debugging-pipe "$@" 3<&0 4>&1 >&2"#,
            "sh",
            // Inside the namespace we are root, as whom Chromium has no sandbox.
            "--no-sandbox",
            "--test-type",
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--no-first-run",
            "--no-proxy-server",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--password-store=basic",
            "--enable-logging=stderr",
            "--window-position=0,0",
            "--window-size=720,500",
            &format!("--user-data-dir={}", home.path("profile").display()),
        ]);
        command.args(url.split(' '));
        command
            .env("DISPLAY", &display.name)
            .env("HOME", home.path(""));
        let log = File::create(home.path("console")).unwrap();
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = piped.stderr(log).spawn().unwrap();
        let devtools = DevTools::new(
            process.stdin.take().unwrap(),
            process.stdout.take().unwrap(),
        );
        let search = || display.run("xdotool search --onlyvisible --name Chromium$");
        let window = wait_for("Chromium's window", search);
        Self {
            display,
            home,
            devtools,
            process,
            window,
        }
    }

    pub fn xdotool(&self, line: &str) {
        let line = format!("xdotool windowfocus --sync {} {line}", self.window);
        self.display.run(&line).expect(&line);
    }

    /// Waits for the tab whose title is `title`.
    pub fn reach(&self, title: &str) {
        let ask = format!("xdotool getwindowname {}", self.window);
        let wanted = format!("{title} - Chromium");
        wait_for(title, || {
            self.assert_no_error();
            self.display
                .run(&ask)
                .filter(|name| name.ends_with(&wanted))
        });
    }

    /// Waits until the game has started this many `times`, which the page's title does not show.
    pub fn await_ready(&self, times: usize) {
        wait_for("the game", || {
            let starts = self
                .console()
                .into_iter()
                .filter(|line| line.ends_with("is ready"));
            (starts.count() >= times).then_some(())
        });
    }

    /// Presses `keys`, which should lead to `title`.
    pub fn press(&self, keys: &str, title: &str) {
        self.xdotool(&format!("key --delay 200 {keys}"));
        self.reach(title);
    }

    /// What pages have written to the console.
    pub fn console(&self) -> Vec<String> {
        let log = fs::read(self.home.path("console")).unwrap();
        let log = String::from_utf8_lossy(&log);
        let lines = log.lines().filter(|line| line.contains(":CONSOLE"));
        let said = lines.filter_map(|line| line.split_once("] \"").map(|(_, said)| said));
        said.map(|said| said.split("\", source:").next().unwrap().into())
            .collect()
    }

    pub fn assert_no_error(&self) {
        let is_error = |line: &String| {
            // Throwing is how a service worker gives up, as it must when the storage is full.
            let is_expected = line.contains("no copy of this version was kept");
            line.contains("panicked") || line.starts_with("Uncaught") && !is_expected
        };
        assert!(
            !self.console().iter().any(is_error),
            "{:#?}",
            self.console()
        );
    }

    /// Waits for `count` summaries of complete matches on the console.
    pub fn summaries(&self, count: usize) -> Vec<Value> {
        wait_for("a summary on the console", || {
            self.assert_no_error();
            let lines = self.console().into_iter();
            let summaries = lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
            let found = Vec::from_iter(summaries.filter(|summary| summary["complete"] == true));
            (found.len() >= count).then_some(found)
        })
    }

    /// Closes the window as a person would, which saves the pages' storage.
    pub fn close(mut self) {
        let keys = format!(
            "xdotool windowfocus --sync {} key ctrl+shift+w",
            self.window
        );
        self.display.run(&keys);
        wait_for("Chromium to end", || self.process.try_wait().unwrap());
    }

    /// Saves the screen in `DRAGBACK_PICTURES`, if that names a folder.
    pub fn picture(&self, name: &str) {
        if let Ok(folder) = std::env::var("DRAGBACK_PICTURES") {
            let line = format!("import -window root -crop 720x500+0+0 {folder}/{name}.png");
            self.display.run(&line).expect(&line);
        }
    }
}

impl Drop for Chromium<'_> {
    /// Asks it to end, so that it takes its other processes with it.
    fn drop(&mut self) {
        if self.process.try_wait().unwrap().is_some() {
            return;
        }
        let kill = format!("kill {}", self.process.id());
        _ = std::process::Command::new("sh")
            .args(["-c", &kill])
            .status();
        _ = self.process.wait();
    }
}
