//! Fingers on the glass, and being interrupted as a phone is.

use bevy::input::touch::TouchPhase::{self, Canceled, Ended, Moved, Started};
use bevy::picking::pointer::PointerId;

use super::*;
use crate::drive::AppMode;
use crate::sim::Tick;
use crate::ui::Bookmark;
use crate::ui::menu::Target;

/// Places in a window of 844 by 390.
const STICK: Vec2 = vec2(120.0, 280.0);
const SPRINT: Vec2 = vec2(788.0, 334.0);
const PASS: Vec2 = vec2(692.0, 340.0);
const SHOOT: Vec2 = vec2(710.0, 252.0);

impl Couch {
    fn phone() -> Self {
        let mut couch = Self::new();
        let world = couch.app.world_mut();
        world
            .query::<&mut Window>()
            .single_mut(world)
            .unwrap()
            .resolution = (844, 390).into();
        couch
            .finger(9, Started, Vec2::ZERO)
            .finger(9, Ended, Vec2::ZERO)
            .wait(3);
        couch
    }

    fn phone_in_a_match() -> Self {
        let (mut couch, settings) = (Self::phone(), RoomSettings::new(default(), 0));
        start_alone(
            couch.app.world_mut(),
            Node::alone(vec![PlayerChoice::default()], settings),
        );
        couch.wait(10);
        couch
    }

    fn finger(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> &mut Self {
        let (window, force) = (Entity::PLACEHOLDER, None);
        self.app.world_mut().write_message(TouchInput {
            phase,
            position,
            window,
            force,
            id,
        });
        self
    }
}

fn running(direction: u8) -> Input {
    Input::default().with_direction(Some(Direction::new(direction)))
}

#[test]
fn the_stick_starts_under_the_thumb_reaches_every_direction_and_follows_it() {
    let mut couch = Couch::phone_in_a_match();
    assert_eq!(couch.finger(0, Started, STICK).held(), [Input::default()]);
    for index in 0..Direction::COUNT {
        let lean =
            Vec2::from_angle(std::f32::consts::TAU * f32::from(index) / 32.0) * vec2(30.0, -30.0);
        assert_eq!(
            couch.finger(0, Moved, STICK + lean).held(),
            [running(index)]
        );
    }
    couch
        .finger(0, Moved, STICK)
        .finger(0, Moved, STICK + Vec2::X * 300.0);
    assert_eq!(
        couch.finger(0, Moved, STICK + Vec2::X * 240.0).held(),
        [running(16)]
    );
    assert_eq!(couch.finger(0, Canceled, STICK).held(), [Input::default()]);
}

#[test]
fn a_held_button_outlasts_a_straying_thumb_and_sprint_slides_onto_another() {
    let mut couch = Couch::phone_in_a_match();
    couch
        .finger(0, Started, STICK)
        .finger(0, Moved, STICK + Vec2::X * 30.0);
    couch.finger(1, Started, SHOOT).finger(1, Moved, PASS);
    assert_eq!(couch.held(), [running(0).with(Button::Shoot)]);
    couch
        .finger(1, Ended, PASS)
        .finger(1, Started, SPRINT)
        .finger(1, Moved, PASS);
    assert_eq!(
        couch.held(),
        [running(0).with(Button::Sprint).with(Button::Pass)]
    );
}

#[test]
fn a_tap_within_one_frame_counts_once_and_a_left_hander_has_it_all_mirrored() {
    let mut couch = Couch::phone_in_a_match();
    couch.settings_mut().touch.left_handed = true;
    let mirrored = |place: Vec2| place.with_x(844.0 - place.x);
    couch
        .finger(0, Started, mirrored(PASS))
        .finger(0, Ended, mirrored(PASS));
    couch
        .finger(1, Started, SPRINT)
        .finger(1, Moved, SPRINT - Vec2::Y * 30.0);
    assert_eq!(couch.held(), [running(8)]);
    let world = couch.app.world();
    let rows = world
        .resource::<Machine>()
        .current()
        .unwrap()
        .history()
        .replay()
        .rows();
    let seat = world.resource::<Presentation>().local[0];
    assert_eq!(
        rows.iter()
            .filter(|row| row[seat].holds(Button::Pass))
            .count(),
        1
    );
}

#[test]
fn an_item_is_chosen_as_the_finger_lifts_unless_it_has_dragged() {
    let mut couch = Couch::phone();
    for (moved, end, screen) in [
        (40.0, Ended, Screen::Title),
        (0.0, Canceled, Screen::Title),
        (4.0, Ended, Screen::Lobby),
    ] {
        couch.put_down(PointerId::Touch(0), Target::Item(0));
        couch.finger(0, Started, STICK).wait(5);
        assert_eq!(couch.screen(), Screen::Title);
        couch
            .finger(0, Moved, STICK + Vec2::X * moved)
            .finger(0, end, STICK)
            .wait(5);
        assert_eq!(couch.screen(), screen);
    }
}

#[test]
fn a_bookmark_brings_a_match_or_a_replay_back_to_the_same_tick_in_another_app() {
    let mut watching = Couch::watching();
    watching.tap(" 5", Screen::Viewer);
    for (mut couch, mode) in [
        (Couch::phone_in_a_match(), AppMode::TakeOver),
        (watching, AppMode::Replay),
    ] {
        couch.wait(200);
        crate::ui::pause(couch.app.world_mut());
        couch.wait(3);
        let mut reloaded = Couch::new();
        assert!(Bookmark::of(reloaded.app.world()).is_none());
        Bookmark::of(couch.app.world())
            .unwrap()
            .open(reloaded.app.world_mut());
        reloaded.wait(30);
        assert_eq!(AppMode::of(reloaded.app.world()), mode);
        assert!(couch.state().tick > Tick(200));
        assert_eq!(reloaded.state(), couch.state());
    }
}
