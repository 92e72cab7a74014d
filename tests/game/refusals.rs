//! Failing to get into a room. These get no further than a server on loopback.

use std::net::TcpListener;

use dragback::net::signalling::{Found, Refusal, Reply, Request, Want};
use dragback::net::{MAX_ROOM_MACHINES, RoomCode};

use crate::client::Server;
use crate::support::{Home, Running};

const CODE: &str = "ABCD2345EF";

fn room() -> RoomCode {
    CODE.parse().unwrap()
}

fn join(home: &Home, address: &str) -> crate::support::Finished {
    home.run(&format!("join --headless http://{address}/join/{CODE}"))
}

#[test]
fn a_wrong_invite() {
    let home = Home::new();
    home.run("join --headless nonsense")
        .assert_fails_with("wrong invite");
    home.run(&format!("join --headless {CODE}"))
        .assert_fails_with("needs --server");
    let server = Server::start(&home, "");
    let address = &server.address;
    join(&home, address).assert_fails_with("no such room");
    let by_code = format!("join --headless {CODE} --server ws://{address}");
    home.run(&by_code).assert_fails_with("no such room");
    for pasted in [
        format!("[here]({address}/join/{CODE}),"),
        format!("'{CODE}' --server {address}"),
    ] {
        home.run(&format!("join --headless {pasted}"))
            .assert_fails_with("no such room");
    }
    home.run(&format!("join --headless {address}/join/ABC"))
        .assert_fails_with("cut off");
}

#[test]
fn a_server_that_is_not_there_or_never_answers() {
    let (home, mute) = (Home::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = mute.local_addr().unwrap().to_string();
    join(&home, &address).assert_fails_with("it does not answer");
    drop(mute);
    join(&home, &address).assert_fails_with("cannot reach a Dragback server");
    let host = home.run(&format!("host --headless --server http://{address}"));
    host.assert_fails_with("cannot reach a Dragback server");
    assert_eq!(host.stdout, "", "no invite to a room that was never opened");
}

#[test]
fn another_version() {
    let home = Home::new();
    let server = Server::start(&home, "");
    let (mut creator, room, title) = (server.connect(""), room(), None);
    creator.hello("0.0.1-00000000", Want::Open { room, title });
    creator.reply();
    join(&home, &server.address).assert_fails_with("another version");
}

#[test]
fn a_room_with_no_place_even_to_watch() {
    let home = Home::new();
    let server = Server::start(&home, "");
    let mut crowd = [(); MAX_ROOM_MACHINES].map(|()| server.connect(""));
    crowd[0].open(&room()).unwrap();
    for client in &mut crowd[1..] {
        client.join(&room()).unwrap();
    }
    join(&home, &server.address).assert_fails_with("the room is full");
}

#[test]
fn a_quick_match_needs_a_server_and_takes_the_one_in_the_settings() {
    let home = Home::new();
    home.run("quick --headless")
        .assert_fails_with("no public server");
    let gone = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    std::fs::create_dir_all(home.path("data")).unwrap();
    std::fs::write(
        home.path("data/settings.toml"),
        format!("server = 'ws://{gone}'"),
    )
    .unwrap();
    let quick = home.run("quick --headless --json --record match");
    quick.assert_fails_with(&format!("cannot reach a Dragback server at http://{gone}"));
    assert!(
        quick.stdout.is_empty() && !home.path("match").exists(),
        "a warm-up is no match"
    );
    for (typo, cause) in [("sever = 'ws://a'", "sever"), ("server = ws://a", "line 1")] {
        std::fs::write(home.path("data/settings.toml"), typo).unwrap();
        home.run("quick --headless").assert_fails_with(cause);
    }
}

#[test]
fn sent_to_a_room_that_has_gone_a_player_queues_again() {
    let (home, server) = (Home::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let line = format!(
        "quick --headless --server ws://{}",
        server.local_addr().unwrap()
    );
    let player = Running::start(home.command(&line));
    let answer = |reply: Reply| {
        let mut socket = tungstenite::accept(server.accept().unwrap().0).unwrap();
        let hello = serde_json::from_slice(&socket.read().unwrap().into_data());
        socket
            .send(serde_json::to_string(&reply).unwrap().into())
            .unwrap();
        match hello.unwrap() {
            Request::Hello(hello) => hello.want,
            other => panic!("{other:?}"),
        }
    };
    answer(Reply::Found(Found {
        room: room(),
        start: None,
    }));
    assert_eq!(
        answer(Reply::Refused(Refusal::NoSuchRoom)),
        Want::Join(room())
    );
    let again = answer(Reply::Refused(Refusal::ServerFull));
    assert!(matches!(again, Want::Quick(request) if request.avoid == Some(room())));
    player.finish().assert_fails_with("the server is full");
}

#[test]
fn relays_that_are_not_there_are_each_named() {
    let (home, gone) = (
        Home::new(),
        TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap(),
    );
    let via = format!("--via ws://{gone} --via ws://{gone}/other --stun stun:127.0.0.1");
    let host = home.run(&format!("host --headless {via}"));
    host.assert_fails_with(&format!("ws://{gone}/other (Connection refused"));
    assert_eq!(host.stdout, "", "no invite to a room that was never opened");
    let join = format!(
        "join --headless dragback://join#via=ws://{gone}&room={}",
        "A".repeat(26)
    );
    home.run(&join).assert_fails_with("no Nostr relay works");
    home.run(&join[..join.len() - 1])
        .assert_fails_with("cut off");
}

#[test]
fn flags_that_cannot_work_together_and_a_doctor_with_no_chosen_host_are_bad_usage() {
    for usage in [
        "doctor",
        "host --headless --via ws://127.0.0.1:1 --public Open",
        "host --headless --via ws://127.0.0.1:1 --server 127.0.0.1:1",
        "host --headless --via ws://127.0.0.1:1 --stun turn:127.0.0.1",
        "host --headless --via ftp://127.0.0.1",
        "host --headless --name \u{200b}",
    ] {
        assert_eq!(Home::new().run(usage).status, Some(2), "{usage}");
    }
}

#[test]
fn a_port_in_use() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    for command in ["host --headless", "serve"] {
        let line = format!("{command} --bind {}", taken.local_addr().unwrap());
        Home::new().run(&line).assert_fails_with("in use");
    }
}

#[test]
fn more_machines_than_seats_is_bad_usage() {
    assert_eq!(
        Home::new()
            .run("host --headless --size 1 --machines 3")
            .status,
        Some(2)
    );
}
