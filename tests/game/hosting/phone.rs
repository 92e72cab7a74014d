//! A phone that opens an invite, and plays a native machine.

use dragback::replay::Replay;
use dragback::sim::{Button, Team};
use serde_json::json;

use super::browser::{assert_agree, web_flag};
use super::internet::Internet;
use crate::page::{BACK, Chromium, LANDSCAPE, PORTRAIT, Phone};
use crate::support::{Home, wait_for};
use crate::window::Display;

#[test]
#[ignore = "tools/test-hosting"]
fn a_phone_either_way_up_plays_a_native_machine_by_touch_alone() {
    for size in [PORTRAIT, LANDSCAPE] {
        play(size);
    }
}

fn play(size: [f64; 2]) {
    let (internet, display, home) = (Internet::new(true), Display::new(), Home::new());
    let (house, (_server, url)) = (internet.house(1), internet.serve(&web_flag()));
    let host = format!("host --server {url} --size 1 --seconds 40 --overtime 0 --name مريم");
    let mut native = house.inside.machine(&host);
    let mut browser = Chromium::open(&display, &house.inside, &home, "about:blank");
    browser.devtools.new_tab();
    let mut phone = Phone::new(&mut browser, size);
    // A computer's Chromium has no share sheet.
    let sheet = "navigator.share = async (content) => void (window.shared = navigator.userActivation.isActive && content.url)";
    let (devtools, invite) = (&mut phone.browser.devtools, native.process.line());
    devtools.call(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({"source": sheet}),
    );
    devtools.call("Page.navigate", json!({"url": invite}));

    phone.browser.reach("Lobby");
    phone.go("Name", "Typing");
    phone.type_in("さくら");
    phone.browser.reach("Lobby");
    phone.tap("Share the invite");
    assert_eq!(phone.run("return window.shared"), invite);
    phone.check_sizes("Lobby-online");
    phone.go("Mute or remove a player", "Players");
    phone.check_sizes("Players");
    phone.go(BACK, "Lobby");
    phone.drag([100.0, 150.0], [100.0, 380.0]);
    phone.go("I'm ready", "Match");

    let [stick, sprint] = ["Move", "Sprint"].map(|label| wait_for(label, || phone.find(label)));
    let shoot = [sprint[0] - 78.0, sprint[1] - 82.0];
    phone.tap("Chat");
    phone.check("Chat");
    phone.tap("Chat");
    let replay = || Replay::open(&native.home.path("match")).unwrap();
    let guest = replay().setup().seats_of(Team::Away).next().unwrap();
    phone.touch(&[Some(stick)]);
    wait_for("a shot charged on the run", || {
        // Toward the ball, and with it along the pitch.
        let state = replay().play(|_, _| ()).unwrap();
        let has_ball = state.is_carrier(guest);
        let way = state.ball.position - state.player(guest).position;
        let [x, y] = [way.x, way.y].map(|it| f64::from(dragback::replay::metres(it)));
        let lean = if has_ball {
            [-1.0, 0.0]
        } else {
            [x, -y].map(|it| it / x.hypot(y).max(0.1))
        };
        let tip = [0, 1].map(|axis| stick[axis] + 30.0 * lean[axis]);
        phone.touch(&[Some(tip), has_ball.then_some(shoot)]);
        phone.settle();
        let mut has_charged = false;
        let log = replay();
        log.play(|state, _| {
            let input = log.rows()[state.tick.0 as usize - 1][guest];
            let is_running =
                !input.is_bot() && input.direction().is_some() && input.holds(Button::Shoot);
            has_charged |=
                is_running && state.player(guest).charge(&log.setup().tuning) > Default::default();
        })
        .unwrap();
        has_charged.then_some(())
    });
    phone.picture("Match-online");
    phone.touch(&[]);

    let summary = assert_agree(phone.browser, native);
    assert!(
        summary["confirmed_by"]
            .as_array()
            .unwrap()
            .contains(&"さくら".into())
    );
    phone.browser.reach("Results");
    phone.check_sizes("Results-online");
}
