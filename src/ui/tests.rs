//! The screens and the couch, worked by simulated gamepads and keys, with nothing rendered.

use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::prelude::*;

use super::flow::{Flow, Screen};
use super::settings::Control;
use super::{Settings, show_title};
use crate::drive::{DataDir, Machine, Shown, headless_app};
use crate::sim::{Button, Direction, Input, Options};
use crate::view::sound::Volumes;

const A: GamepadButton = GamepadButton::South;
const B: GamepadButton = GamepadButton::East;
const X: GamepadButton = GamepadButton::West;
const UP: GamepadButton = GamepadButton::DPadUp;
const DOWN: GamepadButton = GamepadButton::DPadDown;
const LEFT: GamepadButton = GamepadButton::DPadLeft;
const RIGHT: GamepadButton = GamepadButton::DPadRight;
const START: GamepadButton = GamepadButton::Start;

struct Couch {
    app: App,
    folder: tempfile::TempDir,
}

impl Couch {
    /// The title screen, with matches that last three seconds.
    fn new() -> Self {
        let (mut app, folder) = (headless_app(), tempfile::tempdir().unwrap());
        app.insert_resource(DataDir(folder.path().into()))
            .init_resource::<UiScale>()
            .init_resource::<Volumes>()
            .init_resource::<Clipboard>()
            .add_message::<CursorMoved>()
            .add_plugins((
                bevy::input::InputPlugin,
                crate::view::direction,
                super::plugin,
            ));
        let world = app.world_mut();
        world.spawn(Window::default());
        world.resource_mut::<Settings>().remember(Options {
            seconds: 3,
            overtime_seconds: Some(0),
            ..default()
        });
        show_title(world);
        let mut couch = Self { app, folder };
        couch.wait(3);
        couch
    }

    fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    fn connect(&mut self, pad: Entity, connection: GamepadConnection) {
        self.app
            .world_mut()
            .write_message(GamepadConnectionEvent::new(pad, connection));
        self.wait(3);
    }

    fn plug_in(&mut self) -> Entity {
        let pad = self.app.world_mut().spawn_empty().id();
        self.connect(
            pad,
            GamepadConnection::Connected {
                name: "Pad".into(),
                vendor_id: None,
                product_id: None,
            },
        );
        pad
    }

    fn set(&mut self, pad: Entity, button: GamepadButton, value: f32) {
        let change = RawGamepadButtonChangedEvent::new(pad, button, value);
        self.app
            .world_mut()
            .write_message(RawGamepadEvent::Button(change));
        self.wait(2);
    }

    /// Presses each button in turn, and checks where that leads.
    #[track_caller]
    fn press(&mut self, pad: Entity, buttons: &[GamepadButton], screen: Screen) {
        for &button in buttons {
            self.set(pad, button, 1.0);
            self.set(pad, button, 0.0);
        }
        assert_eq!(self.screen(), screen);
    }

    fn screen(&self) -> Screen {
        self.app.world().resource::<Flow>().screen
    }

    /// What each person's seat is holding.
    fn held(&mut self) -> Vec<Input> {
        self.wait(2);
        let shown = self.app.world().resource::<Shown>();
        let row = shown.stepped(shown.state().tick).unwrap().row;
        shown.local.iter().map(|&seat| row[seat]).collect()
    }
}

#[test]
fn a_gamepad_alone_goes_from_the_title_through_a_match_to_a_rematch_and_back() {
    let mut couch = Couch::new();
    let pad = couch.plug_in();
    couch.press(pad, &[A], Screen::Lobby);
    couch.press(pad, &[UP, UP, A], Screen::Options);
    couch.press(pad, &[LEFT, B], Screen::Lobby);
    couch.press(pad, &[DOWN, DOWN, A], Screen::Match);
    assert_eq!(couch.app.world().resource::<Shown>().setup.options.size, 4);

    couch.press(pad, &[B], Screen::Match);
    couch.press(pad, &[START], Screen::Pause);
    couch.wait(600);
    couch.press(pad, &[A], Screen::Match);
    couch.wait(330);
    assert_eq!(couch.screen(), Screen::Results);
    couch.press(pad, &[A], Screen::Match);
    assert_eq!(couch.app.world().resource::<Machine>().matches(), 2);
    couch.press(pad, &[START, UP, UP, A, B], Screen::Title);
}

#[test]
fn a_gamepad_alone_works_every_screen_under_the_title() {
    let mut couch = Couch::new();
    let pad = couch.plug_in();
    couch.press(pad, &[DOWN, A], Screen::Host);
    couch.press(pad, &[UP, UP, A], Screen::Typing);
    couch.press(pad, &[A], Screen::Typing);
    couch.press(pad, &[B, B, DOWN, A], Screen::Join);
    couch.press(pad, &[DOWN, A], Screen::Typing);
    couch.press(pad, &[B, B, DOWN, A], Screen::Help);
    couch.press(pad, &[B, DOWN, A], Screen::Settings);

    // Clear the name, and spell "ed".
    couch.press(
        pad,
        &[A, RIGHT, RIGHT, RIGHT, A, DOWN, RIGHT, A, LEFT, A],
        Screen::Typing,
    );
    couch.press(pad, &[UP, LEFT, LEFT, LEFT, A], Screen::Settings);
    couch.press(pad, &[DOWN, A], Screen::Controls);
    couch.press(
        pad,
        &[LEFT, DOWN, DOWN, DOWN, DOWN, DOWN, A, X, B],
        Screen::Settings,
    );
    couch.press(pad, &[DOWN, LEFT, B], Screen::Title);

    let saved = std::fs::read_to_string(couch.folder.path().join("settings.toml")).unwrap();
    let saved: Settings = toml::from_str(&saved).unwrap();
    assert_eq!(
        (saved.name.to_string(), saved.volume.effects),
        ("ed".into(), 7)
    );
    assert_eq!(
        [Control::Pass, Control::Shoot].map(|c| saved.controls.button(c)),
        [X, A]
    );
}

#[test]
fn people_join_with_a_press_and_a_bot_covers_for_a_gamepad_that_goes() {
    let mut couch = Couch::new();
    let pad = couch.plug_in();
    couch.press(pad, &[A, X], Screen::Lobby);
    couch
        .app
        .world_mut()
        .resource_mut::<ButtonInput<KeyCode>>()
        .press(KeyCode::KeyK);
    couch.wait(2);
    couch.press(pad, &[A], Screen::Match);

    couch
        .app
        .world_mut()
        .resource_mut::<ButtonInput<KeyCode>>()
        .press(KeyCode::KeyW);
    couch.set(pad, A, 1.0);
    let nothing = Input::default();
    let up = nothing.with_direction(Some(Direction::new(8)));
    assert_eq!(
        couch.held(),
        [up, nothing.with(Button::Pass), nothing.with(Button::Shoot)]
    );

    couch.connect(pad, GamepadConnection::Disconnected);
    assert!(couch.held()[1].is_bot());
    let another = couch.plug_in();
    couch.set(another, X, 1.0);
    assert_eq!(couch.held()[1], nothing.with(Button::Shoot));
}
