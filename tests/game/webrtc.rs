//! Real processes over real WebRTC, in a network namespace that nothing can leave.

use std::time::Instant;

use crate::player::{Player, assert_one_hash};
use crate::support::{Home, Namespace, Running, wait_for};

impl Namespace {
    /// A room that kicks off with `machines`. The creator is first.
    fn room(&self, machines: usize, options: &str) -> (Vec<Player>, String) {
        self.room_for(machines, machines, options)
    }

    /// The same, with only the `present` ones started.
    fn room_for(&self, machines: usize, present: usize, options: &str) -> (Vec<Player>, String) {
        let mut creator = self.machine(&format!(
            "host --machines {machines} --overtime 0 {options}"
        ));
        let invite = creator.process.line();
        let guests = (1..present).map(|_| self.machine(&format!("join {invite}")));
        (std::iter::once(creator).chain(guests).collect(), invite)
    }
}

#[test]
#[ignore = "needs a network namespace"]
fn two_machines_play_to_the_whistle_with_one_hash() {
    let network = Namespace::new();
    for summary in assert_one_hash(network.room(2, "--seconds 15").0) {
        assert_eq!(summary["confirmed_by"].as_array().unwrap().len(), 2);
    }
}

#[test]
#[ignore = "needs a network namespace"]
fn the_python_bot_and_one_that_is_slow_finish_a_match_with_one_hash_and_are_shown_as_bots() {
    let network = Namespace::new();
    let (mut players, invite) = network.room_for(3, 1, "--seconds 10");
    let slow = "sh -c 'while read it; do echo up; sleep 0.5; done'";
    for (name, bot) in [("Py", crate::outside_bot::EXAMPLE), ("Slow", slow)] {
        let line = format!("join {invite} --name {name}");
        players.push(
            network.machine_with(Home::new(), &line, |it| _ = it.args(["--bot-command", bot])),
        );
    }
    players[0].reach(300);
    let theirs = players[0].home.run("replay verify match --json").json();
    assert_eq!(theirs["tool_assisted"], true);
    let names = assert_one_hash(players)[0]["confirmed_by"].to_string();
    assert!(
        names.contains("[bot] Py") && names.contains("[bot] Slow"),
        "{names}"
    );
}

#[test]
#[ignore = "needs a network namespace"]
fn ten_machines_finish_with_one_hash() {
    let network = Namespace::new();
    let summaries = assert_one_hash(network.room(10, "--seconds 15").0);
    assert_eq!(summaries[0]["confirmed_by"].as_array().unwrap().len(), 10);
}

#[test]
#[ignore = "needs a network namespace"]
fn four_finish_with_one_hash_after_the_creator_and_its_server_are_killed() {
    let network = Namespace::new();
    let (mut players, _) = network.room(5, "--seconds 12");
    players[0].reach(240);
    let creator = players.remove(0).kill();
    assert_eq!(
        assert_one_hash(players)[0]["confirmed_by"]
            .as_array()
            .unwrap()
            .len(),
        4
    );

    let left_behind = creator.run("replay verify match --json").json();
    assert!(left_behind["complete"] == false && left_behind["ticks"].as_u64() >= Some(120));
}

#[test]
#[ignore = "needs a network namespace"]
fn a_killed_player_returns_to_their_seat_while_a_spectator_joins_at_half_time() {
    let (network, home) = (Namespace::new(), Home::new());
    let mut server = Running::start(network.command(&home, "serve"));
    let (mut players, invite) =
        network.room(3, &format!("--seconds 20 --server {}", server.line()));
    let seats = players[2].reach(180);
    let folder = players.remove(2).kill();

    players[0].reach(600);
    players.push(network.restart(folder, &format!("join {invite}")));
    players.push(network.machine(&format!("join {invite} --spectate")));
    let summaries = assert_one_hash(players);
    assert_eq!(summaries[2]["seats"], seats);
    assert_eq!(summaries[0]["confirmed_by"].as_array().unwrap().len(), 3);
}

