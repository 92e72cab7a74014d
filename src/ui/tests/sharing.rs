//! The editor, drills, comparing, scripts, the list's filter and leaderboards.

use bevy::window::FileDragAndDrop;

use super::*;
use crate::replay::{Link, Replay};
use crate::sim::{Setup, Tick, Track, Trial};
use crate::store;
use crate::trial::{Newcomer, Shelf};
use crate::ui::editor::Draft;
use crate::ui::viewer::take_over::TakenOver;
use crate::ui::{open_link, start_trial};
use crate::view::Ghosts;

const Y: GamepadButton = GamepadButton::North;

fn clumsy(trial: Trial, seed: u64) -> Replay {
    Newcomer::play(Setup::for_trial(trial), seed, usize::MAX)
}

impl Couch {
    fn draft(&self) -> String {
        self.app.world().resource::<Draft>().course().to_string()
    }

    fn store(&self, name: &str, replay: &Replay) {
        store::replace(
            &self.folder.path().join("replays").join(name),
            &replay.to_bytes(),
        )
        .unwrap();
    }
}

#[test]
fn a_gamepad_alone_builds_a_course_undoes_a_change_and_sets_its_medals_by_finishing_it() {
    let mut couch = Couch::new();
    let pad = couch.plug_in();
    couch.press(
        pad,
        &[DOWN, DOWN, DOWN, DOWN, A, UP, UP, UP, UP, UP, A, A],
        Screen::Editor,
    );
    couch.press(pad, &[A], Screen::AddPiece);
    couch.press(pad, &[A, A, RIGHT, RIGHT, A], Screen::Editor);
    let built = couch.draft();
    assert!(built.ends_with("gate 1,-1.5 1,1.5\n"), "{built}");
    couch.press(pad, &[X], Screen::Editor);
    assert_eq!(couch.draft().matches("gate").count(), 1);
    couch.press(pad, &[GamepadButton::LeftTrigger, Y], Screen::Match);
    assert_eq!(couch.draft(), built);

    couch.set(pad, RIGHT, 1.0);
    couch.wait(300);
    couch.set(pad, RIGHT, 0.0);
    couch.press(pad, &[], Screen::Finish);
    couch.press(pad, &[DOWN, A], Screen::Editor);
    couch.press(pad, &[START, UP, A], Screen::Courses);
    let shelf = Shelf::in_folder(couch.folder.path());
    let [(_, Ok(course))] = &shelf.courses()[..] else {
        panic!("one course is stored");
    };
    let author = shelf.author(&course.clone().into()).unwrap();
    assert!(course.author.is_some() && author.result().time() == course.author);
}

#[test]
fn editing_a_file_that_was_typed_leaves_it_as_it_is() {
    let (mut couch, typed) = (Couch::new(), "# Mine\ntitle Typed\ngate 9,-2 9,2\n");
    let path = couch.folder.path().join("courses/typed.course");
    store::replace(&path, typed.as_bytes()).unwrap();
    couch.tap("____!^^^^^!_!_!", Screen::Editor);
    couch.tap("a!", Screen::Editor);
    assert_eq!(std::fs::read_to_string(path).unwrap(), typed);
    assert_eq!(Shelf::in_folder(couch.folder.path()).courses().len(), 2);
}

#[test]
fn a_link_opens_at_its_moment_and_its_run_is_compared_and_drilled() {
    let (mut couch, run) = (Couch::new(), clumsy(Trial::Slalom, 0));
    let link = Link::write(&run, Tick(30), None::<&str>).unwrap();
    open_link(couch.app.world_mut(), &link[..link.len() - 9]);
    couch.tap("", Screen::Title);
    couch.wait(2);
    couch.tap("", Screen::Trouble);
    couch.tap("!", Screen::Title);
    open_link(couch.app.world_mut(), &link);
    assert_eq!(couch.viewer().tick(), Tick(30));
    couch.wait(2);
    couch.tap("g0t", Screen::TakeOver);
    assert_eq!(couch.app.world().resource::<Ghosts>().lines.len(), 2);

    couch.tap("_!", Screen::Match);
    let count = |couch: &Couch| {
        let drill = couch
            .app
            .world()
            .resource::<TakenOver>()
            .drill
            .as_ref()
            .unwrap();
        (drill.successes, drill.tries)
    };
    let pad = couch.plug_in();
    couch.follow_author(pad, Trial::Slalom, 0, 70);
    assert_eq!(count(&couch), (1, 1));
    [UP, DOWN, RIGHT, B, GamepadButton::RightTrigger]
        .into_iter()
        .for_each(|it| couch.set(pad, it, 0.0));
    couch.wait(60);
    couch.press(pad, &[LEFT], Screen::Match);
    couch.tap("r", Screen::Match);
    assert_eq!(
        (count(&couch), couch.state().tick < Tick(9)),
        ((1, 2), true)
    );
    assert!(couch.replays().is_empty());
}

