//! The replay browser, the viewer and time trials, worked by simulated keys and gamepads.

use std::path::PathBuf;

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::window::FileDragAndDrop;

use super::*;
use crate::drive::{Recording, Repeat, Solo, Viewer};
use crate::replay::{Audit, Replay};
use crate::sim::{Seat, State, Tick, Trial};
use crate::trial::{Ghost, Records, RunResult};
use crate::ui::{TrialTuning, start_trial, watch};

const MATCH: &[u8] = include_bytes!("../../../tests/golden/brawl.dragback");

impl Couch {
    pub(super) fn key(&mut self, key_code: KeyCode, logical_key: Key, state: ButtonState) {
        let text = match &logical_key {
            Key::Character(text) => Some(text.clone()),
            _ => None,
        };
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
        self.wait(2);
    }

    /// Taps keys: `<`, `>`, `^` and `_` are the arrows, `!` is Enter and `~` is Escape.
    #[track_caller]
    pub(super) fn tap(&mut self, keys: &str, screen: Screen) {
        for key in keys.chars() {
            let logical = match key {
                '<' => Key::ArrowLeft,
                '>' => Key::ArrowRight,
                '^' => Key::ArrowUp,
                '_' => Key::ArrowDown,
                '!' => Key::Enter,
                '~' => Key::Escape,
                letter => Key::Character(letter.to_string().into()),
            };
            let code = if key == 'r' {
                KeyCode::KeyR
            } else {
                KeyCode::F1
            };
            self.key(code, logical.clone(), ButtonState::Pressed);
            self.key(code, logical, ButtonState::Released);
        }
        assert_eq!(self.screen(), screen, "after {keys}");
    }

    fn run_right(&mut self, frames: u32) {
        self.key(KeyCode::KeyD, Key::Dead(None), ButtonState::Pressed);
        self.wait(frames);
        self.key(KeyCode::KeyD, Key::Dead(None), ButtonState::Released);
    }

    pub(super) fn state(&self) -> State {
        *self.app.world().resource::<Presentation>().state()
    }

    pub(super) fn viewer(&self) -> &Viewer {
        self.app.world().resource()
    }

    pub(super) fn replays(&self) -> Vec<PathBuf> {
        crate::store::list(&self.folder.path().join("replays")).unwrap()
    }

    pub(super) fn watching() -> Self {
        let mut couch = Self::new();
        watch(couch.app.world_mut(), "cup.dragback", MATCH);
        couch.wait(3);
        couch
    }

    /// Presses what the author's ghost pressed, by gamepad, from its row `from` up to `to`.
    pub(super) fn follow_author(&mut self, pad: Entity, trial: Trial, from: usize, to: usize) {
        let rows = Ghost::author(trial).unwrap().replay().rows().to_vec();
        for row in rows.iter().take(to).skip(from) {
            let (input, stick) = (row[Trial::RUNNER], row[Trial::RUNNER].stick());
            let stick = stick.unwrap_or_default();
            for (button, is_held) in [
                (A, input.holds(Button::Pass)),
                (X, input.holds(Button::Shoot)),
                (B, input.holds(Button::Skill)),
                (GamepadButton::RightTrigger, input.holds(Button::Sprint)),
                (RIGHT, stick.x > default()),
                (LEFT, stick.x < default()),
                (UP, stick.y > default()),
                (DOWN, stick.y < default()),
            ] {
                let change = RawGamepadButtonChangedEvent::new(pad, button, is_held.into());
                (self.app.world_mut()).write_message(RawGamepadEvent::Button(change));
            }
            self.wait(1);
        }
    }
}

fn state_at(tick: u32) -> State {
    let mut found = None;
    let keep = |state: &State, _: &_| found = found.or((state.tick.0 == tick).then_some(*state));
    Replay::from_bytes(MATCH).unwrap().play(keep).unwrap();
    found.unwrap()
}

