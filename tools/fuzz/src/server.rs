//! What machines and a server say to each other, and the addresses that people paste.
//!
//! Each line of an input is a digit, which picks a connection, and then a message. The message is
//! parsed as a request, a reply and each kind of address. A request goes to a real hub, and each
//! reply is read as a machine would read it.

use std::fmt::{Debug, Display};
use std::hint::black_box;
use std::net::IpAddr;
use std::str::FromStr;
use std::time::Duration;

use dragback::net::signalling::{
    Attempt, Candidate, Description, Hello, IceUrl, MeetingPlace, Now, Occupancy, Reply, Request,
    ServerClient, Signal, SocketEvent, SocketId, Want,
};
use dragback::net::{
    Invite, Node, NostrUrl, PageUrl, PeerId, QuickMatch, RoomCode, ServerUrl, Shard,
};
use dragback::server::hub::{Client, Hub};
use dragback::server::{IceServers, Relay};
use dragback::sim::Options;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

/// A placeholder for the code of the last room that the queue found, because that is random.
const FOUND: &str = "F0VND00000";
const MAX_ROOMS: u32 = 4;
const CANDIDATES: [&str; 3] = [
    "a=candidate:1 1 udp 41885439 192.0.2.9 50123 typ relay raddr 203.0.113.7 rport 61000",
    "candidate:2 1 UDP 2122260223 0b6e-4f1c.local 9 typ host",
    "candidate:3 1 udp 1686052607 2001:db8::1 61000 typ srflx",
];

pub fn run(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let mut test_server = TestServer::new(input.len().is_multiple_of(2));
    for line in text.split('\n') {
        let mut chars = line.chars();
        let peer = PeerId(chars.next().map_or(0, |digit| u128::from(digit) % 16));
        let message = chars.as_str().replace(FOUND, &test_server.found);
        read_address(&message);
        if let Ok(reply) = serde_json::from_str(&message) {
            read_reply(&reply);
        }
        test_server.handle(peer, &message);
    }
    test_server.close();
}

struct TestServer {
    hub: Hub,
    now: Duration,
    found: String,
}

impl TestServer {
    fn new(has_relay: bool) -> Self {
        let relay = has_relay.then(|| Relay {
            urls: vec!["turn:relay.test".parse().unwrap()],
            own_port: None,
            addresses: vec![[192, 0, 2, 9].into()],
            secret: "north".into(),
            hides_strangers: true,
        });
        let stun = vec!["stun:stun.test".parse().unwrap()];
        Self {
            hub: Hub::new(MAX_ROOMS, IceServers { stun, relay }),
            now: Duration::from_secs(1_800_000_000),
            found: FOUND.into(),
        }
    }

    /// A number lets that many seconds pass. Anything else that is not a request ends the
    /// connection.
    fn handle(&mut self, peer: PeerId, message: &str) {
        if let Ok(seconds) = message.parse::<u8>() {
            self.now += Duration::from_secs(seconds.into());
            self.hub.tick(self.now);
        } else {
            let request = serde_json::from_str::<Request>(message).ok();
            request.iter().for_each(assert_survives_json);
            let handled = request.map(|it| self.hub.handle(client(peer), it, at(self.now)));
            if handled != Some(Ok(())) {
                self.hub.leave(peer, self.now);
            }
        }
        for (_, reply) in self.hub.outbox.drain(..) {
            read_reply(&reply);
            if let Reply::Found(found) = reply {
                self.found = found.room.to_string();
            }
        }
    }

    /// Checks that nothing outlives its connections.
    fn close(mut self) {
        (0..16).for_each(|peer| self.hub.leave(PeerId(peer), self.now));
        self.hub.tick(self.now + Duration::from_secs(60));
        let report = self.hub.report(0);
        for gauge in ["rooms", "queued"] {
            let is_zero = |line: &str| line.ends_with(&format!("_{gauge} 0"));
            assert!(report.lines().any(is_zero), "{report}");
        }
    }
}

fn at(time: Duration) -> Now {
    Now {
        steady: time,
        unix: time,
    }
}

fn client(peer: PeerId) -> Client {
    Client {
        peer,
        origin: IpAddr::from([203, 0, 113, 1]).into(),
        shard: Shard::PUBLIC,
    }
}

/// Does with a reply what a machine would.
fn read_reply(reply: &Reply) {
    assert_survives_json(reply);
    let (server, hello) = ("[::1]:80".parse().unwrap(), Hello::new(1, Want::List));
    let mut machine = ServerClient::new(server, Shard::PUBLIC, hello);
    let text = SocketEvent::Text(json!(reply).to_string());
    for events in [Vec::new(), vec![(SocketId(0), text)]] {
        machine.update(events, Now::default());
    }
    match reply {
        Reply::Meet(meeting) => meeting.ice.usable_urls().for_each(assert_survives_text),
        Reply::Signal { signal, .. } => read_signal(signal),
        Reply::Found(found) => {
            let wanted = QuickMatch {
                options: Options::default(),
                seed: None,
            };
            let settings = found.start.map(|start| wanted.settings(start));
            if let Some(settings) = settings {
                Node::local(vec![Default::default()], settings).receive([], Duration::ZERO);
            }
            assert_survives_text(&found.room.shard());
        }
        _ => {}
    }
}

/// Checks that the SDP written for WebRTC has the signal's values, and no line added by its sender.
pub fn read_signal(signal: &Signal) {
    match signal {
        Signal::Description(description) => {
            let sdp = description.to_sdp(false);
            assert_eq!(sdp.lines().count(), 15);
            assert_eq!(Description::from_sdp(&sdp).as_ref(), Some(description));
        }
        Signal::Candidate(candidate) => {
            let read = Candidate::from_sdp(&candidate.to_string()).unwrap();
            assert_eq!((&read.host, read.port), (&candidate.host, candidate.port));
        }
    }
}

