//! Two `serve` processes behind a real nginx, with the documented configuration.

use std::fs;

use super::internet::{HOST, Internet};
use crate::player::{Player, assert_one_hash};
use crate::support::{Home, Running};

const SITE: &str = include_str!("../../../docs/server/nginx.conf");
const PORTS: [u16; 2] = [3536, 3537];

/// nginx on the public host, with a certificate of its own making in `fullchain.pem`.
fn nginx(internet: &Internet) -> Running {
    let folder = internet.self_signed(HOST.parse().unwrap());
    let site = SITE.replace("/etc/letsencrypt/live/play.example.org/", &folder);
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let temporary = temporary
        .map(|kind| format!("{kind}_temp_path {folder};"))
        .concat();
    let whole = format!(
        "daemon off; master_process off; user root; pid {folder}pid; events {{}}
         http {{ access_log off; {temporary}\n{site} }}"
    );
    fs::write(internet.home.path("nginx.conf"), whole).unwrap();
    let mut command = internet.core.program("nginx");
    command.args(["-e", "stderr", "-c", &format!("{folder}nginx.conf")]);
    internet.core.listen(command, 443)
}

#[test]
#[ignore = "tools/test-hosting"]
fn two_servers_put_a_rooms_players_together_and_count_each_address_apart() {
    let internet = Internet::new(true);
    let _servers = PORTS.map(|port| {
        let flags = format!("--relay-bind {HOST}:{port} --proxy 127.0.0.1 --max-per-address 8");
        let line = format!("serve --bind 127.0.0.1:{port} {flags}");
        let mut server = Running::start(internet.core.command(&internet.home, &line));
        server.line();
        server
    });
    let (_nginx, url) = (nginx(&internet), format!("https://{HOST}"));
    let roots = internet.home.path("fullchain.pem");
    let machine = |network: &crate::support::Namespace, line: &str| -> Player {
        network.machine_with(Home::new(), line, |command| {
            command.env("SSL_CERT_FILE", &roots);
        })
    };
    let curl = |url: &str| {
        let flags = format!("--silent --noproxy '*' --cacert {}", roots.display());
        internet.core.shell(&format!("curl {flags} {url}"))
    };
    let untrusting = internet.core.machine(&format!("host --server {url}"));
    untrusting.process.finish().assert_fails_with("certificate");

    // Until each process has had three rooms, which takes about eight.
    let host = format!("host --server {url} --machines 2 --seconds 2 --overtime 0");
    let has_had_three = |port| {
        let metrics = curl(&format!("http://127.0.0.1:{port}/metrics"));
        let count = metrics
            .lines()
            .find_map(|l| l.strip_prefix("dragback_rooms_opened_total "));
        count.unwrap().parse::<u32>().unwrap() >= 3
    };
    let mut rooms = 0;
    while !PORTS.into_iter().all(has_had_three) {
        rooms += 1;
        assert!(rooms < 40, "one process has every room");
        let mut creator = machine(&internet.core, &host);
        let guest = machine(&internet.core, &format!("join {}", creator.process.line()));
        assert_one_hash([creator, guest]);
    }
    eprintln!("{rooms} rooms played behind nginx");
    let quick = format!("quick --server {url} --size 1 --seconds 2 --overtime 0");
    assert_one_hash([(); 2].map(|()| machine(&internet.core, &quick)));
    assert!(!curl(&format!("{url}/metrics")).contains("dragback"));

    // Public rooms share a process, so one house reaches its limit there and another does not.
    let (houses, public) = (
        [1, 2].map(|n| internet.house(n)),
        format!("{host} --public Open"),
    );
    let open = |house: usize| {
        let mut creator = machine(&houses[house].inside, &public);
        (creator.process.line(), creator)
    };
    let crowd = [0; 8].map(open);
    open(0)
        .1
        .process
        .finish()
        .assert_fails_with("from this address");
    let neighbour = open(1);
    let list = curl(&format!("{url}/rooms"));
    for (invite, _) in crowd.iter().chain([&neighbour]) {
        assert!(list.contains(invite.rsplit_once('/').unwrap().1), "{list}");
    }
}
