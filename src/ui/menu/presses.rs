//! Turns keys and gamepads into a menu's presses.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::{Menu, Press};
use crate::ui::flow::Screen;

/// The keys that move through a menu, choose and go back.
pub const KEYS: [KeyCode; 7] = {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Escape, NumpadEnter};
    [
        ArrowUp,
        ArrowDown,
        ArrowLeft,
        ArrowRight,
        Enter,
        NumpadEnter,
        Escape,
    ]
};

/// Whether keys are now meant for the browser or the system, as they are with Ctrl or Command held.
pub fn is_shortcut(held: &ButtonInput<KeyCode>) -> bool {
    use KeyCode::{AltRight, ControlLeft, ControlRight, SuperLeft, SuperRight};
    let is_down = |key| held.pressed(key) || held.just_released(key);
    // On Windows, a browser reports AltGr as Ctrl with the right Alt.
    [ControlLeft, ControlRight, SuperLeft, SuperRight]
        .into_iter()
        .any(is_down)
        && !is_down(AltRight)
}

/// What `key` types on a US keyboard, if that is a letter, a digit or one of the viewer's signs.
fn us_letter(key: KeyCode) -> Option<String> {
    let name = format!("{key:?}").to_lowercase();
    let letter = match key {
        KeyCode::Comma => ",",
        KeyCode::Period => ".",
        _ => name.strip_prefix("key").or(name.strip_prefix("digit"))?,
    };
    Some(letter.into())
}

pub(super) fn read_keys(
    mut keys: MessageReader<KeyboardInput>,
    held: Res<ButtonInput<KeyCode>>,
    mut menu: ResMut<Menu>,
) {
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        let press = match &key.logical_key {
            _ if key.repeat && !menu.waiting.is_empty() => None,
            Key::ArrowUp => Some(Press::Up),
            Key::ArrowDown => Some(Press::Down),
            Key::ArrowLeft => Some(Press::Left),
            Key::ArrowRight => Some(Press::Right),
            Key::Backspace => Some(Press::Erase),
            Key::Enter => (!key.repeat).then_some(Press::Choose),
            Key::Escape => (!key.repeat).then_some(Press::Escape),
            Key::Delete if menu.screen == Screen::Editor => Some(Press::Erase),
            // Ctrl+Z and Ctrl+Y do what the letters alone do.
            Key::Character(typed)
                if menu.screen == Screen::Editor && "zy".contains(typed.as_str()) =>
            {
                Some(Press::Type(typed.to_string()))
            }
            _ if is_shortcut(&held) => (key.key_code == KeyCode::KeyV).then_some(Press::Paste),
            // The viewer's shortcuts are Latin letters, so on other layouts they go by the key's
            // position.
            Key::Character(typed) if menu.screen.has_shortcuts() && !typed.is_ascii() => {
                us_letter(key.key_code).map(Press::Type)
            }
            _ if menu.screen.has_shortcuts() && held.pressed(KeyCode::AltLeft) => None,
            _ => key.text.as_ref().map(|text| Press::Type(text.to_string())),
        };
        match (press, menu.waiting.back_mut()) {
            // Typing can be quicker than a slow machine's frames.
            (Some(Press::Type(more)), Some(Press::Type(text))) => text.push_str(&more),
            (press, _) => menu.waiting.extend(press),
        }
    }
}

/// What a gamepad's `button` does in a menu.
pub fn press_of(button: GamepadButton) -> Option<Press> {
    match button {
        GamepadButton::DPadUp => Some(Press::Up),
        GamepadButton::DPadDown => Some(Press::Down),
        GamepadButton::DPadLeft => Some(Press::Left),
        GamepadButton::DPadRight => Some(Press::Right),
        GamepadButton::South => Some(Press::Choose),
        GamepadButton::East => Some(Press::Back),
        GamepadButton::Start => Some(Press::Escape),
        _ => None,
    }
}

pub(super) fn read_gamepads(
    gamepads: Query<&Gamepad>,
    mut menu: ResMut<Menu>,
    mut leaning: Local<Option<Press>>,
) {
    let buttons = gamepads.iter().flat_map(Gamepad::get_just_pressed);
    menu.waiting.extend(buttons.copied().filter_map(press_of));

    // A stick has to come most of the way back before it counts again.
    let stick: Vec2 = gamepads.iter().map(Gamepad::left_stick).sum();
    if stick.length() < 0.35 {
        *leaning = None;
    } else if stick.length() > 0.65 && leaning.is_none() && !menu.screen.has_shortcuts() {
        *leaning = Some(
            match (stick.x.abs() > stick.y.abs(), stick.x > 0.0, stick.y > 0.0) {
                (true, true, _) => Press::Right,
                (true, false, _) => Press::Left,
                (false, _, true) => Press::Up,
                (false, _, false) => Press::Down,
            },
        );
        menu.waiting.extend(leaning.clone());
    }
}