#[test]
fn keys_seek_step_back_take_over_and_save() {
    let mut couch = Couch::watching();
    let middle = couch.viewer().end().0 / 2;
    couch.tap(" 5", Screen::Viewer);
    assert_eq!(couch.state(), state_at(middle));
    couch.tap("j<<<>", Screen::Viewer);
    let tick = middle - 302;
    assert_eq!(couch.state(), state_at(tick));

    couch.tap("fft", Screen::TakeOver);
    couch.tap("!", Screen::Match);
    couch.wait(30);
    assert!(couch.state().tick.0 == tick && couch.replays().is_empty());
    couch.run_right(200);
    let crashed = Replay::open(&couch.replays()[0]).unwrap();
    assert!(couch.state().tick.0 - crashed.end().0 < 120 && !crashed.is_standard());
    couch.tap("~", Screen::Pause);
    let end = couch.state();
    couch.tap("_!", Screen::Viewer);

    let [original, saved] = [MATCH, &std::fs::read(&couch.replays()[0]).unwrap()]
        .map(|bytes| Replay::from_bytes(bytes).unwrap());
    let (seat, other, at) = (Seat::new(1).unwrap(), Trial::RUNNER, tick as usize);
    assert_eq!((saved.verify(), couch.viewer().end()), (Ok(end), end.tick));
    assert_eq!(saved.rows()[..at], original.rows()[..at]);
    assert_eq!(
        saved.rows()[at + 99][other],
        original.rows()[at + 99][other]
    );
    let right = Input::default().with_direction(Some(Direction::new(0)));
    assert_eq!(saved.rows()[at + 99][seat], right);
    let edit = Audit::of(&saved).edits[0];
    assert_eq!((edit.tick, edit.seat), (Tick(tick), seat));
}

#[test]
fn a_take_over_against_bots_can_be_discarded_and_leaves_no_file() {
    let mut couch = Couch::watching();
    couch.tap(" 3t__>^^!", Screen::Match);
    let tick = couch.state().tick;
    couch.run_right(300);
    let played = couch.app.world().resource::<Solo>().replay().clone();
    let (original, last) = (
        Replay::from_bytes(MATCH).unwrap(),
        played.end().0 as usize - 1,
    );
    assert_ne!(played.rows()[last].0[5..], original.rows()[last].0[5..]);
    couch.tap("~__!", Screen::Match);
    assert_eq!(couch.state().tick, tick);
    couch.run_right(10);
    couch.tap("~^!", Screen::Viewer);
    assert!(couch.state().tick == tick && couch.replays().is_empty());
}

#[test]
fn it_plays_at_any_speed_either_way_and_stays_in_its_loop() {
    let mut couch = Couch::watching();
    for (keys, ticks) in [("5____", 3), ("^^^^^^^^5", 480), ("r5", -480)] {
        couch.tap(keys, Screen::Viewer);
        let before = couch.state().tick.0;
        couch.wait(30);
        let now = couch.state();
        assert!(now.tick.0.abs_diff(before.saturating_add_signed(ticks)) <= 1);
        assert_eq!(now, state_at(now.tick.0));
    }

    couch.tap(" 3o2or", Screen::Viewer);
    let Repeat::Between(from, to) = couch.viewer().repeat() else {
        panic!("both ends were set");
    };
    for _ in 0..100 {
        couch.wait(1);
        assert!((from..=to).contains(&couch.state().tick) && couch.viewer().is_playing());
    }
    couch.tap("o", Screen::Viewer);
    couch.wait(400);
    assert!(couch.state().is_over() && !couch.viewer().is_playing());
    couch.tap("t", Screen::Viewer);

    // Two keys in one frame.
    let typed = Key::Character("0.".into());
    couch.key(KeyCode::F1, typed, ButtonState::Pressed);
    assert_eq!(couch.state().tick, couch.viewer().analysis.contests[0].0);
}

#[test]
fn a_gamepad_alone_watches_a_match_from_its_results_and_the_browser_and_deletes_it() {
    let mut couch = Couch::new();
    let folder = couch.folder.path().join("replays");
    (couch.app).insert_resource(Recording::new(None, Some(folder.clone()), folder));
    let pad = couch.plug_in();
    couch.press(pad, &[A, A], Screen::Match);
    couch.wait(60);
    couch.press(pad, &[START], Screen::Pause);
    couch.wait(120);
    couch.press(pad, &[A], Screen::Match);
    couch.wait(300);
    couch.press(pad, &[DOWN, A], Screen::Viewer);
    couch.press(pad, &[A, GamepadButton::LeftTrigger, RIGHT], Screen::Viewer);
    assert_eq!(couch.state().tick, Tick(1));
    let pauses = &couch.viewer().analysis.audit.pauses;
    assert!(pauses.len() == 1 && (2000..2200).contains(&pauses[0].milliseconds));
    couch.press(pad, &[B, UP, A], Screen::Results);
    assert!(couch.state().is_over());

    couch.press(pad, &[UP, A], Screen::Title);
    couch.press(pad, &[UP, UP, UP, UP, A, A, A], Screen::Viewer);
    couch.press(pad, &[START, UP, A], Screen::Replays);
    couch.press(pad, &[A, DOWN, DOWN, A, A], Screen::Replay);
    assert_eq!(couch.replays().len(), 1);
    couch.press(pad, &[DOWN, DOWN, A, DOWN, A], Screen::Replays);
    assert!(couch.replays().is_empty());
}

