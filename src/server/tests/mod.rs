//! The hub's decisions, with no sockets and a clock that jumps.

mod healing;

use std::net::IpAddr;
use std::time::Duration;

use serde_json::json;

use super::hub::queue::WAIT;
use super::hub::{Client, Hub};
use super::login::{LinkId, Login};
use super::{IceServers, Relay};
use crate::net::signalling::{
    Attempt, Found, Hello, Ice, Now, Occupancy, Refusal, Reply, Request, Signal, Want,
};
use crate::net::{MAX_ROOM_MACHINES, PeerId, QuickMatch, RoomCode, Shard};
use crate::sim::{Mode, Options};

const RELAY: &str = "192.0.2.9";
const SECOND: Duration = Duration::from_secs(1);

struct TestServer {
    hub: Hub,
    now: Duration,
    unix: Duration,
    version: &'static str,
}

impl TestServer {
    fn new(has_relay: bool) -> Self {
        let relay = has_relay.then(|| Relay {
            urls: vec!["turn:relay.test".parse().unwrap()],
            own_port: None,
            addresses: vec![RELAY.parse().unwrap()],
            secret: "north".into(),
            hides_strangers: true,
        });
        let stun = Vec::new();
        Self {
            hub: Hub::new(20, IceServers { stun, relay }),
            now: Duration::ZERO,
            unix: 1_800_000_000 * SECOND,
            version: "1",
        }
    }

    fn handle(&mut self, peer: u128, request: Request) -> Result<(), Refusal> {
        let client = Client {
            peer: PeerId(peer),
            origin: IpAddr::from([203, 0, 113, 1]).into(),
            shard: Shard::of(7),
        };
        let (steady, unix) = (self.now, self.unix);
        self.hub.handle(client, request, Now { steady, unix })
    }

    fn hello(&mut self, peer: u128, players: u8, want: Want) -> Result<(), Refusal> {
        let version = self.version.into();
        let hello = Hello {
            version,
            ..Hello::new(players.into(), want)
        };
        self.handle(peer, Request::Hello(hello))
    }

    fn open(&mut self, peer: u128, title: Option<&str>) -> Result<RoomCode, Refusal> {
        let (room, title) = (RoomCode::random(), title.map(|text| text.parse().unwrap()));
        let code = room.clone();
        self.hello(peer, 1, Want::Open { room, title })?;
        Ok(code)
    }

    fn join(&mut self, peer: u128, room: &RoomCode) -> Result<(), Refusal> {
        self.hello(peer, 1, Want::Join(room.clone()))
    }

    fn queue(&mut self, peer: u128, players: u8, options: Options) {
        let seed = None;
        let request = QuickMatch { options, seed }.request(None);
        self.hello(peer, players, Want::Quick(request)).unwrap();
    }

    fn leave(&mut self, peer: u128) {
        self.hub.leave(PeerId(peer), self.now);
    }

    /// Lets `time` pass, and returns who has been sent to a room since the last call.
    fn found_after(&mut self, time: Duration) -> Vec<(u128, Found)> {
        self.now += time;
        self.hub.tick(self.now);
        let found = self.hub.outbox.drain(..).filter_map(|outbox| match outbox {
            (peer, Reply::Found(found)) => Some((peer.0, found)),
            _ => None,
        });
        found.collect()
    }

    /// What the last machine to be introduced was told to use.
    fn last_ice(&self) -> Ice {
        let Some((_, Reply::Meet(meeting))) = self.hub.outbox.last() else {
            panic!("nobody met");
        };
        meeting.ice.clone()
    }

    fn passes(&mut self, from: u128, to: u128, kind: &str, host: &str) -> bool {
        let signal =
            json!({"candidate": {"kind": kind, "host": host, "port": 50000, "priority": 1}});
        let signal: Signal = serde_json::from_value(signal).unwrap();
        self.hub.outbox.clear();
        self.handle(
            from,
            Request::Signal {
                to: PeerId(to),
                attempt: Attempt::default(),
                signal,
            },
        )
        .unwrap();
        !self.hub.outbox.is_empty()
    }
}

fn sized(size: u8) -> Options {
    Options {
        size,
        ..Options::default()
    }
}

#[test]
fn a_room_admits_its_own_version_until_it_is_full_and_closes_when_empty() {
    let mut server = TestServer::new(false);
    assert_eq!(
        server.join(0, &RoomCode::random()),
        Err(Refusal::NoSuchRoom)
    );
    let room = server.open(0, None).unwrap();
    let again = Want::Open {
        room: room.clone(),
        title: None,
    };
    assert_eq!(server.hello(1, 1, again), Err(Refusal::CodeInUse));
    server.version = "2";
    assert_eq!(server.join(1, &room), Err(Refusal::OtherVersion));
    server.version = "1";

    let full = MAX_ROOM_MACHINES as u128;
    (1..full).for_each(|peer| server.join(peer, &room).unwrap());
    assert_eq!(server.join(full, &room), Err(Refusal::RoomFull));
    server.leave(0);
    assert_eq!(
        server.join(full, &room),
        Ok(()),
        "the room outlives its creator"
    );
    (1..=full).for_each(|peer| server.leave(peer));
    assert_eq!(server.join(0, &room), Err(Refusal::NoSuchRoom));
}

