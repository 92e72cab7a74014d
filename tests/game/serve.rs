//! `serve` on loopback: its pages, its limits, and clients that misbehave.

use std::fs;
use std::io::{Read, Write};

use dragback::net::signalling::{Attempt, Hello, Refusal, Reply, Request, Signal, Want};
use dragback::net::{PeerId, RoomCode};
use serde_json::{Value, json};
use tungstenite::Message;

use crate::client::{Client, Server};
use crate::support::{Home, wait_for};

fn candidate(port: u16) -> Signal {
    let candidate = json!({"kind": "own", "host": "10.0.0.2", "port": port, "priority": 1});
    serde_json::from_value(json!({ "candidate": candidate })).unwrap()
}

/// Two machines in a room, which have been introduced.
pub struct Pair([(Client, PeerId); 2]);

impl Pair {
    pub fn new(server: &Server) -> Self {
        let (room, mut a, mut b) = (RoomCode::random(), server.connect(""), server.connect(""));
        let ids = (a.open(&room).unwrap(), b.join(&room).unwrap());
        assert!(matches!(
            [a.reply(), b.reply()],
            [Some(Reply::Meet(_)), Some(Reply::Meet(_))]
        ));
        Self([(a, ids.0), (b, ids.1)])
    }

    /// Checks that a signal gets through, and that nothing else has come before it.
    #[track_caller]
    pub fn assert_undisturbed(&mut self) {
        let [(a, from), (b, to)] = &mut self.0;
        a.send(&Request::Signal {
            to: *to,
            attempt: Attempt(1),
            signal: candidate(1),
        });
        assert_eq!(
            b.reply(),
            Some(Reply::Signal {
                from: *from,
                attempt: Attempt(1),
                signal: candidate(1)
            })
        );
    }
}

#[test]
fn it_listens_on_loopback_and_reports_its_health_and_its_counts() {
    let home = Home::new();
    assert!(
        home.run("serve --help")
            .stdout
            .contains("[default: 127.0.0.1:3536]")
    );
    let server = Server::start(&home, "");
    assert!(server.get("/health", "").starts_with("HTTP/1.1 200"));
    let mut pair = Pair::new(&server);
    pair.assert_undisturbed();
    let counts = ["connections", "rooms", "signals_total"].map(|name| server.metric(name));
    assert_eq!(counts, [2, 1, 1]);
    drop(pair);
    wait_for("the room to close", || {
        (server.metric("rooms") == 0).then_some(())
    });
    assert_eq!(
        home.files_in("."),
        [] as [std::path::PathBuf; 0],
        "it stores nothing"
    );
}

#[test]
fn oversized_malformed_and_flooding_clients_are_refused_and_another_room_goes_on() {
    let server = Server::start(&Home::new(), "");
    let mut pair = Pair::new(&server);
    let seated = || {
        let mut client = server.connect("");
        client.open(&RoomCode::random()).unwrap();
        client
    };
    let forged = json!({"signal": {"to": 1, "attempt": 1, "signal": {"description": "v=0"}}});
    for message in [
        Message::text(format!("{}\"alive\"", " ".repeat(3000))),
        Message::text("{"),
        Message::text("[".repeat(2000)),
        Message::text(forged.to_string()),
        Message::binary(vec![0; 8]),
    ] {
        let mut client = seated();
        client.0.send(message).unwrap();
        assert_eq!(client.refusal(), Some(Refusal::Malformed));
        pair.assert_undisturbed();
    }

    // Only the header of a frame of a terabyte.
    let mut client = seated();
    let header = [0x81, 0xff, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2, 3, 4];
    client.0.get_mut().write_all(&header).unwrap();
    assert_eq!(client.refusal(), Some(Refusal::Malformed));

    let mut client = seated();
    let flooded = "refusals_total{reason=\"too_fast\"}";
    wait_for("the flood to be cut off", || {
        (0..500).for_each(|_| client.send(&Request::Alive));
        pair.assert_undisturbed();
        (server.metric(flooded) == 1).then_some(())
    });
    assert_eq!(client.refusal(), Some(Refusal::TooFast));

    let huge = server.get("/health", &format!("Cookie: {}\r\n", "a".repeat(20_000)));
    assert!(!huge.starts_with("HTTP/1.1 200"));
    pair.assert_undisturbed();
}

