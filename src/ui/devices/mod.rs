//! Which person has which half of the keyboard or which gamepad.
//!
//! The first person has every device that nobody else has claimed.

mod actions;
mod gamepad;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::flow::{Flow, Screen};
use super::settings::{Bindings, Control};
use crate::drive::{Announcement, AppMode, DriveSystems, Machine};
use crate::net::{Lobby, PlayerChoice};
pub use actions::Controls;
use actions::{DEAD_ZONE, chat, hold};
pub use gamepad::Make;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// The left (0) or right (1) half of the keyboard.
    Keys(usize),
    Gamepad(Entity),
}

impl Device {
    /// Stands for every gamepad, because they all have the same bindings.
    pub const GAMEPADS: Self = Self::Gamepad(Entity::PLACEHOLDER);
}

#[derive(Resource)]
pub struct Devices {
    /// The device of each person after the first. `None` is waiting for a gamepad.
    claims: Vec<Option<Device>>,
    /// What the first person last used.
    pub latest: Device,
    /// Whether they have touched the screen since.
    pub is_touch_in_use: bool,
    makes: BTreeMap<Entity, Make>,
    /// What keys have been seen to type, for layouts other than QWERTY.
    letters: BTreeMap<KeyCode, String>,
}

impl Devices {
    /// The make of the gamepad that the first person is using, if they are.
    pub fn gamepad_in_use(&self) -> Option<Make> {
        matches!(self.latest, Device::Gamepad(_)).then(|| self.make(self.latest))
    }

    /// For [`Device::GAMEPADS`], that of the one in use, or else of any that is plugged in.
    fn make(&self, device: Device) -> Make {
        let known = [device, self.latest]
            .into_iter()
            .find_map(|device| match device {
                Device::Gamepad(pad) => self.makes.get(&pad),
                Device::Keys(_) => None,
            });
        known
            .or(self.makes.values().next())
            .copied()
            .unwrap_or_default()
    }

    /// The index of the person who has `device`.
    pub fn owner(&self, device: Device) -> usize {
        let claim = self.claims.iter().position(|&claim| claim == Some(device));
        claim.map_or(0, |index| index + 1)
    }

    /// What `person` plays with.
    pub fn of(&self, person: usize) -> Option<Device> {
        person
            .checked_sub(1)
            .map_or(Some(self.latest), |index| *self.claims.get(index)?)
    }

    /// Seats a new person with `device`, or takes away the one who has it. Returns false if there
    /// is no seat for them.
    pub fn toggle(&mut self, device: Device, lobby: &mut Lobby) -> bool {
        if let Some(person) = NonZeroUsize::new(self.owner(device)) {
            self.claims.remove(person.get() - 1);
            lobby.remove_choice(person);
            return true;
        }
        let names = (2..).map(|number| lobby.choices()[0].name.numbered(number));
        let name = names
            .into_iter()
            .find(|name| lobby.choices().iter().all(|choice| choice.name != *name));
        let fits = lobby.add_choice(PlayerChoice {
            name: name.unwrap_or_default(),
            ..default()
        });
        self.claims.extend(fits.then_some(Some(device)));
        self.latest = Device::Keys(0);
        fits
    }

    /// The device whose key for `control` a hint should show to the person using `device`. Someone
    /// alone at the keyboard moves with one half and presses buttons on the other, but a key that
    /// they have rebound is shown first.
    pub fn taught(&self, bindings: &Bindings, device: Device, control: Control) -> Device {
        let (Device::Keys(steering), 0) = (device, self.owner(Device::Keys(1))) else {
            return device;
        };
        let usual = match control {
            Control::Pass | Control::Shoot | Control::Skill | Control::Call => 1 - steering,
            Control::Sprint => 0,
            _ => steering,
        };
        let is_chosen = |&half: &usize| bindings.is_changed(half, control);
        Device::Keys(
            [usual, 1 - usual]
                .into_iter()
                .find(is_chosen)
                .unwrap_or(usual),
        )
    }

    /// What is written on the key or button for `control`.
    pub fn label(&self, bindings: &Bindings, device: Device, control: Control) -> String {
        let Device::Keys(half) = device else {
            return self.make(device).label(bindings.button(control)).into();
        };
        self.key_label(bindings.key(half, control))
    }

