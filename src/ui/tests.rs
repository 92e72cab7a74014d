//! The screens and the couch, worked by simulated gamepads and keys, with nothing rendered.

mod cup;
mod keeping;
mod lesson;
mod meeting;
mod modes;
mod overlay;
mod pointers;
mod replays_and_trials;
mod screens;
mod sharing;
mod touch;

use std::sync::{Mutex, mpsc};

use bevy::input::ButtonState;
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::Key;
use bevy::prelude::*;

use super::flow::{Flow, Screen};
use super::screens::Trouble;
use super::settings::Control;
use super::{Settings, show_title};
use crate::drive::{
    DataDir, Machine, Presentation, RoomEntry, headless_app, start_alone, start_connected,
    start_in_room,
};
use crate::net::{
    Channel, Failure, Identity, Incoming, Invite, Node, PeerId, PlayerChoice, RoomCode,
    RoomSettings, TICK, Transport,
};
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
        Self::in_folder(tempfile::tempdir().unwrap())
    }

    fn in_folder(folder: tempfile::TempDir) -> Self {
        let mut app = headless_app();
        app.insert_resource(DataDir(folder.path().into()))
            .init_resource::<UiScale>()
            .init_resource::<Volumes>()
            .init_resource::<Clipboard>()
            .add_plugins((
                bevy::input::InputPlugin,
                (PickingPlugin, InteractionPlugin),
                crate::view::scene_plugin,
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
        let presentation = self.app.world().resource::<Presentation>();
        let row = presentation.played(presentation.state().tick).unwrap().row;
        presentation.local.iter().map(|&seat| row[seat]).collect()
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
    assert_eq!(
        couch
            .app
            .world()
            .resource::<Presentation>()
            .setup
            .options
            .size,
        4
    );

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
    couch.press(pad, &[DOWN, A], Screen::Quick);
    couch.press(pad, &[A], Screen::Typing);
    couch.press(pad, &[B, B, DOWN, A], Screen::Host);
    couch.press(pad, &[A], Screen::Consent);
    couch.press(pad, &[B, UP, UP, A], Screen::Internet);
    couch.press(pad, &[B, UP, A], Screen::Typing);
    couch.press(pad, &[A], Screen::Typing);
    couch.press(pad, &[B, B, DOWN, A], Screen::Join);
    couch.press(pad, &[DOWN, A], Screen::Typing);
    couch.press(pad, &[B, UP, UP, A], Screen::Rooms);
    couch.press(pad, &[B, B, DOWN, DOWN, A], Screen::Cup);
    couch.press(pad, &[DOWN, A], Screen::Career);
    couch.press(pad, &[B, B, DOWN, DOWN, A], Screen::Help);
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
        &[DOWN, DOWN, DOWN, DOWN, DOWN, A, X, B],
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
    couch.key(KeyCode::KeyK, Key::Dead(None), ButtonState::Pressed);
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

#[test]
fn a_gamepad_alone_cancels_a_wait_reads_a_failure_and_votes() {
    let mut couch = Couch::new();
    let pad = couch.plug_in();
    let mute = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let invite = Invite::Server {
        server: mute.local_addr().unwrap().into(),
        room: RoomCode::random(),
    };
    start_in_room(
        couch.app.world_mut(),
        invite,
        vec![PlayerChoice::default()],
        RoomEntry::Join,
    );
    couch.press(pad, &[DOWN], Screen::Connecting);
    couch.press(pad, &[A, DOWN], Screen::Title);
    Trouble::from(Failure::Full).show(couch.app.world_mut());
    couch.press(pad, &[DOWN], Screen::Trouble);
    couch.press(pad, &[A], Screen::Title);

    // A room with one other machine, joined to this one by a pair of queues.
    let room = |number, room_settings| {
        Node::new(
            Identity::from_secret([number; 32]),
            vec![PlayerChoice::default()],
            room_settings,
        )
    };
    let (mut other, [ours, mut theirs]) = (room(2, None), Queues::pair());
    let node = room(1, Some(RoomSettings::new(default(), 0)));
    start_connected(couch.app.world_mut(), node, ours);
    for tick in 0..10 {
        other.receive(theirs.receive(), TICK * tick);
        other.send(&mut theirs);
        couch.wait(1);
    }
    couch.press(pad, &[UP, UP, A, UP, A], Screen::Players);
    assert!(
        couch
            .app
            .world()
            .resource::<Machine>()
            .lobby()
            .has_voted(other.machine())
    );
    couch.press(pad, &[B], Screen::Lobby);
}

/// One end of a perfect connection.
struct Queues(
    PeerId,
    mpsc::Sender<Incoming>,
    Mutex<mpsc::Receiver<Incoming>>,
);

impl Queues {
    fn pair() -> [Self; 2] {
        let [(to_a, at_a), (to_b, at_b)] = [[0, 1], [1, 0]].map(|[own, other]| {
            let (sender, receiver) = mpsc::channel();
            sender.send(Incoming::Admitted(PeerId(own))).unwrap();
            sender.send(Incoming::Connected(PeerId(other))).unwrap();
            (sender, Mutex::new(receiver))
        });
        [Self(PeerId(0), to_b, at_a), Self(PeerId(1), to_a, at_b)]
    }
}

impl Transport for Queues {
    fn receive(&mut self) -> Vec<Incoming> {
        self.2.lock().unwrap().try_iter().collect()
    }

    fn send(&mut self, _: PeerId, channel: Channel, bytes: Vec<u8>) {
        self.1
            .send(Incoming::Message(self.0, channel, bytes))
            .unwrap();
    }
}
