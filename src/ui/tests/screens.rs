//! What the screens say, and that their keys do what they say.

use bevy::input::ButtonState;
use bevy::input::keyboard::Key;

use super::*;
use crate::drive::Pilot;
use crate::sim::{Level, Tick, Trial};
use crate::trial::Ghost;
use crate::ui::{start_trial, watch_replay};

impl Couch {
    pub(super) fn settings_mut(&mut self) -> Mut<'_, Settings> {
        self.app.world_mut().resource_mut()
    }

    fn begin_trial(&mut self, trial: Trial) {
        start_trial(self.app.world_mut(), trial, None, None);
        self.wait(5);
    }
}

#[test]
fn numbers_stop_at_their_ends() {
    let mut couch = Couch::new();
    couch.settings_mut().interface_percent = 105;
    couch.tap("^^!__>>>!_<<<<<<<___>>>~", Screen::Title);
    let settings = couch.settings_mut().clone();
    assert_eq!((settings.volume.effects, settings.volume.crowd), (10, 0));
    assert_eq!(settings.interface_percent, 125);

    couch.tap("__!^^!>_>>>>>>_<", Screen::Options);
    let options = couch.settings_mut().options();
    assert_eq!(
        (options.size, options.seconds, options.goal_limit),
        (5, 600, None)
    );
}

#[test]
fn the_lobby_sums_up_the_goal_limit_and_golden_goal() {
    let mut couch = Couch::new();
    couch.tap("!^^!__>>~", Screen::Lobby);
    assert!(couch.reads("Brawl, 0:03, first to 3, no golden goal, normal bots"));
}

#[test]
fn controls_opens_on_the_hinted_keys_and_the_hints_follow_either_set() {
    let mut couch = Couch::new();
    couch.tap("^^!_!", Screen::Controls);
    assert!(["W", "J", "K", "Space"].iter().all(|key| couch.reads(key)));
    couch.tap("_____!", Screen::Controls);
    couch.hit(&[KeyCode::KeyP]);
    // Shoot, in the first set.
    couch.tap("^^^^^>______!", Screen::Controls);
    couch.hit(&[KeyCode::KeyO]);
    couch.tap("~~__!!", Screen::Match);
    couch.wait(30);
    assert_eq!(
        ["P", "O", "J", "K"].map(|key| couch.reads(key)),
        [true, true, false, false]
    );
}

#[test]
fn a_bound_key_neither_restarts_a_run_nor_works_the_overlay() {
    let mut couch = Couch::new();
    let bind = |couch: &mut Couch, control, key| {
        assert!(couch.settings_mut().controls.bind_key(0, control, key));
    };
    bind(&mut couch, Control::Call, KeyCode::Backspace);
    bind(&mut couch, Control::Sprint, KeyCode::F8);
    couch.begin_trial(Trial::Slalom);
    couch.hit(&[KeyCode::KeyD, KeyCode::F2, KeyCode::F8]);
    couch.wait(40);
    couch.hit(&[KeyCode::Backspace]);
    assert!(couch.state().tick > Tick(40));
    couch.hit(&[KeyCode::KeyR]);
    assert!(couch.state().tick < Tick(5));
}

#[test]
fn a_button_that_works_the_lobby_adds_no_player_though_it_is_bound_to_shoot() {
    let mut couch = Couch::new();
    couch.settings_mut().controls.bind_button(Control::Shoot, A);
    let pad = couch.plug_in();
    let people = |couch: &Couch| {
        couch
            .app
            .world()
            .resource::<Machine>()
            .lobby()
            .choices()
            .len()
    };
    couch.press(pad, &[A, DOWN, DOWN, A], Screen::Lobby);
    assert_eq!(people(&couch), 1);
    couch.press(pad, &[X], Screen::Lobby);
    assert_eq!(people(&couch), 2);
}

#[test]
fn the_viewers_letters_work_in_cyrillic_and_not_with_ctrl() {
    let mut couch = Couch::watching();
    let hit = |couch: &mut Couch, typed: &str| {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            couch.key(KeyCode::KeyR, Key::Character(typed.into()), state);
        }
        couch.viewer().is_reversed
    };
    assert!(hit(&mut couch, "к"));
    couch.key(KeyCode::ControlLeft, Key::Control, ButtonState::Pressed);
    assert!(hit(&mut couch, "r"));
    couch.key(KeyCode::ControlLeft, Key::Control, ButtonState::Released);
    assert!(!hit(&mut couch, "r"));
}

#[test]
fn esc_is_offered_only_where_it_goes_back() {
    let mut couch = Couch::new();
    assert!(!couch.reads("Esc"));
    couch.tap("!", Screen::Lobby);
    assert!(couch.reads("Esc"));

    let mut couch = Couch::watching();
    couch.tap(" 9t!", Screen::Match);
    couch.hit(&[KeyCode::KeyD]);
    while couch.screen() == Screen::Match {
        couch.wait(10);
    }
    couch.tap("~", Screen::Finish);
    assert!(couch.reads("Enter") && !couch.reads("Esc"));
}