    /// What is written on `key`.
    pub fn key_label(&self, key: KeyCode) -> String {
        match key {
            KeyCode::ArrowUp => "↑".into(),
            KeyCode::ArrowDown => "↓".into(),
            KeyCode::ArrowLeft => "←".into(),
            KeyCode::ArrowRight => "→".into(),
            KeyCode::ShiftLeft => "Left Shift".into(),
            KeyCode::ShiftRight => "Right Shift".into(),
            key => self.letters.get(&key).cloned().unwrap_or_else(|| {
                format!("{key:?}")
                    .trim_start_matches("Key")
                    .trim_start_matches("Digit")
                    .into()
            }),
        }
    }
}

pub fn plugin(app: &mut App) {
    let read = (
        assign_devices,
        note_makes,
        note_use,
        super::thumbs::follow,
        hold,
        chat.run_if(in_state(AppMode::Match)),
    )
        .chain()
        .after(InputSystems);
    app.insert_resource(Devices {
        claims: Vec::new(),
        latest: Device::Keys(0),
        is_touch_in_use: super::handheld::is_one(),
        makes: BTreeMap::new(),
        letters: BTreeMap::new(),
    })
    .add_systems(PreUpdate, read.in_set(DriveSystems::Receive));
}

/// Keeps a claim for each person, as people and gamepads come and go.
fn assign_devices(
    mut devices: ResMut<Devices>,
    (machine, gamepads): (Option<Res<Machine>>, Query<Entity, With<Gamepad>>),
    mut announcements: MessageWriter<Announcement>,
) {
    let others = machine
        .as_ref()
        .and_then(|it| it.lobby().choices().get(1..));
    let others = others.unwrap_or_default();
    if devices.claims.is_empty() && !others.is_empty() {
        devices.claims.push(Some(Device::Keys(1)));
    }
    devices.claims.resize(others.len(), None);
    let is_gone =
        |device: &Device| matches!(*device, Device::Gamepad(pad) if !gamepads.contains(pad));
    if is_gone(&devices.latest) {
        devices.latest = Device::Keys(0);
    }
    for (index, choice) in others.iter().enumerate() {
        if devices.claims[index]
            .take_if(|device| is_gone(device))
            .is_some()
        {
            let name = &choice.name;
            announcements.write(Announcement(format!(
                "{name}'s gamepad is gone: a bot plays until one is plugged in"
            )));
        }
        // Never give away the gamepad that the first person is using.
        let is_spare = |&pad: &Device| devices.owner(pad) == 0 && pad != devices.latest;
        let spare = gamepads.iter().map(Device::Gamepad).find(is_spare);
        devices.claims[index] = devices.claims[index].or(spare);
    }
}

fn note_makes(
    mut devices: ResMut<Devices>,
    plugged_in: Query<(Entity, &Gamepad, &Name), Added<Gamepad>>,
) {
    for (entity, gamepad, name) in &plugged_in {
        devices
            .makes
            .insert(entity, Make::of(gamepad.vendor_id(), name));
    }
}

fn note_use(
    flow: Res<Flow>,
    mut devices: ResMut<Devices>,
    controls: Controls,
    mut keys: MessageReader<KeyboardInput>,
    (touches, mouse): (Res<Touches>, Res<ButtonInput<MouseButton>>),
) {
    if touches.any_just_pressed() {
        (devices.is_touch_in_use, devices.latest) = (true, Device::Keys(0));
    } else if mouse.just_pressed(MouseButton::Left) {
        devices.is_touch_in_use = false;
    }
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        devices.is_touch_in_use = false;
        if let Key::Character(letter) = &key.logical_key {
            devices
                .letters
                .entry(key.key_code)
                .or_insert_with(|| letter.to_uppercase());
        }
        if devices.gamepad_in_use().is_some() && devices.claims.is_empty() {
            devices.latest = Device::Keys(0);
        }
    }
    for device in controls.devices() {
        // With the whole keyboard, the half in use is the one that steers.
        let is_used = match device {
            Device::Keys(_) => {
                flow.screen == Screen::Match && controls.steering(device) != Vec2::ZERO
            }
            Device::Gamepad(_) => {
                controls.steering(device).length() > DEAD_ZONE
                    || Control::all().any(|it| controls.holds(device, it))
            }
        };
        if is_used && devices.owner(device) == 0 {
            (devices.latest, devices.is_touch_in_use) = (device, false);
        }
    }
}
