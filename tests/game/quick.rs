//! Quick match between real processes, in a network namespace that nothing can leave.
//! The waits are printed for `--nocapture`, and never asserted.

use std::time::Instant;

use crate::player::{Player, assert_one_hash};
use crate::support::{Home, Namespace, Running};

fn serve(network: &Namespace, home: &Home, flags: &str) -> (Running, String) {
    let mut server = Running::start(network.command(home, &format!("serve {flags}")));
    let url = server.line();
    (
        server,
        format!("quick --server {url} --size 2 --overtime 0"),
    )
}

fn await_kick_off(players: &[Player], since: Instant) {
    for player in players {
        player.reach(1);
    }
    eprintln!("{} kicked off after {:.1?}", players.len(), since.elapsed());
}

#[test]
#[ignore = "needs a network namespace"]
fn four_find_each_other_and_finish_with_one_hash_though_the_server_is_killed_at_kick_off() {
    let (network, home) = (Namespace::new(), Home::new());
    // A match that the server relays needs it back, which `webrtc` tests.
    let (server, quick) = serve(&network, &home, "--direct-strangers");
    let players = [(); 4].map(|()| network.machine(&format!("{quick} --seconds 10")));
    await_kick_off(&players, Instant::now());
    drop(server);
    for summary in assert_one_hash(players) {
        assert_eq!(summary["confirmed_by"].as_array().unwrap().len(), 4);
    }
}

#[test]
#[ignore = "needs a network namespace"]
fn a_lone_player_gets_bots_and_a_latecomer_takes_one_of_their_seats() {
    let (network, home) = (Namespace::new(), Home::new());
    let (_server, quick) = serve(&network, &home, "");
    let arrive = || network.machine(&format!("{quick} --seconds 15"));
    let mut players = vec![arrive()];
    await_kick_off(&players, Instant::now());
    players.push(arrive());
    let summaries = assert_one_hash(players);
    assert_eq!(summaries[0]["confirmed_by"].as_array().unwrap().len(), 2);
    assert_ne!(summaries[0]["seats"], summaries[1]["seats"]);
}

#[test]
#[ignore = "needs a network namespace"]
fn a_public_room_is_found_on_the_list_and_joined() {
    let (network, home) = (Namespace::new(), Home::new());
    let mut server = Running::start(network.command(&home, "serve"));
    let url = server.line();
    let room = "--public Kickabout --machines 2 --seconds 3 --overtime 0";
    let mut creator = network.machine(&format!("host --server {url} {room}"));
    let invite = creator.process.line();
    let list = network.command(&home, &format!("rooms --server {url} --json"));
    let listed = Running::start(list).finish().json();
    assert_eq!(
        [&listed["title"], &listed["invite"]],
        ["Kickabout", &invite]
    );
    assert_one_hash([creator, network.machine(&format!("join {invite}"))]);
}
