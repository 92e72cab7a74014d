//! Two players behind separate NATs, with the built-in relay or a real coturn.

use std::fs;
use std::time::{Duration, Instant};

use super::internet::{HOST, House, Internet, SECRET};
use crate::player::{Player, assert_one_hash};
use crate::support::Running;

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
fn friends_whose_nats_block_direct_traffic_finish_through_either_relay() {
    let internet = Internet::new(false);
    let (houses, _coturn) = ([1, 2].map(|n| internet.house(n)), internet.coturn());
    for flags in [String::new(), internet.relay_flags(SECRET)] {
        let (_server, url) = internet.serve(&flags);
        assert_played_together(meet(&houses, &url, ""));
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn coturn_relays_from_behind_a_cloud_hosts_nat() {
    let internet = Internet::new(true);
    let (houses, cloud) = ([1, 2].map(|n| internet.house(n)), internet.cloud(3));
    let _coturn = internet.coturn_in(&cloud.inside, cloud.addresses);
    let flags = (internet.relay_flags(SECRET)).replace(HOST, &cloud.addresses[0].to_string());
    let (_server, url) = internet.serve(&flags);
    assert_played_together(meet(&houses, &url, "--public Anyone"));
}

#[test]
#[ignore = "tools/test-hosting"]
fn what_a_relayed_room_of_ten_costs_with_each_relay() {
    let internet = Internet::new(false);
    let (houses, coturn) = ([1, 2].map(|n| internet.house(n)), internet.coturn());
    for flags in [String::new(), internet.relay_flags(SECRET)] {
        let (server, url) = internet.serve(&flags);
        let room = "--public Ten --machines 10 --seconds 25 --overtime 0";
        let mut players = vec![
            houses[0]
                .inside
                .machine(&format!("host --server {url} {room}")),
        ];
        let join = format!("join {}", players[0].process.line());
        players.extend((1..10).map(|n| houses[n % 2].inside.machine(&join)));
        let (name, relay) = if flags.is_empty() {
            ("serve", &server)
        } else {
            ("coturn", &coturn)
        };
        players[0].reach(180);
        let (since, before) = (Instant::now(), processor_time(relay));
        players[0].reach(1380);
        let share = (processor_time(relay) - before).div_duration_f64(since.elapsed());
        eprintln!("{name}: {:.1}% of a core", 100.0 * share);
        assert_eq!(
            assert_one_hash(players)[0]["confirmed_by"]
                .as_array()
                .unwrap()
                .len(),
            10
        );
    }
}

/// The time that all of its threads have run for, in the kernel too.
fn processor_time(process: &Running) -> Duration {
    let threads = fs::read_dir(format!("/proc/{}/task", process.id())).unwrap();
    let times = threads.map(|thread| {
        let figures = fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap();
        Duration::from_nanos(figures.split(' ').next().unwrap().parse().unwrap())
    });
    times.sum()
}

#[test]
#[ignore = "tools/test-hosting"]
fn friends_who_can_connect_directly_do_so_and_need_no_server_afterwards() {
    let internet = Internet::new(true);
    let (houses, (server, url)) = ([1, 2].map(|n| internet.house(n)), internet.serve(""));
    let (capture, players) = (houses[0].capture(), meet(&houses, &url, ""));
    players[1].reach(60);
    drop(server);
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
    let (houses, (_server, url)) = ([1, 2].map(|n| internet.house(n)), internet.serve(""));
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
    let _relay = internet.nostr_relay(7001, "");
    let assert_fails_with_no_server = |cause| {
        let line = format!("host --via ws://{HOST}:7001 --stun stun:{HOST}");
        let mut creator = houses[0].inside.machine(&line);
        let guest = (houses[1].inside).machine(&format!("join {}", creator.process.line()));
        guest.process.finish().assert_fails_with(cause);
    };
    assert_fails_with_no_server("the STUN server did not answer");
    let _coturn = internet.coturn();
    assert_fails_with_no_server("there is no TURN relay");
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
