//! Talking to a real `serve` on loopback, as a game would and as one should not.

#![allow(dead_code, reason = "builds with fewer features use only some of this")]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use dragback::net::signalling::{Hello, Refusal, Reply, Request, Want};
use dragback::net::{PeerId, RoomCode, version};
use tungstenite::client::{IntoClientRequest, client_with_config};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use crate::support::{Home, Running};

/// A `serve` process.
pub struct Server {
    pub process: Running,
    /// Its host and port.
    pub address: String,
}

impl Server {
    pub fn start(home: &Home, flags: &str) -> Self {
        let command = home.command(&format!("serve --bind 127.0.0.1:0 {flags}"));
        let mut process = Running::start(command);
        let address = process.line().replace("http://", "");
        Self { process, address }
    }

    pub fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(120)))
            .unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// The whole answer to a GET of `path`, which is sent just as it is written.
    pub fn get(&self, path: &str, headers: &str) -> String {
        let (mut stream, mut answer) = (self.stream(), Vec::new());
        let request =
            format!("GET {path} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n{headers}\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        _ = stream.read_to_end(&mut answer);
        String::from_utf8_lossy(&answer).into()
    }

    /// The value of one of its metrics.
    pub fn metric(&self, name: &str) -> u64 {
        let (page, prefix) = (self.get("/metrics", ""), format!("dragback_{name} "));
        assert!(page.starts_with("HTTP/1.1 200"), "{page}");
        let value = page.lines().find_map(|line| line.strip_prefix(&prefix));
        value.map_or(0, |value| value.parse().unwrap())
    }

    /// A websocket that has said nothing, with this `X-Forwarded-For` unless it is empty.
    pub fn connect(&self, forwarded_for: &str) -> Client {
        let url = format!("ws://{}/socket/AB", self.address);
        let mut request = url.into_client_request().unwrap();
        if !forwarded_for.is_empty() {
            (request.headers_mut()).insert("x-forwarded-for", forwarded_for.parse().unwrap());
        }
        let config = WebSocketConfig::default().read_buffer_size(1024);
        Client(
            client_with_config(request, self.stream(), Some(config))
                .unwrap()
                .0,
        )
    }
}

pub struct Client(pub WebSocket<TcpStream>);

impl Client {
    /// Sends `request`, unless the server has hung up.
    pub fn send(&mut self, request: &Request) {
        _ = self
            .0
            .send(Message::text(serde_json::to_string(request).unwrap()));
    }

    pub fn hello(&mut self, version: &str, want: Want) {
        self.send(&Request::Hello(Hello {
            version: version.into(),
            ..Hello::new(1, want)
        }));
    }

    /// The next reply, or `None` once the server has hung up.
    pub fn reply(&mut self) -> Option<Reply> {
        match self.0.read().ok()? {
            Message::Text(text) => Some(serde_json::from_str(&text).unwrap()),
            Message::Ping(_) => self.reply(),
            _ => None,
        }
    }

    /// Reads until the server hangs up, and returns the reason that it gave.
    pub fn refusal(&mut self) -> Option<Refusal> {
        match std::iter::from_fn(|| self.reply()).last() {
            Some(Reply::Refused(refusal)) => Some(refusal),
            _ => None,
        }
    }

    /// Opens `room`, and returns the id that it has there.
    pub fn open(&mut self, room: &RoomCode) -> Result<PeerId, Refusal> {
        let (room, title) = (room.clone(), None);
        self.enter(Want::Open { room, title })
    }

    pub fn join(&mut self, room: &RoomCode) -> Result<PeerId, Refusal> {
        self.enter(Want::Join(room.clone()))
    }

    pub fn enter(&mut self, want: Want) -> Result<PeerId, Refusal> {
        self.hello(version(), want);
        match self.reply() {
            Some(Reply::Entered(admission)) => Ok(admission.peer),
            Some(Reply::Refused(refusal)) => Err(refusal),
            other => panic!("{other:?}"),
        }
    }
}