#[test]
fn a_dropped_file_opens_unless_it_is_bad_or_a_match_is_on() {
    let mut couch = Couch::new();
    let drop = |couch: &mut Couch, bytes: &[u8], screen| {
        let (window, path_buf) = (Entity::PLACEHOLDER, couch.folder.path().join("dropped"));
        std::fs::write(&path_buf, bytes).unwrap();
        (couch.app.world_mut()).write_message(FileDragAndDrop::DroppedFile { window, path_buf });
        couch.wait(3);
        assert_eq!(couch.screen(), screen);
    };
    drop(&mut couch, b"a photo", Screen::Trouble);
    couch.tap("!", Screen::Title);
    drop(&mut couch, MATCH, Screen::Viewer);
    couch.tap("~^!!", Screen::Lobby);

    // A kick-off ends the viewer, and then nothing opens it.
    drop(&mut couch, MATCH, Screen::Viewer);
    let mut machine = couch.app.world_mut().resource_mut::<Machine>();
    machine.lobby_mut().set_ready(true);
    couch.wait(10);
    drop(&mut couch, MATCH, Screen::Match);
    assert_eq!(
        couch
            .app
            .world()
            .resource::<Presentation>()
            .setup
            .options
            .seconds,
        3
    );
}

#[test]
fn a_run_restarts_at_once_and_its_record_has_its_pause_and_can_be_raced() {
    let (mut couch, trial) = (Couch::new(), Trial::Slalom);
    let folder = couch.folder.path().join("replays");
    (couch.app).insert_resource(Recording::new(None, Some(folder.clone()), folder));
    let pad = couch.plug_in();
    couch.tap("^^^^^^!!", Screen::Match);
    couch.run_right(40);
    couch.tap("r", Screen::Match);
    assert!(couch.state().tick < Tick(5));

    couch.follow_author(pad, trial, 0, usize::MAX);
    couch.wait(90);
    assert_eq!(couch.screen(), Screen::Finish);
    let best = Records::open(couch.folder.path(), trial).bests().time();
    assert_eq!(best, Ghost::author(trial).unwrap().result().time());
    assert_eq!(couch.replays().len(), 1);
    couch.tap("~", Screen::Trials);

    couch.tap("~__!!_!", Screen::Match);
    couch.follow_author(pad, trial, 0, 60);
    couch.tap("~", Screen::Pause);
    couch.wait(60);
    couch.tap("~", Screen::Match);
    let pauses = Vec::from_iter(couch.app.world().resource::<Solo>().replay().pauses());
    assert!(matches!(pauses[..], [(_, 1000..1200)]), "{pauses:?}");
}

#[test]
fn quitting_in_mid_run_keeps_its_best_segments() {
    let (mut couch, trial) = (Couch::new(), Trial::Slalom);
    let pad = couch.plug_in();
    start_trial(couch.app.world_mut(), trial, None, None);
    couch.wait(3);
    couch.follow_author(pad, trial, 0, 200);
    crate::drive::quit(couch.app.world_mut());
    couch.wait(3);
    let kept = crate::store::list(&couch.folder.path().join("records/slalom")).unwrap();
    assert_eq!(kept.len(), 1);
}

#[test]
fn a_tuned_run_keeps_its_replay_and_earns_no_record() {
    let (mut couch, trial) = (Couch::new(), Trial::Slalom);
    let (folder, pad) = (couch.folder.path().join("replays"), couch.plug_in());
    (couch.app).insert_resource(Recording::new(None, Some(folder.clone()), folder));
    // The course has no pickups, so the author's buttons still finish it.
    let tuning = crate::replay::read_tuning(b"pickup_ticks = 30").unwrap();
    couch.app.insert_resource(TrialTuning(tuning.clone()));
    couch.tap("^^^^^^!!r", Screen::Match);
    couch.follow_author(pad, trial, 0, usize::MAX);
    couch.wait(90);

    assert_eq!(couch.screen(), Screen::Finish);
    let replay = Replay::open(&couch.replays()[0]).unwrap();
    assert_eq!(replay.setup().tuning, tuning);
    assert!(RunResult::of(&replay).unwrap().time().is_some());
    assert!(!couch.folder.path().join("records").exists());
}