#[test]
fn a_connection_says_hello_first_and_once() {
    let mut server = TestServer::new(false);
    assert_eq!(server.handle(0, Request::Alive), Err(Refusal::Malformed));
    server.open(1, None).unwrap();
    assert_eq!(server.open(1, None), Err(Refusal::Malformed));
}

#[test]
fn a_signal_stays_in_its_room() {
    let mut server = TestServer::new(false);
    let room = server.open(0, None).unwrap();
    server.join(1, &room).unwrap();
    server.open(2, None).unwrap();
    assert!(server.passes(1, 0, "own", "10.0.0.2"));
    assert!(!server.passes(2, 0, "own", "10.0.0.2"));
}

#[test]
fn only_public_rooms_are_listed_and_one_address_cannot_fill_the_list_or_the_server() {
    let mut server = TestServer::new(false);
    server.open(0, None).unwrap();
    server.open(1, Some("Quiet")).unwrap();
    let busy = server.open(2, Some("Busy")).unwrap();
    server.hello(3, 2, Want::Join(busy)).unwrap();
    let list = server.hub.list(Some("1")).rooms;
    let list = Vec::from_iter(list.iter().map(|l| (l.title.to_string(), l.players)));
    assert_eq!(list, [("Busy".into(), 3), ("Quiet".into(), 1)]);
    assert_eq!(server.hub.list(Some("2")).rooms, []);

    let refused = |server: &mut TestServer, first: u128, title| {
        (first..).find_map(|peer| Some((peer - first, server.open(peer, title).err()?)))
    };
    assert_eq!(
        refused(&mut server, 100, Some("Spam")),
        Some((6, Refusal::TooMany))
    );
    assert_eq!(
        refused(&mut server, 200, None),
        Some((11, Refusal::ServerFull))
    );
}

#[test]
fn friends_may_connect_directly_and_strangers_only_at_the_relay() {
    for (title, is_relayed) in [(None, false), (Some("Open"), true)] {
        let mut server = TestServer::new(true);
        let room = server.open(0, title).unwrap();
        server.join(1, &room).unwrap();
        let ice = server.last_ice();
        assert_eq!(
            (ice.relayed, ice.urls.len()),
            (is_relayed, 2 - usize::from(is_relayed))
        );

        assert!(server.passes(0, 1, "relay", RELAY));
        for (kind, host) in [
            ("own", "10.0.0.2"),
            ("own", "a1b2.local"),
            ("public", "203.0.113.1"),
            ("own", RELAY),
            ("relay", "203.0.113.66"),
        ] {
            assert_eq!(
                server.passes(0, 1, kind, host),
                !is_relayed,
                "{kind} {host}"
            );
        }
    }
}

#[test]
fn rooms_are_shared_among_relays_and_each_keeps_to_one() {
    let urls = ["turn:a.test", "turns:a.test", "turn:b.test", "turns:b.test"];
    let relay = Some(Relay {
        urls: urls.map(|url| url.parse().unwrap()).into(),
        own_port: None,
        addresses: Vec::new(),
        secret: "north".into(),
        hides_strangers: true,
    });
    let ice_servers = IceServers {
        stun: Vec::new(),
        relay,
    };
    let on_first = (0..100).filter(|number| {
        let room = format!("{number:010}").parse().unwrap();
        let login = |peer| Login::new(PeerId(peer), LinkId(1), SECOND);
        let [one, other] = [1, 2].map(|peer| ice_servers.ice(&room, login(peer), true).urls);
        assert!(one == other && one.len() == 2 && one[0].host() == one[1].host());
        one[0].host().to_string() == "a.test"
    });
    assert!((30..70).contains(&on_first.count()));
}

#[test]
fn a_login_is_what_coturn_expects_and_lasts_ten_minutes() {
    let login = Login::new(PeerId(0xab), LinkId(0xc), 1_800_000_000 * SECOND);
    // printf 1800000600:ab:c | openssl dgst -sha1 -hmac north -binary | base64
    assert_eq!(
        [login.to_string(), login.password("north")],
        ["1800000600:ab:c", "SigL6mO0rOd6d8eIuUt2UaUaNaI="]
    );
}