#[test]
fn a_flood_of_requests_is_refused_and_other_addresses_are_served() {
    let server = Server::start(&Home::new(), "--proxy 127.0.0.1 --max-per-address 1");
    let list = |from| server.get("/rooms", &format!("X-Forwarded-For: {from}\r\n"));
    let request = "GET /rooms HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n";
    let (mut stream, mut answers) = (server.stream(), Vec::new());
    stream.write_all(request.repeat(100).as_bytes()).unwrap();
    _ = stream.read_to_end(&mut answers);
    assert!(String::from_utf8_lossy(&answers).contains("HTTP/1.1 429"));
    assert!(list("192.0.2.2").starts_with("HTTP/1.1 200"));
}

#[test]
fn a_client_cannot_signal_into_another_room() {
    let server = Server::start(&Home::new(), "");
    let (mut pair, mut outsider) = (Pair::new(&server), server.connect(""));
    outsider.open(&RoomCode::random()).unwrap();
    outsider.send(&Request::Signal {
        to: pair.0[1].1,
        attempt: Attempt(1),
        signal: candidate(2),
    });
    outsider.send(&Request::Alive);
    assert_eq!(outsider.reply(), Some(Reply::Alive));
    pair.assert_undisturbed();
    assert_eq!(server.metric("signals_withheld_total"), 1);
}

#[test]
fn a_machine_that_dials_again_keeps_its_id_and_its_old_connection_is_ended() {
    let (server, room) = (Server::start(&Home::new(), ""), RoomCode::random());
    let hello = Request::Hello(Hello::new(1, Want::Return { room, title: None }));
    let [mut old, mut new] = [(); 2].map(|()| server.connect(""));
    let [first, second] = [&mut old, &mut new].map(|client| {
        client.send(&hello);
        client.reply()
    });
    assert!(first == second && matches!(first, Some(Reply::Entered(_))));
    assert_eq!(old.reply(), None);
    drop(old);
    new.send(&Request::Alive);
    assert_eq!(
        (new.reply(), server.metric("rooms")),
        (Some(Reply::Alive), 1)
    );
}

#[test]
fn strangers_are_relayed_by_default_and_only_the_operator_can_change_that() {
    for (flags, is_relayed) in [("", true), ("--direct-strangers", false)] {
        let (server, room) = (Server::start(&Home::new(), flags), RoomCode::random());
        let (mut a, mut b) = (server.connect(""), server.connect(""));
        let (title, join) = ("Open".parse().ok(), room.clone());
        a.enter(Want::Open { room, title })
            .and(b.join(&join))
            .unwrap();
        let Some(Reply::Meet(meeting)) = a.reply() else {
            panic!("no introduction");
        };
        assert_eq!(meeting.ice.relayed, is_relayed);
        assert!(meeting.ice.own_relay_port.is_some() && meeting.ice.urls.is_empty());
    }
}

#[test]
fn a_wrong_domain_a_busy_relay_port_and_a_folder_that_cannot_keep_a_certificate_are_named() {
    let home = Home::new();
    for usage in [
        "--domain 192.0.2.1",
        "--domain localhost",
        "--email a@b.test",
    ] {
        assert_eq!(
            home.run(&format!("serve {usage}")).status,
            Some(2),
            "{usage}"
        );
    }
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let line = format!(
        "serve --bind 127.0.0.1:0 --relay-bind {}",
        taken.local_addr().unwrap()
    );
    home.run(&line).assert_fails_with("the relay cannot listen");
    fs::write(home.path("data"), "a file").unwrap();
    let line = "serve --bind 127.0.0.1:0 --domain a.test --relay-address 127.0.0.1 \
                --acme https://127.0.0.1:1";
    home.run(line)
        .assert_fails_with("cannot keep a certificate");
}

