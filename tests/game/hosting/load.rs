//! One `serve` under a crowd, as it would see it from behind a proxy.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use dragback::net::RoomCode;
use dragback::net::signalling::{Reply, Request};

use crate::client::{Client, Server};
use crate::support::{Home, wait_for};

const ROOM_MACHINES: usize = 10;

struct Crowd {
    server: Server,
    /// Each connection comes from an address of its own.
    next_address: u32,
}

impl Crowd {
    fn new() -> Self {
        rlimit::increase_nofile_limit(u64::MAX).unwrap();
        Self {
            server: Server::start(&Home::new(), "--proxy 127.0.0.1"),
            next_address: Ipv4Addr::new(10, 0, 0, 0).to_bits(),
        }
    }

    fn connect(&mut self) -> Client {
        self.next_address += 1;
        self.server
            .connect(&Ipv4Addr::from_bits(self.next_address).to_string())
    }

    /// A room whose machines have all been introduced.
    fn fill_room(&mut self, machines: usize) -> (RoomCode, Vec<Client>) {
        let room = RoomCode::random();
        let mut clients = Vec::from_iter((0..machines).map(|_| self.connect()));
        clients[0].open(&room).unwrap();
        for client in &mut clients[1..] {
            client.join(&room).unwrap();
        }
        for client in &mut clients {
            assert!((1..machines).all(|_| matches!(client.reply(), Some(Reply::Meet(_)))));
        }
        (room, clients)
    }

    /// From opening the TCP connection until being introduced: the median and the 99th percentile.
    fn time_to_join(&mut self) -> [Duration; 2] {
        let mut times = Vec::from_iter((0..1000).map(|_| {
            let (room, _creator) = self.fill_room(1);
            let (since, mut client) = (Instant::now(), self.connect());
            client.join(&room).unwrap();
            assert!(matches!(client.reply(), Some(Reply::Meet(_))));
            since.elapsed()
        }));
        times.sort();
        [times[500], times[990]]
    }

    /// Without the program's own code, which the system pages in and out as it likes.
    fn megabytes(&self) -> f64 {
        let status = format!("/proc/{}/status", self.server.process.child.id());
        let status = std::fs::read_to_string(status).unwrap();
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("RssAnon:"));
        let kibibytes: f64 = line.unwrap().trim_end_matches("kB").trim().parse().unwrap();
        kibibytes * 1024.0 / 1e6
    }

    fn await_metric(&self, name: &str, value: usize) {
        wait_for(name, || {
            (self.server.metric(name) == value as u64).then_some(())
        });
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn ten_thousand_connections_fit_in_500_mb() {
    let (mut crowd, mut clients) = (Crowd::new(), Vec::new());
    eprintln!("no connections: {:.1} MB", crowd.megabytes());
    for count in [1000, 10_000] {
        while clients.len() < count {
            clients.extend(crowd.fill_room(ROOM_MACHINES).1);
        }
        for client in &mut clients {
            client.send(&Request::Alive);
            assert_eq!(client.reply(), Some(Reply::Alive));
        }
        let [median, slow] = crowd.time_to_join();
        crowd.await_metric("connections", count);
        let memory = crowd.megabytes();
        eprintln!(
            "{count} connections: {memory:.1} MB; joining takes {median:.2?}, 99% {slow:.2?}"
        );
        assert!(memory < 500.0);
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn memory_is_flat_over_a_hundred_thousand_rooms() {
    let mut crowd = Crowd::new();
    let memory = [(); 5].map(|()| {
        for _ in 0..20_000 {
            crowd.fill_room(2);
        }
        crowd.await_metric("rooms", 0);
        crowd.megabytes()
    });
    eprintln!("after each 20,000 rooms: {memory:.1?} MB");
    assert_eq!(crowd.server.metric("rooms_opened_total"), 100_000);
    // A leak of 25 bytes a room would fail this.
    assert!(memory[4] - memory[0] < 2.0);
}
