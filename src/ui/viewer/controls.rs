//! The viewer's keys and buttons, and the bar that names them and can be clicked.

use bevy::prelude::*;

use super::commands::{ViewerCommand, ViewerControls};
use crate::drive::Repeat;
use crate::sim::TICKS_PER_SECOND;
use crate::ui::menu::{Menu, Press, Target, is_shortcut};
use crate::ui::theme::{ACCENT, DARK, RAISED, TEXT};
use crate::ui::tree::El;

/// How fast keys and sticks move the free camera: pixels, and doublings of its zoom, in a second.
const PAN_RATE: f32 = 700.0;
const ZOOM_RATE: f32 = 1.5;
/// A trigger that is fully down winds at this multiple of true speed.
const WIND_SPEED: f32 = 20.0;

/// The letter shortcuts, by the character typed. None clashes with the panning keys on QWERTY or
/// AZERTY.
const LETTERS: [(char, ViewerCommand); 20] = [
    (' ', ViewerCommand::Play),
    ('j', ViewerCommand::Skip(-1)),
    ('l', ViewerCommand::Skip(1)),
    ('p', ViewerCommand::Highlight(-1)),
    ('n', ViewerCommand::Highlight(1)),
    (',', ViewerCommand::Contest(-1)),
    ('.', ViewerCommand::Contest(1)),
    ('r', ViewerCommand::Reverse),
    ('o', ViewerCommand::Loop),
    ('c', ViewerCommand::Camera),
    ('-', ViewerCommand::Zoom(-1)),
    ('+', ViewerCommand::Zoom(1)),
    ('=', ViewerCommand::Zoom(1)),
    ('f', ViewerCommand::NextPlayer),
    ('e', ViewerCommand::Reach),
    ('b', ViewerCommand::Path),
    ('i', ViewerCommand::Inputs),
    ('m', ViewerCommand::Statistics),
    ('h', ViewerCommand::Hide),
    ('t', ViewerCommand::TakeOver),
];

/// A menu's own presses, with their keys and their gamepad buttons.
const PRESSES: [(Press, ViewerCommand, [&str; 2]); 6] = [
    (Press::Choose, ViewerCommand::Play, ["Space", "A"]),
    (Press::Left, ViewerCommand::Step(-1), ["←"; 2]),
    (Press::Right, ViewerCommand::Step(1), ["→"; 2]),
    (Press::Down, ViewerCommand::Speed(-1), ["↓"; 2]),
    (Press::Up, ViewerCommand::Speed(1), ["↑"; 2]),
    (Press::Escape, ViewerCommand::Menu, ["Esc", "Start"]),
];

const BUTTONS: [(GamepadButton, ViewerCommand, &str); 7] = [
    (
        GamepadButton::LeftTrigger,
        ViewerCommand::Highlight(-1),
        "LB",
    ),
    (
        GamepadButton::RightTrigger,
        ViewerCommand::Highlight(1),
        "RB",
    ),
    (GamepadButton::West, ViewerCommand::Reverse, "X"),
    (GamepadButton::North, ViewerCommand::Camera, "Y"),
    (GamepadButton::Select, ViewerCommand::Statistics, "Select"),
    (GamepadButton::LeftThumb, ViewerCommand::Loop, "LS"),
    (GamepadButton::RightThumb, ViewerCommand::NextPlayer, "RS"),
];

fn order_of(letter: char) -> Option<ViewerCommand> {
    let named = LETTERS
        .iter()
        .find(|it| it.0 == letter.to_ascii_lowercase());
    (named.map(|it| it.1)).or(letter.to_digit(10).map(ViewerCommand::Tenths))
}

pub fn read(
    (menu, mut controls, time): (Res<Menu>, ViewerControls, Res<Time<Real>>),
    (keys, gamepads): (Res<ButtonInput<KeyCode>>, Query<&Gamepad>),
    (mut drags, mut scrolls): (MessageReader<Pointer<Drag>>, MessageReader<Pointer<Scroll>>),
    window: Single<Entity, With<Window>>,
) {
    let mut orders = match menu.press() {
        Some(Press::Type(letters)) => letters.chars().filter_map(order_of).collect(),
        Some(Press::Viewer(command)) => vec![*command],
        Some(Press::Back) => vec![ViewerCommand::Menu],
        press => Vec::from_iter((PRESSES.iter().filter(|it| Some(&it.0) == press)).map(|it| it.1)),
    };
    let is_pressed = |button| gamepads.iter().any(|pad| pad.just_pressed(button));
    orders.extend(BUTTONS.iter().filter(|it| is_pressed(it.0)).map(|it| it.1));
    orders
        .into_iter()
        .for_each(|command| controls.run_command(command));

    let pulled = |trigger| {
        gamepads
            .iter()
            .filter_map(|pad| pad.get(trigger))
            .sum::<f32>()
    };
    let wind = pulled(GamepadButton::RightTrigger2) - pulled(GamepadButton::LeftTrigger2);
    let ticks = wind.powi(3) * WIND_SPEED * TICKS_PER_SECOND as f32 * time.delta_secs();
    if wind.abs() > 0.1 {
        controls
            .viewer
            .skip(ticks.abs().ceil().copysign(wind) as i32);
    }

    let held = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let leaning = |stick: fn(&Gamepad) -> Vec2| {
        let sticks = gamepads.iter().map(stick);
        sticks.filter(|stick| stick.length() > 0.3).sum::<Vec2>()
    };
    let steered = vec2(
        held(KeyCode::KeyD, KeyCode::KeyA),
        held(KeyCode::KeyW, KeyCode::KeyS),
    );
    let steered = steered * f32::from(!is_shortcut(&keys));
    // A pointer that is on no part of the interface is on the window itself, and so on the pitch.
    let drags = drags
        .read()
        .filter(|it| it.entity == *window && it.button == PointerButton::Primary);
    let dragged: Vec2 = drags.map(|drag| drag.delta).sum();
    let scrolled: f32 = scrolls
        .read()
        .filter(|it| it.entity == *window)
        .map(|it| it.y)
        .sum();
    controls.framing.nudge(
        (steered + leaning(Gamepad::left_stick)) * PAN_RATE * time.delta_secs()
            + dragged * vec2(-1.0, 1.0),
        leaning(Gamepad::right_stick).y * ZOOM_RATE * time.delta_secs()
            + scrolled.clamp(-1.0, 1.0) / 5.0,
    );
}