#[test]
#[ignore = "needs a network namespace"]
fn two_players_with_one_data_folder_return_to_their_own_seats_in_either_order() {
    let (network, shared) = (Namespace::new(), Home::new());
    let (mut players, invite) = network.room_for(4, 2, "--seconds 20");
    let join = |name| {
        let home = Home::new();
        std::os::unix::fs::symlink(shared.path(""), home.path("data")).unwrap();
        network.restart(home, &format!("join {invite} --name {name}"))
    };
    let ann = join("Ann");
    wait_for("Ann's key", || shared.files_in("keys").pop());
    let bob = join("Bob");
    let seats = [bob.reach(120), ann.reach(120)];
    drop(ann);
    players[0].reach(300);
    drop(bob);

    players[0].reach(480);
    for name in ["Bob", "Ann"] {
        players.push(join(name));
        players.last().unwrap().reach(1);
    }
    let summaries = assert_one_hash(players);
    assert_eq!([2, 3].map(|index| summaries[index]["seats"].clone()), seats);
}

#[test]
#[ignore = "needs a network namespace"]
fn a_third_player_is_turned_away_from_a_duel() {
    let network = Namespace::new();
    let (players, invite) = network.room(2, "--size 1 --seconds 10");
    players[0].reach(1);
    let third = network.machine(&format!("join {invite}"));
    third.process.finish().assert_fails_with("the room is full");
    assert_one_hash(players);
}

#[test]
#[ignore = "needs a network namespace"]
fn a_room_outlives_its_server_in_the_lobby_and_in_a_match_that_the_server_relays() {
    let (network, home) = (Namespace::new(), Home::new());
    let serve = || {
        let mut server = Running::start(network.command(&home, "serve"));
        (server.line(), server)
    };
    let (url, server) = serve();
    let await_room = |count: &str| {
        let since = Instant::now();
        wait_for("the room", || {
            let list = Running::start(network.command(&home, &format!("rooms --server {url}")));
            list.finish().stdout.contains(count).then_some(())
        });
        eprintln!("listed with {count} after {:.1?}", since.elapsed());
    };
    let options = format!("--seconds 25 --server {url} --public Ours");
    let (mut players, invite) = network.room_for(3, 2, &options);
    await_room("2 playing");
    drop(server);
    let (_, server) = serve();
    await_room("2 playing");
    players.push(network.machine(&format!("join {invite}")));

    let seats = players[2].reach(180);
    let folder = players.remove(2).kill();
    drop(server);
    let (_server, since) = (serve(), Instant::now());
    await_room("2 playing");
    players.push(network.restart(folder, &format!("join {invite}")));
    players[2].reach(181);
    eprintln!("the crashed player was back after {:.1?}", since.elapsed());
    let summaries = assert_one_hash(players);
    assert_eq!(summaries[2]["seats"], seats);
    assert_eq!(summaries[0]["confirmed_by"].as_array().unwrap().len(), 3);
}

#[test]
#[ignore = "needs a network namespace"]
fn an_invite_names_the_adapter_that_leads_out_and_its_server_has_stun_and_a_relay() {
    let (network, home) = (Namespace::new(), Home::new());
    network.shell(
        "for n in 56 1 99; do
             ip link add name card$n type veth peer name end$n
             ip address add 192.168.$n.20/24 dev card$n
             ip link set card$n up && ip link set end$n up
         done
         ip route add default via 192.168.1.1",
    );
    let (_host, invite) = network.room_for(2, 1, "");
    let (server, _) = invite.split_once("/join/").unwrap();
    assert_eq!(server, "http://192.168.1.20:3536");
    let flags = "--via ws://127.0.0.1:1 --stun stun:192.168.1.20:3536";
    let doctor = network.command(&home, &format!("doctor --server {server} {flags}"));
    let report = Running::start(doctor).finish().stdout;
    for line in ["ok      STUN", "ok      Server", "FAILED  Relay"] {
        assert!(report.contains(line), "{report}");
    }
}