#[test]
fn a_script_is_read_again_when_it_is_saved_and_the_viewer_keeps_its_place() {
    let mut couch = Couch::new();
    let path = couch.folder.path().join("run.txt");
    let save = |couch: &mut Couch, text: &str| {
        std::fs::write(&path, format!("trial slalom\nseat 0\n{text}")).unwrap();
        couch.wait(3);
        couch.state()
    };
    save(&mut couch, "200 right");
    let (window, path_buf) = (Entity::PLACEHOLDER, path.clone());
    (couch.app.world_mut()).write_message(FileDragAndDrop::DroppedFile { window, path_buf });
    couch.wait(3);
    couch.tap(" 5", Screen::Viewer);
    let (before, after) = (couch.state(), save(&mut couch, "300 up"));
    assert!(before.tick == Tick(100) && after.tick == before.tick && after != before);
    assert_eq!(save(&mut couch, "300 sideways"), after);
    assert_eq!(save(&mut couch, "40 down-left").tick, Tick(40));
}

#[test]
fn the_list_is_sorted_by_time_filtered_and_renamed() {
    let mut couch = Couch::new();
    let fast = crate::trial::Ghost::author(Trial::Slalom).unwrap();
    couch.store("2027-01-01_100000.dragback", fast.replay());
    couch.store("2027-01-02_100000.dragback", &clumsy(Trial::Slalom, 0));
    couch.store("2027-01-03_100000.dragback", &clumsy(Trial::Curl, 0));
    couch.tap("^^^^!^^!", Screen::SortReplays);
    couch.tap("<__!SLAL!", Screen::SortReplays);
    couch.wait(3);
    couch.tap("~__!__!", Screen::Typing);
    couch.tap("../Best!", Screen::Replays);
    let names = Vec::from_iter(
        couch
            .replays()
            .iter()
            .map(|it| it.file_name().unwrap().to_owned()),
    );
    assert_eq!(
        (names.len(), names[0].to_str()),
        (3, Some("2027-01-01_100000 ___Best.dragback"))
    );
}

#[test]
fn free_play_keeps_no_record() {
    let mut couch = Couch::new();
    start_trial(couch.app.world_mut(), Track::free_play(), None, None);
    let pad = couch.plug_in();
    couch.follow_author(pad, Trial::Keeper, 0, 200);
    assert!(couch.state().score[0] > 0 && !couch.state().is_over());
    couch.tap("r", Screen::Match);
    assert!(!couch.folder.path().join("records").exists());
}

#[cfg(feature = "server")]
#[test]
fn a_best_run_is_submitted_and_its_entry_is_raced() {
    use crate::server::{Config, Ledger, Server};
    let mut couch = Couch::new();
    let ledger = Some(Ledger::open(&couch.folder.path().join("board"), true).unwrap());
    let server = Server::bind(
        ([127, 0, 0, 1], 0).into(),
        Config {
            ledger,
            ..default()
        },
    );
    let server = server.unwrap().spawn();
    let mut records = crate::trial::Records::open(couch.folder.path(), Trial::Slalom);
    records.submit(&clumsy(Trial::Slalom, 0)).unwrap();
    let url = crate::ui::settings::Spelled(server.address.into());
    couch.app.world_mut().resource_mut::<Settings>().server = Some(url);

    couch.tap("____!^^^^!>", Screen::Board);
    let await_server = |couch: &mut Couch| {
        use crate::ui::trial::Leaderboard;
        for _ in 0..20_000 {
            couch.wait(1);
            if couch.screen() != Screen::Board
                || !couch.app.world().resource::<Leaderboard>().is_asking()
            {
                return couch.wait(2);
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    };
    for keys in ["", "_!", "_"] {
        couch.tap(keys, Screen::Board);
        await_server(&mut couch);
    }
    couch.key(KeyCode::F1, Key::Enter, ButtonState::Pressed);
    await_server(&mut couch);
    assert!(
        couch.screen() == Screen::Match && couch.app.world().resource::<Ghosts>().has("Player")
    );
}
