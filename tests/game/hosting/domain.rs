//! `serve --domain` behind a cloud host's NAT, with pebble as the certificate authority.

use std::fs;
use std::time::Instant;

use serde_json::json;

use super::browser::{assert_agree, web_flag};
use super::internet::{HOST, House, Internet};
use crate::page::Chromium;
use crate::support::{Home, Running, wait_for};
use crate::window::Display;

const DOMAIN: &str = "play.example.test";

struct Site {
    internet: Internet,
    cloud: House,
    authority: Option<Running>,
}

impl Site {
    /// The authority gives certificates that last this many `seconds`.
    fn new(seconds: u32) -> Self {
        let internet = Internet::new(true);
        let (cloud, folder) = (
            internet.cloud(9),
            internet.self_signed(HOST.parse().unwrap()),
        );
        let config = json!({"pebble": {
            "listenAddress": format!("{HOST}:14000"),
            "managementListenAddress": format!("{HOST}:15000"),
            "certificate": "fullchain.pem", "privateKey": "privkey.pem",
            "httpPort": 80, "tlsPort": 443, "certificateValidityPeriod": seconds,
        }});
        fs::write(internet.home.path("pebble.json"), config.to_string()).unwrap();
        fs::write(
            internet.home.path("hosts"),
            // Chromium's WebRTC looks a name up with a dot after it.
            format!("{} {DOMAIN} {DOMAIN}.\n", cloud.addresses[0]),
        )
        .unwrap();
        internet
            .core
            .shell(&format!("mount --bind {folder}hosts /etc/hosts"));
        let mut pebble = internet.core.program("sh");
        pebble.args(["-c", "exec pebble -config pebble.json >pebble.log 2>&1"]);
        pebble.env("PEBBLE_VA_NOSLEEP", "1").current_dir(&folder);
        let authority = Some(internet.core.listen(pebble, 15000));
        let site = Self {
            internet,
            cloud,
            authority,
        };
        for part in ["roots", "intermediates"] {
            site.shell(&format!("curl -s --noproxy '*' --cacert fullchain.pem -o {part}.pem https://{HOST}:15000/{part}/0"));
        }
        site
    }

    fn shell(&self, script: &str) -> String {
        let folder = self.internet.home.path("");
        (self.internet.core).shell(&format!("cd '{}' && {script}", folder.display()))
    }

    /// Starts the server, and waits until it answers with a certificate that is trusted.
    fn serve(&self, flags: &str) -> Running {
        let line = format!("serve --domain {DOMAIN} --acme https://{HOST}:14000/dir {flags}");
        let mut command = self.cloud.inside.command(&self.internet.home, &line);
        command.env("SSL_CERT_FILE", "fullchain.pem");
        let (mut server, started) = (Running::start(command), Instant::now());
        assert_eq!(server.line(), format!("https://{DOMAIN}"));
        let ask =
            format!("curl -s --noproxy '*' --cacert roots.pem https://{DOMAIN}/health || true");
        wait_for("a certificate", || {
            (self.shell(&ask) == "ok\n").then_some(())
        });
        eprintln!("it served https after {:.1?}", started.elapsed());
        server
    }

    fn serial_number(&self) -> String {
        self.shell(&format!(
            "openssl s_client -connect {DOMAIN}:443 </dev/null | openssl x509 -noout -serial"
        ))
    }
}

#[test]
#[ignore = "tools/test-hosting"]
fn a_certificate_is_renewed_in_time_and_a_restart_needs_no_authority() {
    let mut site = Site::new(45);
    let server = site.serve("");
    let first = site.serial_number();
    let second = wait_for("a renewal", || {
        std::thread::sleep(std::time::Duration::from_secs(1));
        Some(site.serial_number()).filter(|serial| *serial != first)
    });
    site.authority = None;
    drop(server);
    let _server = site.serve("");
    assert_eq!(site.serial_number(), second);
    assert_eq!(site.shell("stat -c %a data/certificates"), "700\n");
}

#[test]
#[ignore = "tools/test-hosting"]
fn one_command_carries_a_quick_match_between_a_browser_and_a_native_player_and_hides_both() {
    let (site, display, home) = (Site::new(86_400), Display::new(), Home::new());
    let (houses, _server) = (
        [1, 2].map(|n| site.internet.house(n)),
        site.serve(&web_flag()),
    );
    site.internet.cut(&houses[0], &houses[1]);
    let (captures, destinations) = (
        houses.each_ref().map(House::capture),
        site.cloud.watch_destinations(),
    );

    let key = site.shell(
        "openssl x509 -in intermediates.pem -noout -pubkey | openssl pkey -pubin -outform der |
         openssl dgst -sha256 -binary | base64",
    );
    let line = format!(
        "--ignore-certificate-errors-spki-list={} https://{DOMAIN}",
        key.trim()
    );
    let browser = Chromium::open(&display, &houses[0].inside, &home, &line);
    browser.await_ready(1);
    browser.press("Down Return Down Left Left Left Left Up Return", "Typing");
    browser.press("z o e Return", "Match");
    let quick = format!("quick --server {DOMAIN} --size 1");
    let native = houses[1]
        .inside
        .machine_with(Home::new(), &quick, |command| {
            command.env("SSL_CERT_FILE", site.internet.home.path("roots.pem"));
        });
    let queued = Instant::now();
    native.reach(0);
    eprintln!(
        "they kicked off {:.1?} after the second queued",
        queued.elapsed()
    );
    native.reach(120);
    browser.picture("quick-match");
    // A hidden tab draws nothing, and a bot plays for it.
    browser.press("ctrl+t", "New Tab");
    (1..=3).for_each(|minute| _ = native.reach(3600 * minute));
    let summary = assert_agree(&browser, native);
    assert!(
        summary["confirmed_by"]
            .as_array()
            .unwrap()
            .contains(&"zoe".into())
    );

    assert!(!captures[0].shows(&houses[1]) && !captures[1].shows(&houses[0]));
    let players = houses
        .each_ref()
        .map(|house| house.addresses[0].to_string());
    let contacted = destinations();
    assert!(
        contacted
            .iter()
            .all(|it| players.contains(it) || it == HOST),
        "{contacted:?}"
    );
}
