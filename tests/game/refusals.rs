//! Failing to get into a room. These get no further than a server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use dragback::net::{MAX_ROOM_MACHINES, version};

use crate::support::{Home, Running};

const CODE: &str = "ABCD2345EF";

/// A server, and its host and port.
fn serve(home: &Home) -> (Running, String) {
    let mut server = Running::start(home.command("serve --bind 127.0.0.1:0"));
    let address = server.line().replace("http://", "");
    (server, address)
}

/// Sends a GET, and returns the connection and the answer's first line.
fn get(address: &str, path: &str, headers: &str) -> (BufReader<TcpStream>, String) {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(
        stream,
        "GET {path} HTTP/1.1\r\nHost: {address}\r\n{headers}\r\n"
    )
    .unwrap();
    let (mut reader, mut status) = (BufReader::new(stream), String::new());
    reader.read_line(&mut status).unwrap();
    (reader, status)
}

/// Sits in the room as a client of `version`, and says nothing.
fn occupy(address: &str, version: &str) -> BufReader<TcpStream> {
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                   Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    let (mut reader, status) = get(
        address,
        &format!("/{CODE}?version={version}&create"),
        upgrade,
    );
    assert!(status.contains("101"), "{status}");
    // The server's first message ends in a brace, and comes as the connection enters the room.
    reader.read_until(b'}', &mut Vec::new()).unwrap();
    reader
}

fn join(home: &Home, address: &str) -> crate::support::Finished {
    home.run(&format!("join --headless http://{address}/join/{CODE}"))
}

#[test]
fn the_server_says_that_it_is_healthy() {
    let (_server, address) = serve(&Home::new());
    assert!(get(&address, "/health", "").1.contains("200"));
}

#[test]
fn a_wrong_invite() {
    let home = Home::new();
    home.run("join --headless nonsense")
        .assert_fails_with("wrong invite");
    home.run(&format!("join --headless {CODE}"))
        .assert_fails_with("needs --server");
    let (_server, address) = serve(&home);
    join(&home, &address).assert_fails_with("no such room");
    let by_code = format!("join --headless {CODE} --server ws://{address}");
    home.run(&by_code).assert_fails_with("no such room");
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
    let (_server, address) = serve(&home);
    let _creator = occupy(&address, "0.0.1-00000000");
    join(&home, &address).assert_fails_with("another version");
}

#[test]
fn a_room_with_no_place_even_to_watch() {
    let (home, version) = (Home::new(), version());
    let (_server, address) = serve(&home);
    let _crowd: Vec<_> = (0..MAX_ROOM_MACHINES)
        .map(|_| occupy(&address, &version))
        .collect();
    join(&home, &address).assert_fails_with("the room is full");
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
