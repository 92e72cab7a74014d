//! Two players behind separate NATs, and a real coturn.

use std::time::Instant;

use super::internet::{HOST, House, Internet, SECRET};
use crate::player::{Player, assert_one_hash};

const MATCH: &str = "--size 1 --seconds 10 --overtime 0";

/// One player in each house, in a room that the first opens with `flags`.
fn meet([first, second]: &[House; 2], url: &str, flags: &str) -> [Player; 2] {
    let line = format!("host --server {url} --machines 2 {MATCH} {flags}");
    let mut creator = first.inside.machine(&line);
    let invite = creator.process.line();
    [creator, second.inside.machine(&format!("join {invite}"))]
}

fn assert_played_together(players: [Player; 2]) {
    for summary in assert_one_hash(players) {
        assert_eq!(summary["confirmed_by"].as_array().unwrap().len(), 2);
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn friends_whose_nats_block_direct_traffic_finish_through_coturn() {
    let internet = Internet::new(false);
    let (houses, _coturn) = ([1, 2].map(|n| internet.house(n)), internet.coturn());
    let (_server, url) = internet.serve(&internet.relay_flags(SECRET));
    assert_played_together(meet(&houses, &url, ""));
}

#[test]
#[ignore = "tools/test-hosting"]
fn friends_who_can_connect_directly_do_so_and_need_no_server_afterwards() {
    let internet = Internet::new(true);
    let (houses, coturn) = ([1, 2].map(|n| internet.house(n)), internet.coturn());
    let (server, url) = internet.serve(&internet.relay_flags(SECRET));
    let (capture, players) = (houses[0].capture(), meet(&houses, &url, ""));
    players[1].reach(60);
    drop((server, coturn));
    assert_played_together(players);
    assert!(
        capture.shows(&houses[1]),
        "the search finds an address that is there"
    );
}

#[test]
#[ignore = "tools/test-hosting"]
fn strangers_never_see_each_others_addresses_even_where_they_could_connect_directly() {
    let internet = Internet::new(true);
    let (houses, _coturn) = ([1, 2].map(|n| internet.house(n)), internet.coturn());
    let (_server, url) = internet.serve(&internet.relay_flags(SECRET));
    let captures = houses.each_ref().map(House::capture);
    assert_played_together(meet(&houses, &url, "--public Anyone"));

    let quick = format!("quick --server {url} {MATCH}");
    let players = houses.each_ref().map(|house| house.inside.machine(&quick));
    players[0].reach(60);
    let (since, before) = (Instant::now(), houses[0].uploaded());
    players[0].reach(540);
    let rate = (houses[0].uploaded() - before) as f64 / since.elapsed().as_secs_f64();
    eprintln!(
        "one relayed link, one way, on the wire: {:.1} kB/s",
        rate / 1000.0
    );
    assert_played_together(players);
    assert!(!captures[0].shows(&houses[1]) && !captures[1].shows(&houses[0]));
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_connection_that_fails_says_at_which_step() {
    let internet = Internet::new(false);
    let houses = [1, 2].map(|n| internet.house(n));
    let assert_fails = |flags: &str, cause| {
        let (_server, url) = internet.serve(flags);
        let [_creator, guest] = meet(&houses, &url, "");
        guest.process.finish().assert_fails_with(cause);
    };
    let stun = format!("--stun stun:{HOST}");
    assert_fails(&stun, "the STUN server did not answer");
    let _coturn = internet.coturn();
    assert_fails(&stun, "offers no TURN relay");
    assert_fails(
        &internet.relay_flags("a wrong one"),
        "gave this machine no address",
    );
    houses[0]
        .router
        .shell("nft add rule ip home through ip protocol udp drop");
    assert_fails(
        &internet.relay_flags(SECRET),
        "the other machine has no address",
    );
}
