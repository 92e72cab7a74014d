//! What each device holds, through the player's bindings, and passing that on to the match.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Device, Devices};
use crate::drive::{Machine, Pads, Presentation};
use crate::net::Phrase;
use crate::sim::{Button, Direction, Input};
use crate::ui::flow::{Flow, Screen};
use crate::ui::settings::{Bindings, Control, Settings};
use crate::ui::thumbs::Thumbs;

/// A stick is centred within this much of its travel.
pub(super) const DEAD_ZONE: f32 = 0.3;
/// The way that the right stick is flicked for each phrase, and how far.
const FLICKS: [Vec2; 4] = [Vec2::Y, Vec2::X, Vec2::NEG_Y, Vec2::NEG_X];
const FLICK_TRAVEL: f32 = 0.8;

/// The keyboard and the gamepads, as the player has bound them.
#[derive(SystemParam)]
pub struct Controls<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    gamepads: Query<'w, 's, (Entity, &'static Gamepad)>,
    settings: Res<'w, Settings>,
}

impl Controls<'_, '_> {
    pub fn devices(&self) -> impl Iterator<Item = Device> {
        let gamepads = self.gamepads.iter().map(|it| Device::Gamepad(it.0));
        [0, 1].map(Device::Keys).into_iter().chain(gamepads)
    }

    fn gamepad(&self, device: Device) -> Option<&Gamepad> {
        match device {
            Device::Gamepad(entity) => Some(self.gamepads.get(entity).ok()?.1),
            Device::Keys(_) => None,
        }
    }

    pub fn just_pressed(&self, device: Device, control: Control) -> bool {
        let bindings = &self.settings.controls;
        match device {
            Device::Keys(half) => self.keys.just_pressed(bindings.key(half, control)),
            _ => (self.gamepad(device)).is_some_and(|it| it.just_pressed(bindings.button(control))),
        }
    }

    /// Something that went down and up within one frame counts as held for that frame.
    pub(super) fn holds(&self, device: Device, control: Control) -> bool {
        let bindings = &self.settings.controls;
        self.just_pressed(device, control)
            || match device {
                Device::Keys(half) => self.keys.pressed(bindings.key(half, control)),
                _ => (self.gamepad(device)).is_some_and(|it| it.pressed(bindings.button(control))),
            }
    }

    fn holds_spare_sprint(&self) -> bool {
        let spare = (0..2).filter_map(|half| self.settings.controls.spare_sprint_key(half));
        self.keys.any_pressed(spare)
    }

    pub(super) fn steering(&self, device: Device) -> Vec2 {
        let held = |control| f32::from(self.holds(device, control));
        let keys = vec2(
            held(Control::Right) - held(Control::Left),
            held(Control::Up) - held(Control::Down),
        );
        keys + self.gamepad(device).map_or(Vec2::ZERO, Gamepad::left_stick)
    }

    /// The phrase that `device` is asking for.
    fn phrase(&self, device: Device) -> Option<Phrase> {
        let is_asked = |&index: &usize| match (device, Bindings::CHAT_KEYS[index]) {
            (Device::Keys(half), key) => {
                half == 0 && self.keys.just_pressed(key) && !self.settings.controls.has_key(key)
            }
            _ => (self.gamepad(device))
                .is_some_and(|it| it.right_stick().dot(FLICKS[index]) > FLICK_TRAVEL),
        };
        (0..Phrase::ALL.len())
            .find(is_asked)
            .map(|index| Phrase::ALL[index])
    }
}

pub(super) fn hold(
    (controls, devices, thumbs): (Controls, Res<Devices>, Res<Thumbs>),
    flow: Res<Flow>,
    mut pads: ResMut<Pads>,
) {
    let is_playing = flow.screen == Screen::Match;
    for person in 0..=devices.claims.len() {
        let theirs = || {
            controls
                .devices()
                .filter(|&it| is_playing && devices.owner(it) == person)
        };
        let thumbs = (person == 0).then_some(&*thumbs);
        let has_whole_keyboard = is_playing && person == 0 && devices.owner(Device::Keys(1)) == 0;
        let holds = |control| {
            theirs().any(|device| controls.holds(device, control))
                || thumbs.is_some_and(|it| it.holds(control))
                || control == Control::Sprint && has_whole_keyboard && controls.holds_spare_sprint()
        };
        let sticks = (theirs().map(|it| controls.steering(it))).chain(thumbs.map(Thumbs::steering));
        let bound = [
            Control::Pass,
            Control::Shoot,
            Control::Sprint,
            Control::Skill,
        ];
        let buttons = Button::ALL
            .into_iter()
            .zip(bound)
            .filter(|&(_, control)| holds(control));
        let input = (buttons.fold(Input::default(), |input, (button, _)| input.with(button)))
            .with_direction(direction(sticks.sum()))
            .with_call(holds(Control::Call));
        pads.hold(person, devices.of(person).map_or(Input::BOT, |_| input));
    }
}

pub(super) fn chat(
    (controls, devices, flow): (Controls, Res<Devices>, Res<Flow>),
    (mut machine, presentation): (ResMut<Machine>, If<Res<Presentation>>),
    mut last_asked: Local<Vec<(Device, Phrase)>>,
) {
    let asked = Vec::from_iter(
        controls
            .devices()
            .filter_map(|it| Some((it, controls.phrase(it)?))),
    );
    for &(device, phrase) in asked.iter().filter(|it| !last_asked.contains(it)) {
        if let (Screen::Match, Some(&seat)) =
            (flow.screen, presentation.local.get(devices.owner(device)))
        {
            machine.say(seat, phrase);
        }
    }
    *last_asked = asked;
}

/// Rounds a stick to one of the 32 directions that can be sent. No float goes further than this.
fn direction(stick: Vec2) -> Option<Direction> {
    let steps = stick.to_angle() / std::f32::consts::TAU * f32::from(Direction::COUNT);
    let index = steps.round().rem_euclid(Direction::COUNT.into()) as u8;
    (stick.length() > DEAD_ZONE).then_some(Direction::new(index))
}
