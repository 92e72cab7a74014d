//! What each device holds, through the player's bindings, and passing that on to the match.

use bevy::prelude::*;
use leafwing_input_manager::InputControlKind;
use leafwing_input_manager::buttonlike::ButtonValue;
use leafwing_input_manager::prelude::*;
use leafwing_input_manager::user_input::updating::CentralInputStore;

use super::{Device, Devices};
use crate::drive::{Machine, Pads, Presentation};
use crate::net::Phrase;
use crate::sim::{Button, Direction, Input};
use crate::ui::flow::{Flow, Screen};
use crate::ui::settings::{Bindings, Control, Settings};

/// A stick is centred within this much of its travel.
pub(super) const DEAD_ZONE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
pub enum InputAction {
    Stick,
    Press(Control),
    /// The phrase with this index.
    Say(usize),
}

impl Actionlike for InputAction {
    fn input_control_kind(&self) -> InputControlKind {
        match self {
            Self::Stick => InputControlKind::DualAxis,
            Self::Press(_) | Self::Say(_) => InputControlKind::Button,
        }
    }
}

/// Keeps an entity for each device, with the bindings of the settings.
pub(super) fn bind(
    mut commands: Commands,
    devices: Query<(Entity, &Device)>,
    gamepads: Query<Entity, With<Gamepad>>,
    settings: Res<Settings>,
    mut bound: Local<Bindings>,
) {
    let has_changed = *bound != settings.controls;
    bound.clone_from(&settings.controls);
    let mut missing = Vec::from([0, 1].map(Device::Keys));
    missing.extend(gamepads.iter().map(Device::Gamepad));
    for (entity, device) in &devices {
        match missing
            .iter()
            .position(|wanted| wanted == device)
            .filter(|_| !has_changed)
        {
            Some(index) => _ = missing.remove(index),
            None => commands.entity(entity).despawn(),
        }
    }
    for device in missing {
        commands.spawn((device, input_map(&bound, device)));
    }
}

fn input_map(bindings: &Bindings, device: Device) -> InputMap<InputAction> {
    let (map, phrases) = (InputMap::default(), (0..).map(InputAction::Say));
    match device {
        Device::Keys(half) => map
            .with_multiple(Control::all().map(|c| (InputAction::Press(c), bindings.key(half, c))))
            .with_multiple(
                phrases
                    .zip(Bindings::CHAT_KEYS)
                    .filter(|it| half == 0 && !bindings.has_key(it.1)),
            ),
        Device::Gamepad(gamepad) => {
            type Flick = GamepadControlDirection;
            let flicks = [
                Flick::RIGHT_UP,
                Flick::RIGHT_RIGHT,
                Flick::RIGHT_DOWN,
                Flick::RIGHT_LEFT,
            ];
            map.with_multiple(Control::all().map(|c| (InputAction::Press(c), bindings.button(c))))
                .with_multiple(phrases.zip(flicks.map(|flick| flick.threshold(0.8))))
                .with_dual_axis(InputAction::Stick, GamepadStick::LEFT)
                .with_gamepad(gamepad)
        }
    }
}

/// A key that went down and up within one frame counts as held for that frame.
pub(super) fn keep_taps(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<CentralInputStore>) {
    for &key in keys.get_just_pressed() {
        store.update_buttonlike(key, ButtonValue::from_pressed(true));
    }
}

pub(super) fn steering(state: &ActionState<InputAction>) -> Vec2 {
    let held = |control| f32::from(state.pressed(&InputAction::Press(control)));
    let keys = vec2(
        held(Control::Right) - held(Control::Left),
        held(Control::Up) - held(Control::Down),
    );
    keys + state.axis_pair(&InputAction::Stick)
}

pub(super) fn hold(
    states: Query<(&Device, &ActionState<InputAction>)>,
    devices: Res<Devices>,
    flow: Res<Flow>,
    mut pads: ResMut<Pads>,
) {
    for person in 0..=devices.claims.len() {
        let is_theirs = |(device, _): &(&Device, _)| {
            flow.screen == Screen::Match && devices.owner(**device) == person
        };
        let theirs = || states.iter().filter(is_theirs).map(|(_, state)| state);
        let holds = |control| theirs().any(|state| state.pressed(&InputAction::Press(control)));
        let controls = [
            Control::Pass,
            Control::Shoot,
            Control::Sprint,
            Control::Skill,
        ];
        let buttons = Button::ALL
            .into_iter()
            .zip(controls)
            .filter(|&(_, control)| holds(control));
        let input = (buttons.fold(Input::default(), |input, (button, _)| input.with(button)))
            .with_direction(direction(theirs().map(steering).sum()))
            .with_call(holds(Control::Call));
        pads.hold(person, devices.of(person).map_or(Input::BOT, |_| input));
    }
}

pub(super) fn chat(
    states: Query<(&Device, &ActionState<InputAction>)>,
    (devices, flow, presentation): (Res<Devices>, Res<Flow>, If<Res<Presentation>>),
    mut machine: ResMut<Machine>,
) {
    for (&device, state) in states.iter().filter(|_| flow.screen == Screen::Match) {
        let said =
            (0..Phrase::ALL.len()).find(|&index| state.just_pressed(&InputAction::Say(index)));
        if let (Some(index), Some(&seat)) = (said, presentation.local.get(devices.owner(device))) {
            machine.say(seat, Phrase::ALL[index]);
        }
    }
}

/// Rounds a stick to one of the 32 directions that can be sent. No float goes further than this.
fn direction(stick: Vec2) -> Option<Direction> {
    let steps = stick.to_angle() / std::f32::consts::TAU * f32::from(Direction::COUNT);
    let index = steps.round().rem_euclid(Direction::COUNT.into()) as u8;
    (stick.length() > DEAD_ZONE).then_some(Direction::new(index))
}
