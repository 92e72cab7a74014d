//! Real processes over real WebRTC, in a network namespace that nothing can leave.

use serde_json::Value;

use crate::support::{Home, Namespace, Running, wait_for};

impl Namespace {
    /// A machine with a folder of its own, which records and traces.
    fn machine(&self, line: &str) -> Player {
        self.restart(Home::new(), line)
    }

    fn restart(&self, home: Home, line: &str) -> Player {
        let line = format!("{line} --headless --json --record match --trace trace");
        Player {
            process: Running::start(self.command(&home, &line)),
            home,
        }
    }

    /// A room that kicks off with `machines`. The creator is first.
    fn room(&self, machines: usize, options: &str) -> (Vec<Player>, String) {
        let mut creator = self.machine(&format!(
            "host --machines {machines} --overtime 0 {options}"
        ));
        let invite = creator.process.line();
        let guests = (1..machines).map(|_| self.machine(&format!("join {invite}")));
        (std::iter::once(creator).chain(guests).collect(), invite)
    }
}

struct Player {
    process: Running,
    home: Home,
}

impl Player {
    /// Waits until its screen has shown `tick`, and returns its seats then.
    fn reach(&self, tick: u64) -> Value {
        let reached = |frame: &Value| frame["tick"].as_u64() >= Some(tick);
        let frame = wait_for("a tick", || {
            std::thread::sleep(std::time::Duration::from_millis(200));
            self.home.lines("trace").pop().filter(reached)
        });
        frame["local"].clone()
    }

    fn kill(self) -> Home {
        self.home
    }

    /// Its summary, once its own replay has been checked against it.
    fn finish(self) -> Value {
        let summary = self.process.finish().json();
        assert_eq!(summary["complete"], true);
        assert_eq!(
            self.home.run("replay verify match --json").json()["hash"],
            summary["hash"]
        );
        summary
    }
}

fn assert_one_hash(players: impl IntoIterator<Item = Player>) -> Vec<Value> {
    let summaries: Vec<_> = players.into_iter().map(Player::finish).collect();
    assert!(
        summaries.iter().all(|s| s["hash"] == summaries[0]["hash"]),
        "{summaries:#?}"
    );
    summaries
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
fn a_third_player_is_turned_away_from_a_duel() {
    let network = Namespace::new();
    let (players, invite) = network.room(2, "--size 1 --seconds 10");
    players[0].reach(1);
    let third = network.machine(&format!("join {invite}"));
    third.process.finish().assert_fails_with("the room is full");
    assert_one_hash(players);
}
