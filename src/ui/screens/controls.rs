//! Rebinding keys and gamepad buttons.

use std::time::Duration;

use bevy::prelude::*;

use crate::ui::Settings;
use crate::ui::devices::{Device, Devices};
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::settings::Control;

/// How long to wait for a key to bind. There is a limit because the player may have no keyboard.
const PATIENCE: Duration = Duration::from_secs(5);

/// Which keys or buttons are listed.
#[derive(Clone, Copy)]
enum Listing {
    /// The keys that the hints teach, from both sets.
    Hinted,
    Of(Device),
    Touch,
}

const LISTINGS: [(Listing, &str); 5] = [
    (Listing::Hinted, "Keyboard, as in the hints"),
    (Listing::Of(Device::Keys(0)), "Keyboard, first set"),
    (Listing::Of(Device::Keys(1)), "Keyboard, second set"),
    (Listing::Of(Device::GAMEPADS), "Gamepads"),
    (Listing::Touch, "Touch"),
];

#[derive(Default)]
pub struct Memory {
    /// An index into [`LISTINGS`], while the screen is open.
    listing: Option<usize>,
    /// The binding that the next press is for, and since when.
    waiting: Option<(Device, Control, Duration)>,
}

pub fn run(
    (mut menu, mut flow, mut settings, devices): (
        ResMut<Menu>,
        ResMut<Flow>,
        ResMut<Settings>,
        Res<Devices>,
    ),
    (keys, gamepads): (Res<ButtonInput<KeyCode>>, Query<&Gamepad>),
    time: Res<Time<Real>>,
    mut memory: Local<Memory>,
) {
    let Settings {
        controls: bindings,
        touch,
        ..
    } = &mut *settings;
    if let Some((device, control, since)) = memory.waiting {
        let mut buttons = gamepads.iter().flat_map(Gamepad::get_just_pressed);
        let is_bound = match device {
            Device::Keys(half) => keys
                .get_just_pressed()
                .any(|&key| bindings.bind_key(half, control, key)),
            Device::Gamepad(_) => buttons.any(|&button| bindings.bind_button(control, button)),
        };
        let is_cancelled = keys.just_pressed(KeyCode::Escape)
            || menu.held().is_some()
            || gamepads
                .iter()
                .any(|pad| pad.just_pressed(GamepadButton::Start));
        menu.ignore_presses();
        memory
            .waiting
            .take_if(|_| is_bound || is_cancelled || time.elapsed() - since > PATIENCE);
    }

    menu.open(Page::new(
        "Controls",
        match memory.waiting {
            Some((Device::Keys(_), control, _)) => {
                format!("Press a key for {control:?}, or Esc to keep it.")
            }
            Some((_, control, _)) => {
                let start = devices
                    .gamepad_in_use()
                    .unwrap_or_default()
                    .label(GamepadButton::Start);
                format!("Press a button for {control:?}, or {start} to keep it.")
            }
            None if devices.is_touch_in_use => {
                "Slide a thumb from Sprint onto another button to hold both.".into()
            }
            None => "Alone, you have both sets of keys.".into(),
        },
    ));
    let (usual, keyboard) = match devices.latest {
        keys if devices.is_touch_in_use => (4, keys),
        Device::Gamepad(_) => (3, Device::Keys(0)),
        keys => (0, keys),
    };
    let index = memory.listing.get_or_insert(usual);
    menu.choice("Device", index, &[0, 1, 2, 3, 4], |index| {
        LISTINGS[index].1.into()
    });
    let listing = LISTINGS[*index].0;
    for control in Control::all() {
        let device = match listing {
            Listing::Touch => break,
            Listing::Hinted => devices.taught(bindings, keyboard, control),
            Listing::Of(device) => device,
        };
        let is_waiting = memory.waiting.is_some_and(|waiting| waiting.1 == control);
        let label = if is_waiting {
            "…".into()
        } else {
            devices.label(bindings, device, control)
        };
        if menu.entry(format!("{control:?}"), label) {
            memory.waiting = Some((device, control, time.elapsed()));
            // Otherwise the click that chose it would cancel it too.
            menu.ignore_presses();
        }
    }
    if matches!(listing, Listing::Touch) {
        menu.switch("Left-handed", &mut touch.left_handed);
        menu.switch("Vibration", &mut touch.vibration);
    } else if menu.button("Restore the usual controls") {
        *bindings = default();
    }
    if menu.exit("Back") {
        memory.listing = None;
        flow.back();
    }
}