#[test]
fn a_connection_that_says_nothing_is_closed() {
    let server = Server::start(&Home::new(), "");
    let (mut mute, mut slow) = (server.connect(""), server.stream());
    slow.write_all(b"GET /health HTTP/1.1\r\nHost:").unwrap();
    assert_eq!(mute.refusal(), Some(Refusal::Silent));
    slow.read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn an_address_has_its_share_and_only_a_named_proxy_can_vouch_for_one() {
    let seat = |server: &Server, forwarded_for| {
        let mut client = server.connect(forwarded_for);
        client.open(&RoomCode::random()).map(|_| client)
    };
    let direct = Server::start(&Home::new(), "--max-per-address 1");
    let _first = seat(&direct, "192.0.2.1").unwrap();
    assert_eq!(seat(&direct, "192.0.2.2").err(), Some(Refusal::TooMany));

    let flags = "--max-per-address 1 --max-connections 3 --proxy 127.0.0.1";
    let proxied = Server::start(&Home::new(), flags);
    let _first = seat(&proxied, "192.0.2.1").unwrap();
    assert_eq!(
        seat(&proxied, "192.0.2.9, 192.0.2.1").err(),
        Some(Refusal::TooMany)
    );
    let _more = ["192.0.2.2", "[2001:db8::1]:5000"].map(|from| seat(&proxied, from).unwrap());
    assert_eq!(seat(&proxied, "192.0.2.3").err(), Some(Refusal::ServerFull));
}

#[test]
#[cfg(unix)]
fn only_the_web_folders_own_files_are_served() {
    let home = Home::new();
    fs::create_dir_all(home.path("web/inner")).unwrap();
    home.run("serve --web web")
        .assert_fails_with("no index.html");
    home.run("serve --web nowhere")
        .assert_fails_with("cannot serve nowhere");
    for (name, text) in [
        ("web/index.html", "the page"),
        ("web/game.wasm", "plain"),
        ("web/game.wasm.br", "squeezed"),
        ("web/.hidden.txt", "SECRET"),
        ("web/turn.key", "SECRET"),
        ("web/inner/a.txt", "SECRET"),
        ("outside.txt", "SECRET"),
    ] {
        fs::write(home.path(name), text).unwrap();
    }
    std::os::unix::fs::symlink(home.path("outside.txt"), home.path("web/link.txt")).unwrap();
    let server = Server::start(&home, "--web web");

    let page = server.get("/", "");
    assert!(page.ends_with("the page"));
    let tag = page
        .lines()
        .find_map(|line| line.strip_prefix("etag: "))
        .unwrap();
    assert!(
        server
            .get("/", &format!("If-None-Match: {tag}\r\n"))
            .starts_with("HTTP/1.1 304")
    );
    for (accepted, body) in [("gzip, br", "squeezed"), ("gzip, br;q=0", "plain")] {
        let answer = server.get("/game.wasm", &format!("Accept-Encoding: {accepted}\r\n"));
        assert!(
            answer.ends_with(body) && answer.contains("application/wasm"),
            "{answer}"
        );
        assert_eq!(answer.contains("content-encoding: br"), body == "squeezed");
    }
    for (invite, page) in [
        ("/join/abcd2345ef.", "../#ABCD2345EF"),
        ("/join/ABCD2%E2%80%8B345EF),/", "../../#ABCD2345EF"),
        ("/join/ABCD2", "../#ABCD2-"),
        ("/join/%3Cscript%3E%0D%0A", "../#-"),
        ("/join/%E2%80", "../#-"),
        ("/join/", "../#-"),
        ("/join", "./#-"),
        ("/jo", "./#-"),
    ] {
        let answer = server.get(invite, "");
        assert!(
            answer.contains(&format!("location: {page}\r\n")),
            "{answer}"
        );
    }

    let absolute = format!("/{}", home.path("outside.txt").display());
    for path in [
        "/../outside.txt",
        "/..%2foutside.txt",
        "/%2e%2e/outside.txt",
        "/..\\outside.txt",
        &absolute,
        "/link.txt",
        "/.hidden.txt",
        "/turn.key",
        "/inner/a.txt",
    ] {
        let answer = server.get(path, "");
        assert!(
            answer.starts_with("HTTP/1.1 40") && !answer.contains("SECRET"),
            "{path}: {answer}"
        );
    }
}

#[test]
fn a_server_with_no_page_says_what_to_do_with_an_invite_and_when_it_is_cut_off() {
    let home = Home::new();
    let server = Server::start(&home, "");
    for (invite, is_cut_off) in [("/join/ABCD2345EF/", false), ("/join/ABCD2", true)] {
        let answer = server.get(invite, "");
        assert!(answer.contains("paste the invite"), "{answer}");
        assert_eq!(answer.contains("is cut off"), is_cut_off, "{answer}");
    }
}

#[test]
fn a_rooms_name_stays_text() {
    let home = Home::new();
    let (server, name) = (Server::start(&home, ""), "<script>\"Zoë\" & co</script>");
    let open = |title: &str| {
        let want = json!({"open": {"room": RoomCode::random(), "title": title}});
        let hello = json!({"version": dragback::net::version(), "players": 1, "want": want});
        let mut client = server.connect("");
        client
            .0
            .send(Message::text(json!({ "hello": hello }).to_string()))
            .unwrap();
        (client.reply().unwrap(), client)
    };
    for bad in [
        "\u{1b}[2J",
        "two\nlines",
        "\u{202e}desrever",
        &"x".repeat(33),
    ] {
        assert_eq!(open(bad).0, Reply::Refused(Refusal::Malformed));
    }
    let _room = open(name);
    let answer = server.get("/rooms", "");
    assert!(answer.contains("content-type: application/json") && answer.contains("nosniff"));
    let list: Value = serde_json::from_str(answer.lines().last().unwrap()).unwrap();
    assert_eq!(list["rooms"][0]["title"], name);

    let mut reader = server.connect("");
    reader.hello(dragback::net::version(), Want::List);
    assert!(matches!(reader.reply(), Some(Reply::Rooms(list)) if list.rooms.len() == 1));
    #[cfg(feature = "game")]
    {
        let listed = home.run(&format!("rooms --json --server ws://{}", server.address));
        assert_eq!(listed.json()["title"], name);
    }
}

#[test]
#[cfg(unix)]
fn asked_to_end_it_tells_its_clients_and_succeeds() {
    for signal in ["TERM", "INT"] {
        let server = Server::start(&Home::new(), "");
        let mut pair = Pair::new(&server);
        let kill = format!("kill -{signal} {}", server.process.child.id());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        for (client, _) in &mut pair.0 {
            assert_eq!(client.refusal(), Some(Refusal::ShuttingDown));
        }
        assert_eq!(server.process.finish().status, Some(0));
    }
}

#[test]
fn the_relays_secret_reads_the_same_however_it_was_saved_and_mistakes_are_named() {
    let home = Home::new();
    let flags = "--turn turn:192.0.2.9 --turn-secret-file secret";
    let serve = || home.run(&format!("serve --bind 127.0.0.1:0 {flags}"));
    serve().assert_fails_with("cannot read the secret in secret");
    for bad in ["\r\n", "one\ntwo"] {
        fs::write(home.path("secret"), bad).unwrap();
        serve().assert_fails_with("one line");
    }
    for usage in [
        "--turn turn:192.0.2.9",
        "--stun turn:192.0.2.9",
        "--stun 192.0.2.9",
    ] {
        assert_eq!(
            home.run(&format!("serve {usage}")).status,
            Some(2),
            "{usage}"
        );
    }

    fs::write(home.path("secret"), "\u{feff} north \r\n\r\n").unwrap();
    let (server, room) = (Server::start(&home, flags), RoomCode::random());
    let (mut a, mut b) = (server.connect(""), server.connect(""));
    a.open(&room).and(b.join(&room)).unwrap();
    let Some(Reply::Meet(meeting)) = a.reply() else {
        panic!("no introduction");
    };
    let (name, password) = meeting.ice.login.unwrap();
    use base64::Engine;
    use hmac::{KeyInit, Mac};
    let mac = hmac::Hmac::<sha1::Sha1>::new_from_slice(b"north").unwrap();
    let password = base64::prelude::BASE64_STANDARD.decode(password).unwrap();
    mac.chain_update(name).verify_slice(&password).unwrap();
}
