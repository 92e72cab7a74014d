//! The viewer's keys and buttons, and dragging and pinching its camera.

use bevy::prelude::*;

use super::commands::{ViewerCommand, ViewerControls};
use crate::sim::TICKS_PER_SECOND;
use crate::ui::devices::Make;
use crate::ui::menu::{Menu, Press, is_shortcut};

/// How fast keys and sticks move the free camera: pixels, and doublings of its zoom, in a second.
const PAN_RATE: f32 = 700.0;
const ZOOM_RATE: f32 = 1.5;
/// A trigger that is fully down winds at this multiple of true speed.
const WIND_SPEED: f32 = 20.0;

/// The letter shortcuts, by the character typed. None clashes with the panning keys on QWERTY or
/// AZERTY.
const LETTERS: [(char, ViewerCommand); 23] = [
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
    ('g', ViewerCommand::Compare),
    ('k', ViewerCommand::Link),
    ('v', ViewerCommand::Clip),
];

/// A menu's own presses, with their keys.
const PRESSES: [(Press, ViewerCommand, &str); 6] = [
    (Press::Choose, ViewerCommand::Play, "Space"),
    (Press::Left, ViewerCommand::Step(-1), "←"),
    (Press::Right, ViewerCommand::Step(1), "→"),
    (Press::Down, ViewerCommand::Speed(-1), "↓"),
    (Press::Up, ViewerCommand::Speed(1), "↑"),
    (Press::Escape, ViewerCommand::Menu, "Esc"),
];

const BUTTONS: [(GamepadButton, ViewerCommand); 7] = [
    (GamepadButton::LeftTrigger, ViewerCommand::Highlight(-1)),
    (GamepadButton::RightTrigger, ViewerCommand::Highlight(1)),
    (GamepadButton::West, ViewerCommand::Reverse),
    (GamepadButton::North, ViewerCommand::Camera),
    (GamepadButton::Select, ViewerCommand::Statistics),
    (GamepadButton::LeftThumb, ViewerCommand::Loop),
    (GamepadButton::RightThumb, ViewerCommand::NextPlayer),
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
    (window, touches): (Single<Entity, With<Window>>, Res<Touches>),
    mut last_spread: Local<Option<f32>>,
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
    let fingers = Vec::from_iter(touches.iter().map(|touch| touch.position()));
    let dragged = drags.map(|drag| drag.delta).sum::<Vec2>() / fingers.len().max(1) as f32;
    let spread = match fingers[..] {
        [one, other] if menu.held().is_none_or(|it| !it.0.is_control()) => {
            Some(one.distance(other).max(1.0))
        }
        _ => None,
    };
    let pinched = spread
        .zip(*last_spread)
        .map_or(0.0, |(now, last)| (now / last).log2());
    *last_spread = spread;
    let scrolled: f32 = scrolls
        .read()
        .filter(|it| it.entity == *window)
        .map(|it| it.y)
        .sum();
    controls.framing.nudge(
        (steered + leaning(Gamepad::left_stick)) * PAN_RATE * time.delta_secs()
            + dragged * vec2(-1.0, 1.0),
        leaning(Gamepad::right_stick).y * ZOOM_RATE * time.delta_secs()
            + scrolled.clamp(-1.0, 1.0) / 5.0
            + pinched,
    );
}

/// What is written on the key for `command` or, if a gamepad is in use, on its button.
pub fn cap(command: ViewerCommand, gamepad: Option<Make>) -> Option<String> {
    let named = PRESSES.iter().find(|it| it.1 == command);
    let Some(make) = gamepad else {
        let letter = || {
            Some(
                LETTERS
                    .iter()
                    .find(|it| it.1 == command)?
                    .0
                    .to_uppercase()
                    .collect(),
            )
        };
        return named.map(|it| it.2.into()).or_else(letter);
    };
    let button = match command {
        ViewerCommand::Play => GamepadButton::South,
        ViewerCommand::Menu => GamepadButton::Start,
        ViewerCommand::Skip(..0) => GamepadButton::LeftTrigger2,
        ViewerCommand::Skip(_) => GamepadButton::RightTrigger2,
        _ if named.is_some() => return named.map(|it| it.2.into()),
        _ => BUTTONS.iter().find(|it| it.1 == command)?.0,
    };
    Some(make.label(button).into())
}