fn read_address(text: &str) {
    if let Ok(server) = text.parse::<ServerUrl>() {
        black_box(server.socket(Shard::PUBLIC));
        assert_survives_text(&server);
    }
    _ = text.parse::<Invite>().inspect(assert_survives_text);
    _ = Invite::read(text, None).inspect(assert_survives_text);
    _ = text.parse::<NostrUrl>().inspect(assert_survives_text);
    _ = text.parse::<PageUrl>().inspect(assert_survives_text);
    _ = text.parse::<RoomCode>().inspect(assert_survives_text);
    _ = text.parse::<Shard>().inspect(assert_survives_text);
    _ = text.parse::<IceUrl>().inspect(assert_survives_text);
    let description = Description::from_sdp(&text.replace('\r', "\n")).map(Signal::Description);
    let signals = [
        description,
        Candidate::from_sdp(text).map(Signal::Candidate),
    ];
    signals.iter().flatten().for_each(read_signal);
}

#[track_caller]
fn assert_survives_text<T: FromStr + Display + PartialEq + Debug>(value: &T) {
    assert_eq!(value.to_string().parse().ok().as_ref(), Some(value));
}

#[track_caller]
fn assert_survives_json<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let text = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), value);
}

/// Conversations with a hub, each reply that it gives in them, and addresses.
pub fn seeds() -> Vec<Vec<u8>> {
    let sdp = format!(
        "a=ice-ufrag:k+3Z\na=ice-pwd:0123456789abcdefghij/KLM\na=setup:passive\n\
         a=fingerprint:sha-256 {}",
        ["A7"; 32].join(":")
    );
    let mut seeds = Vec::from(CANDIDATES.map(|line| format!("0{line}")));
    seeds.extend([
        format!("0{}", sdp.replace('\n', "\r")),
        "0 HTTPS://me@Example.org:8443/a b/JOIN/abcd-2345-ef.?x#y\n0ws://[::1]:80/\n0P0".into(),
        "0turn://[2001:db8::1]:80?transport=tcp\n0turns:a.test\n0abcd 2345 ef".into(),
        "0See https://a.test/b/#via=c.test/d+ws://[::1]:80&stun=e.test:9&room=0123456789ABCDEFGHJKMNPQRS."
            .into(),
    ]);
    for conversation in conversations(&sdp) {
        let mut test_server = TestServer::new(true);
        for (peer, message) in &conversation {
            _ = serde_json::from_str(message).map(|it| {
                test_server
                    .hub
                    .handle(client(PeerId(*peer)), it, at(test_server.now))
            });
            test_server.hub.tick(test_server.now);
        }
        let replies = test_server.hub.outbox.iter().map(|(_, reply)| reply);
        seeds.extend(replies.map(|reply| format!("0{}", serde_json::to_string(reply).unwrap())));
        let lines = conversation
            .iter()
            .map(|(peer, it)| format!("{peer}{it}\n"));
        let text: String = lines.collect();
        // Its length decides whether there is a relay.
        seeds.extend([text.clone() + "\n", text]);
    }
    seeds.into_iter().map(String::into_bytes).collect()
}

fn conversations(sdp: &str) -> [Vec<(u128, String)>; 3] {
    let hello = |players, want| {
        let version = "1".into();
        json!(Request::Hello(Hello {
            version,
            ..Hello::new(players, want)
        }))
        .to_string()
    };
    let signal = |signal| {
        json!(Request::Signal {
            to: PeerId(1),
            attempt: Attempt(1),
            signal
        })
        .to_string()
    };
    let room: RoomCode = "P0CD2345EF".parse().unwrap();
    let join = hello(1, Want::Join(room.clone()));
    let (title, players, is_full) = ("Ours".parse().ok(), 1, true);
    let back = hello(
        1,
        Want::Return {
            room: room.clone(),
            title: None,
        },
    );
    let mut public = vec![
        (1, hello(1, Want::Open { room, title })),
        (2, join),
        (
            2,
            signal(Signal::Description(Description::from_sdp(sdp).unwrap())),
        ),
        (2, json!(Request::Meet(PeerId(1))).to_string()),
        (
            2,
            json!(Request::Occupancy(Occupancy { players, is_full })).to_string(),
        ),
        (4, back),
        (3, hello(0, Want::List)),
        (3, json!(Request::Alive).to_string()),
    ];
    let candidates = CANDIDATES.map(|line| Candidate::from_sdp(line).unwrap());
    public.extend(candidates.map(|it| (2, signal(Signal::Candidate(it)))));

    let (options, seed) = (Options::default(), None);
    let quick = |players| {
        hello(
            players,
            Want::Quick(QuickMatch { options, seed }.request(None)),
        )
    };
    let queue = vec![
        (1, quick(1)),
        (2, quick(2)),
        (0, "11".into()),
        (4, hello(1, Want::Join(FOUND.parse().unwrap()))),
        (5, quick(1)),
        (6, quick(10)),
        (0, "20".into()),
    ];
    // More rooms than the hub has space for, and one of them twice.
    let open = |peer: u128| {
        let (room, title) = (format!("ABCD2345E{}", peer.max(2)).parse().unwrap(), None);
        (peer, hello(1, Want::Open { room, title }))
    };
    [public, queue, (1..=6).map(open).collect()]
}
