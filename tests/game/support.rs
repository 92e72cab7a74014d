//! Running `dragback` as a user would, in a folder of its own.

#![allow(dead_code, reason = "the core's tests use only some of this")]

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const DRAGBACK: &str = env!("CARGO_BIN_EXE_dragback");
/// Only so that a hang fails the test. Nothing here is meant to come near it.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// An empty folder to run in, with no display and the data folder inside it.
pub struct Home(tempfile::TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `dragback` with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        self.prepare(Command::new(DRAGBACK), line)
    }

    pub fn prepare(&self, mut command: Command, line: &str) -> Command {
        command
            .args(line.split_whitespace())
            .args(["--data-dir", "data"])
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("RUST_LOG");
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        Running::start(self.command(line)).finish()
    }

    /// The lines of a JSON Lines file that have been written whole.
    pub fn lines(&self, name: &str) -> Vec<Value> {
        let text = std::fs::read_to_string(self.path(name)).unwrap_or_default();
        text.lines()
            .map_while(|line| serde_json::from_str(line).ok())
            .collect()
    }

    pub fn files_in(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.0.path().join(folder))
            .into_iter()
            .flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }
}

/// A process that is killed if the test ends first.
pub struct Running {
    pub child: Child,
    stdout: Option<BufReader<ChildStdout>>,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.stdin(Stdio::null()).spawn().unwrap();
        let stdout = child.stdout.take().map(BufReader::new);
        Self { child, stdout }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The next line of its standard output.
    #[track_caller]
    pub fn line(&mut self) -> String {
        // A pipe has no timeout, so another thread reads it. Killing the process ends that thread.
        let mut stdout = self.stdout.take().unwrap();
        let reader = std::thread::spawn(move || {
            let mut line = String::new();
            stdout.read_line(&mut line).unwrap();
            (stdout, line)
        });
        wait_for("a line of output", || reader.is_finished().then_some(()));
        let (stdout, line) = reader.join().unwrap();
        self.stdout = Some(stdout);
        line.trim().into()
    }

    pub fn finish(mut self) -> Finished {
        fn drain(mut pipe: impl Read + Send + 'static) -> impl FnOnce() -> String {
            let reader = std::thread::spawn(move || std::io::read_to_string(&mut pipe).unwrap());
            || reader.join().unwrap()
        }
        let stdout = drain(self.stdout.take().unwrap());
        let stderr = drain(self.child.stderr.take().unwrap());
        let status = wait_for("the process to exit", || self.child.try_wait().unwrap());
        Finished {
            status: status.code(),
            stdout: stdout(),
            stderr: stderr(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// The summary of a command that succeeded.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, Some(0), "{self:?}");
        serde_json::from_str(self.stdout.lines().last().unwrap()).unwrap()
    }

    /// Checks for status 1, and one line that names the `cause`.
    #[track_caller]
    pub fn assert_fails_with(&self, cause: &str) {
        assert_eq!(
            (self.status, self.stderr.lines().count()),
            (Some(1), 1),
            "{self:?}"
        );
        assert!(self.stderr.contains(cause), "{self:?}");
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A network with only loopback, which nothing can leave. It lasts as long as the process that holds it.
pub struct Namespace(Running);

impl Namespace {
    pub fn new() -> Self {
        let mut unshare = Command::new("unshare");
        unshare.args(["-r", "-m"]);
        Self::hold(unshare)
    }

    /// Another network, which can be wired to this one.
    pub fn within(&self) -> Self {
        Self::hold(self.program("unshare"))
    }

    fn hold(mut unshare: Command) -> Self {
        let script = "ip link set lo up && echo up && exec sleep 900";
        unshare.args(["-n", "sh", "-c", script]);
        let mut holder = Running::start(unshare);
        assert_eq!(holder.line(), "up");
        Self(holder)
    }

    /// The process that `ip` and `nsenter` know it by.
    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// `program`, inside this network.
    pub fn program(&self, program: &str) -> Command {
        let mut enter = Command::new("nsenter");
        enter.args(["--target", &self.id().to_string()]);
        enter.args([
            "--user",
            "--net",
            "--mount",
            "--wd=.",
            "--preserve-credentials",
            program,
        ]);
        enter
    }

    /// Starts `command`, and waits until something in this network listens on `port`.
    pub fn listen(&self, command: Command, port: u16) -> Running {
        let (running, wanted) = (Running::start(command), format!(":{port} "));
        wait_for(&wanted, || {
            self.shell("ss -ltun").contains(&wanted).then_some(())
        });
        running
    }

    /// Runs a script that must succeed, and returns what it printed.
    pub fn shell(&self, script: &str) -> String {
        let mut shell = self.program("sh");
        shell.args(["-ec", script]);
        let finished = Running::start(shell).finish();
        assert_eq!(finished.status, Some(0), "{script}: {finished:?}");
        finished.stdout
    }

    /// As [`Home::command`], inside this network.
    pub fn command(&self, home: &Home, line: &str) -> Command {
        home.prepare(self.program(DRAGBACK), line)
    }
}
