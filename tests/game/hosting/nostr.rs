//! Real Nostr relays on the public host, and ways to slow one or listen to it.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use super::internet::{HOST, Internet};
use crate::support::{Running, wait_for};

/// The Python relay's setting for taking events from nobody.
pub const MEMBERS_ONLY: &str = ", nostr_relay.validators.is_author_whitelisted";

impl Internet {
    /// PyPI's `nostr-relay`, with its usual checks and any `more`.
    pub fn nostr_relay(&self, port: u16, more: &str) -> Running {
        let checks = ["is_not_too_large", "is_signed", "is_recent"];
        let checks = checks
            .map(|it| format!("nostr_relay.validators.{it}"))
            .join(", ");
        let config = format!(
            "storage: {{sqlalchemy.url: 'sqlite+aiosqlite:///{port}.db', validators: [{checks}{more}]}}\n\
             gunicorn: {{host: {HOST}, port: {port}}}\n\
             pubkey_whitelist: []\n"
        );
        let file = format!("{port}.yaml");
        fs::write(self.home.path(&file), config).unwrap();
        let mut command = self.core.program("sh");
        let script = format!("exec nostr-relay -c {file} serve --use-uvicorn >{port}.log 2>&1");
        command
            .args(["-c", &script])
            .current_dir(self.home.path(""));
        self.core.listen(command, port)
    }

    /// The crate `nostr-rs-relay`, with the limits that it recommends.
    pub fn rust_nostr_relay(&self, port: u16) -> Running {
        let config = format!(
            "network = {{ address = '{HOST}', port = {port} }}
             options = {{ reject_future_seconds = 1800 }}
             limits = {{ messages_per_sec = 5, subscriptions_per_min = 10 }}"
        );
        fs::write(self.home.path("config.toml"), config).unwrap();
        let mut command = self.core.program("nostr-rs-relay");
        command.current_dir(self.home.path(""));
        self.core.listen(command, port)
    }

    /// Lets this process, which is outside the network, reach `port` by a file.
    fn bridge(&self, port: u16) -> (Running, std::path::PathBuf) {
        let (file, mut socat) = (
            self.home.path(&format!("to-{port}")),
            self.core.program("socat"),
        );
        socat.arg(format!("UNIX-LISTEN:{},fork", file.display()));
        socat.arg(format!("TCP:{HOST}:{port}"));
        let socat = Running::start(socat);
        wait_for("the bridge", || file.exists().then_some(()));
        (socat, file)
    }

    /// Listens on `port`, and passes everything to and from `target` after `delay`.
    pub fn slow_proxy(&self, port: u16, target: u16, delay: Duration) -> [Running; 2] {
        let ((inner, to_target), file) = (self.bridge(target), self.home.path("slow"));
        let listener = UnixListener::bind(&file).unwrap();
        std::thread::spawn(move || {
            for client in listener.incoming().map_while(Result::ok) {
                let ends = [client, UnixStream::connect(&to_target).unwrap()];
                for pair in [[0, 1], [1, 0]] {
                    let [mut from, mut to] = pair.map(|end| ends[end].try_clone().unwrap());
                    std::thread::spawn(move || {
                        let mut bytes = [0; 1 << 16];
                        while let Ok(length @ 1..) = from.read(&mut bytes) {
                            std::thread::sleep(delay);
                            _ = to.write_all(&bytes[..length]);
                        }
                        _ = to.shutdown(std::net::Shutdown::Both);
                    });
                }
            }
        });
        let mut socat = self.core.program("socat");
        socat.arg(format!("TCP-LISTEN:{port},fork"));
        socat.arg(format!("UNIX-CONNECT:{}", file.display()));
        [inner, self.core.listen(socat, port)]
    }

    /// Every event that the relay on `port` passes on.
    pub fn eavesdrop(&self, port: u16) -> (Running, Receiver<Value>) {
        let ((bridge, file), (sender, events)) = (self.bridge(port), mpsc::channel());
        let stream = UnixStream::connect(file).unwrap();
        let (mut socket, _) = tungstenite::client("ws://relay/", stream).unwrap();
        socket.send(r#"["REQ","all",{"since":1}]"#.into()).unwrap();
        std::thread::spawn(move || {
            while let Ok(message) = socket.read() {
                let mut words: Value =
                    serde_json::from_slice(&message.into_data()).unwrap_or_default();
                if words[0] == "EVENT" {
                    _ = sender.send(words[2].take());
                }
            }
        });
        (bridge, events)
    }
}