#[test]
fn a_course_hints_only_at_its_own_move() {
    let hints = [
        "Pass",
        "Shoot",
        "Dragback",
        "Pass; hold to lob",
        "Hold, aim at a corner, let go",
    ];
    for (trial, wanted) in [
        (Trial::Slalom, None),
        (Trial::Walls, Some(hints[0])),
        (Trial::Curl, Some(hints[1])),
        (Trial::Gauntlet, Some(hints[2])),
        (Trial::Keeper, Some(hints[4])),
    ] {
        let mut couch = Couch::new();
        couch.begin_trial(trial);
        let shown = Vec::from_iter(hints.into_iter().filter(|hint| couch.reads(hint)));
        assert_eq!(shown, Vec::from_iter(wanted), "{trial}");
    }
}

#[test]
fn the_viewer_offers_contests_and_players_in_a_match_only() {
    let mut couch = Couch::watching();
    for is_match in [true, false] {
        for chip in ["Contest", "Nobody", "Statistics"] {
            assert_eq!(couch.reads(chip), is_match, "{chip}");
        }
        couch.tap("f~", Screen::ViewerMenu);
        assert_eq!(couch.viewer().focus.is_some(), is_match);
        assert_eq!(couch.reads("Next contested ball"), is_match);
        let run = Ghost::author(Trial::Gauntlet).unwrap().replay().clone();
        watch_replay(couch.app.world_mut(), "run", run);
        couch.wait(3);
    }
}

#[test]
fn shift_sprints_for_someone_alone_at_the_keyboard_and_two_have_other_keys() {
    let sprinting = |joins: bool, key| {
        let mut couch = Couch::new();
        couch.tap("!", Screen::Lobby);
        couch.hit(&[if joins { KeyCode::KeyK } else { KeyCode::F1 }]);
        couch.tap("!", Screen::Match);
        couch.key(key, Key::Dead(None), ButtonState::Pressed);
        Vec::from_iter(couch.held().iter().map(|it| it.holds(Button::Sprint)))
    };
    assert_eq!(sprinting(false, KeyCode::ShiftRight), [true]);
    assert_eq!(sprinting(true, KeyCode::ShiftRight), [false, false]);
    assert_eq!(sprinting(true, KeyCode::Space), [true, false]);
    assert_eq!(sprinting(true, KeyCode::KeyM), [false, true]);
}

#[test]
fn menus_and_hints_name_a_playstation_pads_own_buttons() {
    let mut couch = Couch::new();
    let pad = couch.app.world_mut().spawn_empty().id();
    let (name, vendor_id, product_id) = ("Wireless Controller".into(), Some(0x054c), None);
    couch.connect(
        pad,
        GamepadConnection::Connected {
            name,
            vendor_id,
            product_id,
        },
    );
    couch.press(pad, &[A], Screen::Lobby);
    assert_eq!(
        ["×", "○", "A"].map(|it| couch.reads(it)),
        [true, true, false]
    );
    couch.press(pad, &[A], Screen::Match);
    assert_eq!(
        ["□", "R1", "RB"].map(|it| couch.reads(it)),
        [true, true, false]
    );
}

#[test]
fn conceding_counts_down_can_be_taken_back_and_does_not_outlast_its_match() {
    let mut couch = Couch::new();
    couch.settings_mut().remember(Options::default());
    couch.tap("!!~^^^!", Screen::Match);
    couch.wait(30);
    assert!(couch.reads("Home concede in 3…"));
    couch.tap("~^^^!", Screen::Match);
    couch.wait(300);
    couch.tap("~^^^!", Screen::Match);
    couch.wait(500);
    assert!(couch.screen() == Screen::Results && couch.reads("Home conceded."));
    assert!(!couch.reads("Play hard bots"));
    couch.tap("!", Screen::Match);
    couch.wait(300);
    assert!(!couch.state().is_over());
}

#[test]
fn beating_the_bots_offers_the_next_level_and_remembers_it() {
    let mut couch = Couch::new();
    couch.settings_mut().remember(Options {
        size: 1,
        seconds: 60,
        bots: Level::Easy,
        ..default()
    });
    couch.app.insert_resource(Pilot::autopilot(Level::Expert));
    couch.tap("!!", Screen::Match);
    while couch.screen() != Screen::Results {
        couch.wait(100);
    }
    couch.wait(100);
    assert!(couch.reads("You beat the easy bots. Try normal next."));
    couch.tap("_!", Screen::Match);
    let playing = couch
        .app
        .world()
        .resource::<Presentation>()
        .setup
        .options
        .bots;
    assert_eq!(
        [playing, couch.settings_mut().options().bots],
        [Level::Normal; 2]
    );
}
