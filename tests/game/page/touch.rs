//! The page on a phone.

use dragback::replay::Replay;
use dragback::sim::{Button, Direction, Input, Trial};
use dragback::trial::Ghost;

use super::phone::{BACK, LANDSCAPE, PORTRAIT, Phone, Point};
use super::visit::Visit;
use crate::support::Home;
use crate::window::Display;

/// Loads the page on a phone of this size.
pub fn open<'a, 'b>(visit: &'b mut Visit<'a>, size: Point) -> Phone<'a, 'b> {
    Phone::new(&mut visit.browser, size);
    visit.load();
    Phone::new(&mut visit.browser, size)
}

/// Taps each label in turn, and checks the screen that it leads to at each size.
pub fn tour(phone: &mut Phone, steps: &[(&str, &str)]) {
    for (label, screen) in steps {
        phone.go(label, screen);
        if *label != BACK {
            phone.check_sizes(&format!("{screen}-{}", label.replace(' ', "-")));
        }
    }
}

#[test]
#[ignore = "tools/test-page"]
fn the_screens_under_the_title_work_by_finger_and_fit_every_size() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    visit.set_settings("internet = { relays = ['ws://127.0.0.2:9'], stun = ['stun:127.0.0.2:9'] }");
    let phone = &mut open(&mut visit, LANDSCAPE);
    phone.check_sizes("Title");
    tour(
        phone,
        &[
            ("QUICK MATCH", "Quick"),
            (BACK, "Dragback"),
            ("HOST A ROOM", "Host"),
            ("Internet settings", "Internet"),
            ("Test my connection", "Doctor"),
            (BACK, "Internet"),
            (BACK, "Host"),
            (BACK, "Dragback"),
            ("JOIN A ROOM", "Join"),
            ("Public rooms", "Rooms"),
            (BACK, "Join"),
            (BACK, "Dragback"),
            ("CUP & CAREER", "Cup"),
            ("Your career and look", "Career"),
            (BACK, "Cup"),
            (BACK, "Dragback"),
            ("HOW TO PLAY", "Help"),
            (BACK, "Dragback"),
            ("SETTINGS", "Settings"),
        ],
    );
    phone.go("Name", "Typing");
    phone.type_in("田中 😀 Zoë");
    phone.browser.reach("Settings");
    tour(phone, &[("Controls", "Controls")]);
    phone.tap("Left-handed");
    tour(
        phone,
        &[
            (BACK, "Settings"),
            (BACK, "Dragback"),
            ("PLAY", "Lobby"),
            ("Match options and kits", "Options"),
            (BACK, "Lobby"),
        ],
    );
    let settings = visit.settings();
    assert_eq!(settings["name"].as_str(), Some("田中 😀 Zoë"));
    assert_eq!(settings["touch"]["left_handed"].as_bool(), Some(true));

    visit.freeze_server();
    let phone = &mut Phone::new(&mut visit.browser, LANDSCAPE);
    phone.go(BACK, "Dragback");
    phone.go("HOST A ROOM", "Host");
    tour(phone, &[("On the server, for friends", "Connecting")]);
    phone.browser.reach("Trouble");
    phone.check_sizes("Trouble");
}

#[test]
#[ignore = "tools/test-page"]
fn a_match_and_its_replay_work_by_finger_and_fit_every_size() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    visit.set_settings("match = { seconds = 20, overtime = 0 }");
    let phone = &mut open(&mut visit, PORTRAIT);
    phone.go("HOST A ROOM", "Host");
    tour(
        phone,
        &[
            ("Over the internet", "Consent"),
            (BACK, "Host"),
            (BACK, "Dragback"),
        ],
    );
    phone.go("PLAY", "Lobby");
    tour(phone, &[("Kick off", "Match"), ("Menu", "Pause")]);
    phone.go(BACK, "Match");
    phone.browser.reach("Results");
    phone.check_sizes("Results");
    phone.go("Watch the replay", "Viewer");
    phone.tap("Pause");

    let survey = phone.survey();
    let [left, top, right, _] = survey
        .iter()
        .find(|it| it.label == "Timeline")
        .unwrap()
        .edges;
    // The clock stops for goals, so only the timeline's end says how many ticks there are.
    let [ticks, halfway] = [right - 0.5, left.midpoint(right)].map(|to| {
        phone.drag([left + 5.0, top + 20.0], [to, top + 20.0]);
        let mut labels = phone.survey().into_iter().map(|it| it.label);
        let tick = labels.find_map(|it| it.strip_prefix("Tick ")?.parse::<u32>().ok());
        tick.unwrap()
    });
    assert!(
        ticks >= 1190 && halfway.abs_diff(ticks / 2) <= 10,
        "{halfway} of {ticks}"
    );
    phone.check_sizes("Viewer");
    for spread in [40.0, 80.0, 160.0] {
        phone.touch(&[Some([195.0 - spread, 350.0]), Some([195.0 + spread, 350.0])]);
        phone.settle();
    }
    phone.touch(&[]);
    phone.picture("pinched");

    tour(phone, &[("Stats", "Viewer")]);
    phone.tap("Stats");
    phone.check_sizes("Viewer-map");
    phone.go("Menu", "Viewer");
    tour(phone, &[("Menu", "ViewerMenu")]);
    phone.tap("The buttons pressed");
    phone.go(BACK, "Viewer");
    phone.check_sizes("Viewer-buttons");
    phone.go("Menu", "ViewerMenu");
    tour(
        phone,
        &[("Take over from here", "TakeOver"), (BACK, "Viewer")],
    );
    phone.go("Menu", "ViewerMenu");
    phone.go("Close the replay", "Results");
    phone.go("Back to the title", "Dragback");
    tour(
        phone,
        &[
            ("REPLAYS", "Replays"),
            ("Item(4)", "Replay"),
            (BACK, "Replays"),
            ("Sort and filter", "SortReplays"),
            (BACK, "Replays"),
            ("Select several", "SelectReplays"),
            ("Select all", "SelectReplays"),
            ("Delete the selected", "Delete"),
        ],
    );
}

