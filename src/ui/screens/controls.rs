//! Rebinding keys and gamepad buttons.

use std::time::Duration;

use bevy::prelude::*;

use crate::ui::Settings;
use crate::ui::devices::{Device, Devices};
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::settings::Control;

/// Someone with only a gamepad or a mouse may have no key to press.
const PATIENCE: Duration = Duration::from_secs(5);
const DEVICES: [(Device, &str); 3] = [
    (Device::Keys(0), "Keyboard, first set"),
    (Device::Keys(1), "Keyboard, second set"),
    (Device::Gamepad(Entity::PLACEHOLDER), "Gamepads"),
];

#[derive(Default)]
pub struct Memory {
    /// An index into [`DEVICES`].
    device: usize,
    /// The control that the next press is for, and since when.
    waiting: Option<(Control, Duration)>,
}

pub fn run(
    (mut menu, mut flow, mut settings, devices): (
        ResMut<Menu>,
        ResMut<Flow>,
        ResMut<Settings>,
        Res<Devices>,
    ),
    (keys, gamepads, mouse): (
        Res<ButtonInput<KeyCode>>,
        Query<&Gamepad>,
        Res<ButtonInput<MouseButton>>,
    ),
    time: Res<Time<Real>>,
    mut memory: Local<Memory>,
) {
    let (device, bindings) = (DEVICES[memory.device].0, &mut settings.controls);
    if let Some((control, since)) = memory.waiting {
        menu.ignore_presses();
        let mut buttons = gamepads.iter().flat_map(Gamepad::get_just_pressed);
        let is_bound = match device {
            Device::Keys(half) => keys
                .get_just_pressed()
                .any(|&key| bindings.bind_key(half, control, key)),
            Device::Gamepad(_) => buttons.any(|&button| bindings.bind_button(control, button)),
        };
        let is_cancelled = keys.just_pressed(KeyCode::Escape)
            || mouse.just_pressed(MouseButton::Left)
            || gamepads
                .iter()
                .any(|pad| pad.just_pressed(GamepadButton::Start));
        memory
            .waiting
            .take_if(|_| is_bound || is_cancelled || time.elapsed() - since > PATIENCE);
    }

    menu.open(Page::new(
        "Controls",
        match (memory.waiting, device) {
            (Some((control, _)), Device::Keys(_)) => {
                format!("Press a key for {control:?}, or Esc to keep it.")
            }
            (Some((control, _)), _) => {
                format!("Press a button for {control:?}, or Start to keep it.")
            }
            (None, _) => "Alone, you have both sets of keys.".into(),
        },
    ));
    menu.choice("Device", &mut memory.device, &[0, 1, 2], |index| {
        DEVICES[index].1.into()
    });
    for control in Control::all() {
        let is_waiting = memory.waiting.is_some_and(|waiting| waiting.0 == control);
        let label = if is_waiting {
            "…".into()
        } else {
            devices.label(bindings, device, control)
        };
        if menu.entry(format!("{control:?}"), label) {
            memory.waiting = Some((control, time.elapsed()));
        }
    }
    if menu.button("Restore the usual controls") {
        *bindings = default();
    }
    if menu.exit("Back") {
        flow.back();
    }
}