/// What is written on the key or button for `command`.
fn cap(command: ViewerCommand, is_gamepad: bool) -> Option<String> {
    let press = PRESSES.iter().find(|it| it.1 == command);
    let press = press.map(|it| it.2[usize::from(is_gamepad)].into());
    press.or_else(|| match command {
        ViewerCommand::Skip(way) if is_gamepad => Some(if way < 0 { "LT" } else { "RT" }.into()),
        _ if is_gamepad => BUTTONS
            .iter()
            .find(|it| it.1 == command)
            .map(|it| it.2.into()),
        _ => (LETTERS.iter().find(|it| it.1 == command)).map(|it| it.0.to_uppercase().collect()),
    })
}

/// Two rows: time, and then the picture. On a gamepad, the rest is in the menu.
pub fn bar(controls: &ViewerControls, is_gamepad: bool) -> [El; 2] {
    let viewer = &controls.viewer;
    let chip = |orders: &[ViewerCommand], words: &str, width: f32| {
        let command = *orders.last().filter(|&&command| controls.offers(command))?;
        let (ground, ink) = match controls.is_on(command) {
            true => (ACCENT, DARK),
            false => (RAISED, TEXT),
        };
        let key = |&command: &ViewerCommand| {
            let key = El::text(cap(command, is_gamepad)?, 13.0, DARK).pad(6.0, 1.0);
            Some(key.round(4.0).ground(TEXT).target(Target::Viewer(command)))
        };
        let keys: Vec<_> = orders.iter().map(key).collect::<Option<_>>()?;
        // A steady width keeps the rest of the row under the mouse as the words change.
        let words = El::text(words, 14.0, ink).with(|node| node.min_width = px(width));
        let chip = El::row().gap(4.0).pad(6.0, 4.0).round(7.0).ground(ground);
        Some(
            chip.target(Target::Viewer(command))
                .children(keys)
                .child(words),
        )
    };
    let both = |command: fn(i8) -> ViewerCommand| [command(-1), command(1)];
    let repeat = match viewer.repeat() {
        Repeat::Off => "Loop from",
        Repeat::From(_) => "Loop to",
        Repeat::Between(..) => "Looping",
    };
    let play = if viewer.is_playing() { "Pause" } else { "Play" };
    let time = [
        chip(&[ViewerCommand::Play], play, 42.0),
        chip(
            &both(ViewerCommand::Speed),
            &format!("{}×", viewer.speed()),
            40.0,
        ),
        chip(&[ViewerCommand::Reverse], "Reverse", 0.0),
        chip(&both(ViewerCommand::Step), "Tick", 0.0),
        chip(
            &both(ViewerCommand::Skip),
            if is_gamepad { "Wind" } else { "5 s" },
            0.0,
        ),
        chip(&both(ViewerCommand::Highlight), "Highlight", 0.0),
        chip(&both(ViewerCommand::Contest), "Contest", 0.0),
        chip(&[ViewerCommand::Loop], repeat, 70.0),
    ];
    let camera = format!("Camera: {:?}", controls.framing.angle);
    let statistics = controls
        .presentation
        .setup
        .trial()
        .map_or("Statistics", |_| "Maps");
    let picture = [
        chip(&[ViewerCommand::Camera], &camera, 106.0),
        chip(&[ViewerCommand::NextPlayer], &controls.focus_name(), 84.0),
        chip(&[ViewerCommand::Reach], "Reach", 0.0),
        chip(&[ViewerCommand::Path], "Path", 0.0),
        chip(&[ViewerCommand::Inputs], "Buttons", 0.0),
        chip(&[ViewerCommand::Statistics], statistics, 0.0),
        chip(&[ViewerCommand::Hide], "Hide", 0.0),
        chip(&[ViewerCommand::TakeOver], "Take over", 0.0),
        chip(
            &[ViewerCommand::Menu],
            if is_gamepad {
                "Take over, and more"
            } else {
                "Menu"
            },
            0.0,
        ),
    ];
    [Vec::from(time), Vec::from(picture)].map(|chips| {
        let row = El::row().gap(6.0).justify(JustifyContent::Center);
        row.children(chips.into_iter().flatten())
    })
}