/// Makes the page's clock stand still, except when `pass(ticks)` is called.
const STOP_THE_CLOCK: &str = "
    const real = performance.now.bind(performance);
    let now = real();
    performance.now = () => now;
    const { survey } = await import('/dragback.js');
    const frame = () => new Promise((done) => (addEventListener('survey', done), survey()));
    window.pass = async (ticks) => {
        for (; ticks > 0; ticks -= 10) {
            await frame();
            now += Math.min(ticks, 10) * 1000 / 60;
            await frame();
        }
        // Bevy reads the clock as a frame ends, and plays that time in the next.
        await frame();
    };
    window.restartClock = () => {
        const offset = now - real();
        performance.now = () => real() + offset;
    };";

/// Presses what the author pressed, tick for tick.
fn follow_author(phone: &mut Phone, trial: Trial) {
    let stick = phone.find("Move").unwrap();
    let buttons = [
        (Button::Pass, "Pass"),
        (Button::Shoot, "Shoot"),
        (Button::Skill, "Drag\nback"),
        (Button::Sprint, "Sprint"),
    ];
    let buttons = buttons.map(|(button, label)| (button, phone.find(label)));
    let fingers = |input: Input| {
        let turns = input
            .direction()
            .map(|it| f64::from(it.index()) / f64::from(Direction::COUNT));
        let (up, right) = turns.map_or((0.0, 0.0), |turns| {
            (turns * std::f64::consts::TAU).sin_cos()
        });
        let held = buttons.map(|(button, place)| place.filter(|_| input.holds(button)));
        [
            &[Some([stick[0] + 36.0 * right, stick[1] - 36.0 * up])],
            &held[..],
        ]
        .concat()
    };
    let author = Ghost::author(trial).unwrap();
    let inputs = Vec::from_iter(author.replay().rows().iter().map(|row| row[Trial::RUNNER]));
    phone.run(STOP_THE_CLOCK);
    phone.touch(&fingers(Input::default()));
    for same in inputs.chunk_by(|a, b| a == b) {
        phone.touch(&fingers(same[0]));
        phone.run(&format!("await pass({})", same.len()));
    }
    phone.touch(&[]);
    phone.picture(&format!("{trial}-end"));
    phone.run("restartClock()");
}

#[test]
#[ignore = "tools/test-page"]
fn the_course_for_each_move_is_finished_by_touch_in_its_authors_time() {
    let (display, home) = (Display::new(), Home::new());
    let mut visit = Visit::new(&display, &home);
    let courses = Vec::from_iter(Trial::ALL.into_iter().filter(|&it| it < Trial::Tour));
    let phone = &mut open(&mut visit, LANDSCAPE);
    tour(
        phone,
        &[
            ("TIME TRIALS", "Trials"),
            (&courses[0].courses()[0].title, "Match"),
        ],
    );
    for (&trial, size) in courses
        .iter()
        .zip([PORTRAIT, LANDSCAPE].into_iter().cycle())
    {
        if trial != courses[0] {
            phone.go("Next", "Match");
        }
        phone.turn(size);
        phone.settle();
        phone.check(&trial.to_string());
        follow_author(phone, trial);
        phone.browser.reach("Finish");
    }
    phone.check_sizes("Finish");

    let files = visit.files();
    let runs = files
        .iter()
        .filter(|(path, _)| path.starts_with("dragback/replays/"));
    let result = |ghost: Ghost| (ghost.result().trial().clone(), ghost.result().time());
    let runs = runs.map(|(_, bytes)| Ghost::new(Replay::from_bytes(bytes).unwrap()).unwrap());
    let authors = courses.iter().map(|&trial| Ghost::author(trial).unwrap());
    assert_eq!(
        Vec::from_iter(runs.map(result)),
        Vec::from_iter(authors.map(result))
    );
}
