//! Headless machines in network namespaces.

use std::process::Command;

use serde_json::Value;

use crate::support::{Home, Namespace, Running, wait_for};

/// A machine with a folder of its own, which records and traces.
pub struct Player {
    pub process: Running,
    pub home: Home,
}

impl Namespace {
    pub fn machine(&self, line: &str) -> Player {
        self.restart(Home::new(), line)
    }

    pub fn restart(&self, home: Home, line: &str) -> Player {
        self.machine_with(home, line, |_| {})
    }

    /// As [`Self::restart`], with a command that `adjust` has changed.
    pub fn machine_with(&self, home: Home, line: &str, adjust: impl Fn(&mut Command)) -> Player {
        let line = format!("{line} --headless --json --record match --trace trace");
        let mut command = self.command(&home, &line);
        adjust(&mut command);
        let process = Running::start(command);
        Player { process, home }
    }
}

impl Player {
    /// Waits until its screen has shown `tick`, and returns its seats then.
    pub fn reach(&self, tick: u64) -> Value {
        let reached = |frame: &Value| frame["tick"].as_u64() >= Some(tick);
        let frame = wait_for("a tick", || {
            std::thread::sleep(std::time::Duration::from_millis(50));
            self.home.lines("trace").pop().filter(reached)
        });
        frame["local"].clone()
    }

    pub fn kill(self) -> Home {
        self.home
    }

    /// Its summary, once its own replay has been checked against it.
    pub fn finish(self) -> Value {
        let summary = self.process.finish().json();
        assert_eq!(summary["complete"], true);
        assert_eq!(
            self.home.run("replay verify match --json").json()["hash"],
            summary["hash"]
        );
        summary
    }
}

pub fn assert_one_hash(players: impl IntoIterator<Item = Player>) -> Vec<Value> {
    let summaries: Vec<_> = players.into_iter().map(Player::finish).collect();
    assert!(
        summaries.iter().all(|s| s["hash"] == summaries[0]["hash"]),
        "{summaries:#?}"
    );
    summaries
}
