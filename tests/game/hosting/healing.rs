//! Players who lose their connection in mid-match, and press nothing.

use std::time::{Duration, Instant};

use dragback::net::RoomCode;
use dragback::net::signalling::{Reply, SILENCE};
use dragback::replay::Replay;

use super::internet::{HOST, House, Internet};
use crate::client::Server;
use crate::player::{Player, assert_one_hash};
use crate::support::{Home, Running, wait_for};

/// A match of three, each in their own house.
struct Room {
    players: Vec<Player>,
    invite: String,
    houses: [House; 3],
    _place: Vec<Running>,
    internet: Internet,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Server,
    RelayingServer,
    Nostr,
}

impl Room {
    fn new(place: Place, seconds: u32) -> Self {
        let internet = Internet::new(true);
        let houses = [1, 2, 3].map(|n| internet.house(n));
        let (processes, flags) = match (place, internet.serve("")) {
            (Place::Server, (server, url)) => (vec![server], format!("--server {url}")),
            (Place::RelayingServer, (server, url)) => {
                (vec![server], format!("--server {url} --public Open"))
            }
            (Place::Nostr, _) => (
                vec![internet.coturn(), internet.nostr_relay(7001, "")],
                format!("--via ws://{HOST}:7001 --stun stun:{HOST}"),
            ),
        };
        let line = format!("host {flags} --machines 3 --size 2 --seconds {seconds} --overtime 0");
        let mut players = vec![houses[0].inside.machine(&line)];
        let invite = players[0].process.line();
        players.extend(
            houses[1..]
                .iter()
                .map(|it| it.inside.machine(&format!("join {invite}"))),
        );
        players[2].reach(120);
        Self {
            players,
            invite,
            houses,
            _place: processes,
            internet,
        }
    }

    /// Waits until the room's log has had the third player's bot, and then their own inputs again.
    fn await_return(&self, what: &str) {
        let (since, seat) = (
            Instant::now(),
            self.players[2].reach(1)[0].as_u64().unwrap() as usize,
        );
        wait_for(what, || {
            std::thread::sleep(Duration::from_millis(100));
            let replay = Replay::open(&self.players[0].home.path("match")).ok()?;
            let mut rows = replay.rows().iter().map(|row| row.0[seat].is_bot());
            (!rows.next_back()? && rows.any(|is_bot| is_bot)).then_some(())
        });
        eprintln!("{what}: back after {:.1?}", since.elapsed());
    }

    fn finish(self) {
        for summary in assert_one_hash(self.players) {
            assert_eq!(summary["room_result"], true);
            assert_eq!(summary["confirmed_by"].as_array().unwrap().len(), 3);
        }
    }
}

const PLACES: [Place; 3] = [Place::Server, Place::RelayingServer, Place::Nostr];

#[test]
#[ignore = "tools/test-hosting"]
fn a_player_whose_address_changes_is_back() {
    for place in PLACES {
        let room = Room::new(place, 30);
        room.internet
            .core
            .shell("ip address add 203.0.113.201/30 dev street3");
        room.houses[2].router.shell(
            "ip address flush dev wan && ip address add 203.0.113.202/30 dev wan
             ip route add default via 203.0.113.201
             ip address add 192.168.77.1/24 dev lan",
        );
        room.houses[2].inside.shell(
            "ip address flush dev eth && ip address add 192.168.77.2/24 dev eth
             ip route add default via 192.168.77.1",
        );
        room.await_return(&format!("a new address, on {place:?}"));
        room.finish();
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_player_who_is_cut_off_for_a_minute_is_back() {
    let rooms = PLACES.map(|place| Room::new(place, 90));
    let cut = "nft 'add table ip out; add chain ip out wall { type filter hook forward priority 0; policy drop; }'";
    rooms
        .iter()
        .for_each(|room| _ = room.houses[2].router.shell(cut));
    std::thread::sleep(Duration::from_secs(60));
    std::thread::scope(|scope| {
        for (room, place) in rooms.iter().zip(PLACES) {
            room.houses[2].router.shell("nft delete table ip out");
            scope.spawn(move || room.await_return(&format!("a minute's outage, on {place:?}")));
        }
    });
    rooms.into_iter().for_each(Room::finish);
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_crashed_player_returns_though_everyones_websocket_has_been_reset() {
    for place in [Place::Server, Place::Nostr] {
        let mut room = Room::new(place, 30);
        let core = &room.internet.core;
        // Each machine's next request, to meet the one that crashed, is answered with a reset.
        core.shell(
            "nft 'add table ip reset_all
                  add chain ip reset_all in { type filter hook input priority 0; }
                  add rule ip reset_all in ip protocol tcp reject with tcp reset'",
        );
        let folder = room.players.remove(2).kill();
        room.players[0].reach(480);
        core.shell("nft delete table ip reset_all");
        room.players.push(
            room.houses[2]
                .inside
                .restart(folder, &format!("join {}", room.invite)),
        );
        room.await_return(&format!("a crash, on {place:?}"));
        room.finish();
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_host_that_runs_no_frames_keeps_its_room_for_as_long_as_its_websocket_answers() {
    let (server, room) = (Server::start(&Home::new(), ""), RoomCode::random());
    let (mut asleep, mut dead) = (server.connect(""), server.connect(""));
    asleep
        .open(&room)
        .and(dead.open(&RoomCode::random()))
        .unwrap();
    // Reading answers pings, as a browser does for a frozen tab, and sends no heartbeat.
    let reader = std::thread::spawn(move || asleep.reply());
    std::thread::sleep(SILENCE + Duration::from_secs(5));
    assert_eq!(server.metric("rooms"), 1);
    server.connect("").join(&room).unwrap();
    assert!(matches!(reader.join().unwrap(), Some(Reply::Meet(_))));
}

#[test]
#[ignore = "tools/test-hosting"]
fn behind_nats_a_room_outlives_its_server_in_the_lobby_and_in_mid_match() {
    let internet = Internet::new(true);
    let (houses, url) = (
        [1, 2, 3].map(|n| internet.house(n)),
        format!("http://{HOST}:3536"),
    );
    let serve = || {
        let line = format!("serve --bind {HOST}:3536");
        let mut server = Running::start(internet.core.command(&internet.home, &line));
        server.line();
        server
    };
    let await_two = || {
        let ask = format!("curl -s --noproxy '*' {url}/rooms");
        wait_for("the room", || {
            internet
                .core
                .shell(&ask)
                .contains("\"players\":2")
                .then_some(())
        });
    };
    let (server, room) = (
        serve(),
        "--public Ours --machines 3 --seconds 20 --overtime 0",
    );
    let mut players = vec![
        houses[0]
            .inside
            .machine(&format!("host --server {url} {room}")),
    ];
    let join = format!("join {}", players[0].process.line());
    players.push(houses[1].inside.machine(&join));
    await_two();
    drop(server);
    let server = serve();
    await_two();

    let third = houses[2].inside.machine(&join);
    let (seats, folder) = (third.reach(180), third.kill());
    drop(server);
    let (_server, since) = (serve(), Instant::now());
    await_two();
    players.push(houses[2].inside.restart(folder, &join));
    players[0].reach(360);
    eprintln!(
        "the match had gone on 3 s by {:.1?} after the restart",
        since.elapsed()
    );
    assert_eq!(assert_one_hash(players)[2]["seats"], seats);
}
