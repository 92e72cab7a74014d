//! Leaderboards on a real `serve`.

use std::sync::Mutex;
use std::thread;

use dragback::board::{BoardName, Entry, MAX_REQUEST_BYTES, PlayerKey, Refusal, Reply, Request};
use dragback::sim::{Setup, Trial};
use dragback::trial::Newcomer;
use tungstenite::Message;
use tungstenite::client::IntoClientRequest;

use crate::client::Server;
use crate::serve::Pair;
use crate::support::{Home, wait_for};

const FLAGS: &str = "--board boards.db --proxy 127.0.0.1";

/// Sends `text` from the address with this number. `None` if the server gives no answer.
fn ask(address: &str, from: u16, text: String) -> Option<Reply> {
    let mut request = format!("ws://{address}/board")
        .into_client_request()
        .unwrap();
    let origin = format!("10.0.{}.{}", from >> 8, from & 255)
        .parse()
        .unwrap();
    request.headers_mut().insert("x-forwarded-for", origin);
    let (mut socket, _) =
        tungstenite::client(request, std::net::TcpStream::connect(address).ok()?).ok()?;
    _ = socket.send(Message::text(text));
    serde_json::from_str(socket.read().ok()?.to_text().ok()?).ok()
}

fn submission(player: u16) -> String {
    let run = Newcomer::play(Setup::for_trial(Trial::Slalom), player.into(), usize::MAX);
    let key = PlayerKey(blake3::derive_key("test", &player.to_le_bytes()));
    let signed = key
        .submission(format!("<b>{player}").parse().unwrap(), &run)
        .unwrap();
    serde_json::to_string(&Request::Submit(signed)).unwrap()
}

fn entry_of(server: &Server, from: u16, entry: &Entry) -> Option<Entry> {
    let (board, name) = (BoardName("slalom".into()), Some(entry.name.clone()));
    let request = serde_json::to_string(&Request::Standings { board, name }).unwrap();
    match ask(&server.address, from, request) {
        Some(Reply::Standings { own, .. }) => own,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_server_that_is_killed_as_runs_arrive_has_lost_none_that_it_acknowledged() {
    let (home, acknowledged) = (Home::new(), Mutex::new(Vec::new()));
    for round in 0..3 {
        let server = Server::start(&home, FLAGS);
        let address = server.address.clone();
        thread::scope(|scope| {
            for sender in 0..4 {
                let (address, acknowledged) = (&address, &acknowledged);
                scope.spawn(move || {
                    for player in (round * 20_000 + sender..).step_by(4) {
                        match ask(address, player, submission(player)) {
                            Some(Reply::Entered(entry)) => acknowledged.lock().unwrap().push(entry),
                            Some(_) => {}
                            None => break,
                        }
                    }
                });
            }
            let wanted = 60 * usize::from(round + 1);
            wait_for("entries", || {
                (acknowledged.lock().unwrap().len() >= wanted).then_some(())
            });
            drop(server);
        });
    }
    let server = Server::start(&home, FLAGS);
    for (from, entry) in (0..).zip(acknowledged.into_inner().unwrap()) {
        assert_eq!(
            entry_of(&server, from, &entry).map(|it| it.time_ticks),
            Some(entry.time_ticks)
        );
    }
}

#[test]
fn a_flood_an_oversized_run_and_a_bad_one_leave_a_room_alone() {
    let home = Home::new();
    let server = Server::start(&home, FLAGS);
    let (mut room, good) = (Pair::new(&server), submission(0));
    let refusal = |from, text| match ask(&server.address, from, text) {
        Some(Reply::Refused(refusal)) => Some(refusal),
        _ => None,
    };
    let flood = (0..200).filter_map(|_| {
        room.assert_undisturbed();
        refusal(1, good.clone())
    });
    assert!(flood.filter(|it| *it == Refusal::Busy).count() > 0);
    // The connection may be reset before the reason for this one can be read.
    assert!(
        refusal(2, "x".repeat(MAX_REQUEST_BYTES + 1)).is_none_or(|it| it == Refusal::Malformed)
    );
    assert_eq!(refusal(3, "{}".into()), Some(Refusal::Malformed));
    assert_eq!(
        refusal(4, good.replace("=1", "=1A")),
        Some(Refusal::FalseSignature)
    );
    room.assert_undisturbed();

    let page = server.get("/board/slalom", "");
    assert!(
        page.contains("application/json") && page.contains("nosniff"),
        "{page}"
    );
    assert!(page.contains(r#"[{"rank":1,"name":"<b>0""#), "{page}");
    assert_eq!(
        home.run("board remove boards.db <B>0 --json").json()["removed"],
        1
    );
    assert_eq!(refusal(5, submission(0)), Some(Refusal::Banned));
}

#[cfg(feature = "game")]
#[test]
fn a_run_is_submitted_listed_and_fetched_from_the_command_line() {
    let home = Home::new();
    let run = Newcomer::play(Setup::for_trial(Trial::Walls), 0, usize::MAX);
    std::fs::write(home.path("run"), run.to_bytes()).unwrap();
    let (server, plain) = (Server::start(&home, FLAGS), Server::start(&home, ""));
    let board = |server: &Server, line| {
        home.run(&format!("board {line} --server {} --json", server.address))
    };
    board(&plain, "show walls").assert_fails_with("this server keeps no leaderboards");
    let entry = board(&server, "submit run --name Ann").json();
    assert_eq!(board(&server, "show walls").json(), entry);
    let link = board(&server, "show walls --ghost ann").json()["link"].clone();
    let verified = home.run(&format!("replay verify {} --json", link.as_str().unwrap()));
    assert_eq!(verified.json()["time_ticks"], entry["time_ticks"]);
}
