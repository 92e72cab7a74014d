//! Turns keys, gamepads and the mouse into a menu's presses.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;

use super::{Menu, Press, Target};
use crate::ui::flow::Screen;
use crate::ui::page::Page;

pub(super) fn read_keys(
    mut keys: MessageReader<KeyboardInput>,
    held: Res<ButtonInput<KeyCode>>,
    mut menu: ResMut<Menu>,
) {
    use KeyCode::{ControlLeft, ControlRight, SuperLeft, SuperRight};
    let commands = [ControlLeft, ControlRight, SuperLeft, SuperRight];
    let is_command = held.any_pressed(commands) || held.any_just_released(commands);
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
            _ if is_command && key.key_code == KeyCode::KeyV => Some(Press::Paste),
            _ => key.text.as_ref().map(|text| Press::Type(text.to_string())),
        };
        match (press, menu.waiting.back_mut()) {
            // Typing can be quicker than a slow machine's frames.
            (Some(Press::Type(more)), Some(Press::Type(text))) => text.push_str(&more),
            (press, _) => menu.waiting.extend(press),
        }
    }
}

pub(super) fn read_gamepads(
    gamepads: Query<&Gamepad>,
    mut menu: ResMut<Menu>,
    mut leaning: Local<Option<Press>>,
) {
    let buttons = gamepads.iter().flat_map(Gamepad::get_just_pressed);
    menu.waiting
        .extend(buttons.filter_map(|button| match button {
            GamepadButton::DPadUp => Some(Press::Up),
            GamepadButton::DPadDown => Some(Press::Down),
            GamepadButton::DPadLeft => Some(Press::Left),
            GamepadButton::DPadRight => Some(Press::Right),
            GamepadButton::South => Some(Press::Choose),
            GamepadButton::East => Some(Press::Back),
            GamepadButton::Start => Some(Press::Escape),
            _ => None,
        }));

    // A stick has to come most of the way back before it counts again.
    let stick: Vec2 = gamepads.iter().map(Gamepad::left_stick).sum();
    if stick.length() < 0.35 {
        *leaning = None;
    } else if stick.length() > 0.65 && leaning.is_none() && menu.screen != Screen::Viewer {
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

pub(super) fn read_mouse(
    targets: Query<(&Target, &Interaction)>,
    (buttons, scroll): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseScroll>),
    mut moves: MessageReader<CursorMoved>,
    mut menu: ResMut<Menu>,
) {
    let (has_moved, has_clicked) = (
        moves.read().count() > 0,
        buttons.just_pressed(MouseButton::Left),
    );
    // In the viewer the wheel zooms, as the stick pans.
    if scroll.delta.y != 0.0 && menu.waiting.is_empty() && menu.screen != Screen::Viewer {
        menu.waiting.push_back(if scroll.delta.y > 0.0 {
            Press::Up
        } else {
            Press::Down
        });
    }
    for (&target, _) in targets.iter().filter(|(_, i)| **i != Interaction::None) {
        let (index, press) = match target {
            Target::Item(index) => (Some(index), Press::Choose),
            Target::Previous(index) => (Some(index), Press::Left),
            Target::Next(index) => (Some(index), Press::Right),
            Target::ScrollUp => (None, Press::Point(menu.first_visible.saturating_sub(1))),
            Target::ScrollDown => (None, Press::Point(menu.first_visible + Page::VISIBLE_ITEMS)),
            Target::Pause => (None, Press::Escape),
            Target::Restart => (None, Press::Restart),
            Target::Viewer(order) => (None, Press::Viewer(order)),
            Target::Timeline | Target::Overlay(_) | Target::Backing => continue,
        };
        let is_pointing = has_clicked || has_moved && menu.waiting.is_empty();
        menu.waiting
            .extend(index.filter(|_| is_pointing).map(Press::Point));
        menu.waiting.extend(has_clicked.then_some(press));
    }
}
