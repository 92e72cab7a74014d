//! The lesson in a new player's first match.

use super::*;
use crate::bot::Autopilot;
use crate::drive::{DriveSystems, Pads};
use crate::sim::{Level, Mode, Seat};

#[test]
fn each_step_is_passed_in_turn_by_making_its_move() {
    let mut couch = Couch::new();
    couch.settings_mut().remember(Options {
        size: 2,
        seconds: 600,
        bots: Level::Easy,
        mode: Mode::Classic,
        ..default()
    });
    // It presses the player's own buttons, after the real devices have been read.
    let mut hands = Autopilot::new(Seat::ALL[0], Level::Normal);
    let press = move |presentation: If<Res<Presentation>>, mut pads: ResMut<Pads>| {
        pads.hold(0, hands.decide(presentation.state(), &presentation.setup));
    };
    couch.app.add_systems(
        PreUpdate,
        press
            .after(DriveSystems::Receive)
            .before(bevy_ggrs::RunGgrsSystems),
    );
    couch.tap("!!", Screen::Match);
    for (step, title) in (0..).zip(["MOVE", "PASS", "SHOOT", "TACKLE"]) {
        let mut was_shown = false;
        while couch.settings_mut().lesson == step {
            was_shown |= couch.reads(title);
            assert!(!couch.state().is_over(), "stuck at {title}");
            couch.wait(1);
        }
        assert!(was_shown);
    }
    couch.wait(2);
    assert!(!couch.reads("TACKLE"));
}

#[test]
fn it_waits_for_a_player_who_does_nothing_and_the_menu_skips_it_for_good() {
    let mut couch = Couch::new();
    couch.settings_mut().remember(Options::default());
    couch.tap("!!", Screen::Match);
    couch.wait(1200);
    assert_eq!(couch.settings_mut().lesson, 0);
    couch.tap("~___!", Screen::Match);
    let mut couch = Couch::in_folder(couch.folder);
    couch.tap("!!", Screen::Match);
    assert!(!couch.reads("MOVE"));
}