#[test]
fn a_login_is_dated_by_the_systems_clock_even_after_a_suspend() {
    let mut server = TestServer::new(true);
    let room = server.open(0, None).unwrap();
    server.unix += 86_400 * SECOND;
    server.join(1, &room).unwrap();
    let (name, _) = server.last_ice().login.unwrap();
    assert!(name.starts_with("1800087000:"), "{name}");
}

#[test]
fn a_room_is_listed_as_full_when_most_of_its_players_say_so_and_goes_last() {
    let mut server = TestServer::new(false);
    server.open(0, Some("Quiet")).unwrap();
    let busy = server.open(1, Some("Busy")).unwrap();
    server.join(2, &busy).unwrap();
    let mut say_full = |peer| {
        let (players, is_full) = (1, true);
        let request = Request::Occupancy(Occupancy { players, is_full });
        server.handle(peer, request).unwrap();
        Vec::from_iter(
            server
                .hub
                .list(None)
                .rooms
                .iter()
                .map(|it| (it.players, it.full)),
        )
    };
    assert_eq!(say_full(1), [(2, false), (1, false)]);
    assert_eq!(say_full(2), [(1, false), (2, true)]);
}

#[test]
fn a_listed_room_cannot_be_swapped_for_a_direct_one_with_its_code() {
    let mut server = TestServer::new(true);
    let room = server.open(0, None).unwrap();
    let hello = Hello {
        version: "1".into(),
        among_strangers: true,
        ..Hello::new(1, Want::Join(room))
    };
    server.handle(1, Request::Hello(hello)).unwrap();
    assert!(server.last_ice().relayed);
    assert!(!server.passes(0, 1, "relay", "203.0.113.66"));
}

#[test]
fn a_full_group_starts_at_once_and_others_wait_their_ten_seconds_apart() {
    let mut server = TestServer::new(true);
    server.queue(0, 1, sized(2));
    server.queue(1, 1, sized(3));
    server.queue(
        2,
        1,
        Options {
            mode: Mode::Classic,
            ..sized(2)
        },
    );
    server.version = "2";
    server.queue(3, 1, sized(2));
    server.version = "1";
    assert_eq!(server.found_after(SECOND), []);

    server.queue(4, 2, sized(2));
    // Too many for the seat that is left.
    server.queue(5, 2, sized(2));
    server.queue(6, 1, sized(2));
    let found = server.found_after(Duration::ZERO);
    assert_eq!(Vec::from_iter(found.iter().map(|f| f.0)), [0, 4, 6]);
    let Found { room, start } = found[0].1.clone();
    assert!(found.iter().all(|other| other.1 == found[0].1));
    assert_eq!((room.shard(), start.unwrap().machines), (Shard::of(7), 3));
    server.join(10, &room).unwrap();
    server.join(11, &room).unwrap();
    assert!(server.last_ice().relayed);

    assert_eq!(server.found_after(WAIT - 2 * SECOND), []);
    let alone = server.found_after(SECOND);
    assert!(alone.len() == 3 && alone.iter().all(|f| f.1.start.unwrap().machines == 1));
}

#[test]
fn latecomers_take_the_bots_seats_for_two_thirds_of_the_match() {
    let mut server = TestServer::new(false);
    server.queue(0, 1, sized(2));
    let room = server.found_after(WAIT).remove(0).1.room;
    server.join(1, &room).unwrap();

    server.found_after(119 * SECOND);
    server.queue(2, 1, sized(2));
    let late = Found {
        room: room.clone(),
        start: None,
    };
    assert_eq!(server.found_after(Duration::ZERO), [(2, late)]);
    server.queue(3, 3, sized(2));
    let wanted = QuickMatch {
        options: sized(2),
        seed: None,
    };
    server
        .hello(4, 1, Want::Quick(wanted.request(Some(room.clone()))))
        .unwrap();
    let found = server.found_after(SECOND);
    assert!(found.len() == 2 && found.iter().all(|f| f.1.room != room));

    server.queue(5, 1, sized(2));
    assert_eq!(server.found_after(SECOND), []);
}

#[test]
fn whoever_leaves_the_queue_or_never_comes_to_their_room_leaves_nothing_behind() {
    let mut server = TestServer::new(false);
    (0..3).for_each(|peer| server.queue(peer, 1, sized(2)));
    server.leave(0);
    assert_eq!(server.found_after(WAIT)[0].1.start.unwrap().machines, 2);
    (1..3).for_each(|peer| server.leave(peer));
    assert!(server.hub.report(0).contains("\ndragback_rooms 1\n"));
    server.found_after(20 * SECOND);
    let report = server.hub.report(0);
    assert!(report.contains("\ndragback_rooms 0\n") && report.contains("\ndragback_queued 0\n"));
}
