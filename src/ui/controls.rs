//! Keys and gamepads, as the inputs of the people at this machine. Keys go by their position.

use bevy::input::InputSystems;
use bevy::prelude::*;
use leafwing_input_manager::buttonlike::ButtonValue;
use leafwing_input_manager::plugin::InputManagerSystem;
use leafwing_input_manager::prelude::*;
use leafwing_input_manager::user_input::updating::CentralInputStore;

use super::menu::Menu;
use crate::drive::{DriveSystems, Machine, Pads};
use crate::sim::{Button, Direction, Input};

/// A stick is centred within this much of its travel.
const DEAD_ZONE: f32 = 0.3;

#[derive(Actionlike, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
enum Control {
    #[actionlike(DualAxis)]
    Move,
    Pass,
    Shoot,
    Sprint,
    Skill,
}

/// Each button's control, its key in each half of the keyboard, and its gamepad button.
const BUTTONS: [(Button, Control, [KeyCode; 2], GamepadButton); 4] = [
    (
        Button::Pass,
        Control::Pass,
        [KeyCode::KeyF, KeyCode::KeyJ],
        GamepadButton::South,
    ),
    (
        Button::Shoot,
        Control::Shoot,
        [KeyCode::KeyG, KeyCode::KeyK],
        GamepadButton::West,
    ),
    (
        Button::Skill,
        Control::Skill,
        [KeyCode::KeyH, KeyCode::KeyL],
        GamepadButton::East,
    ),
    (
        Button::Sprint,
        Control::Sprint,
        [KeyCode::ShiftLeft, KeyCode::ShiftRight],
        GamepadButton::RightTrigger,
    ),
];

/// One of the people here, by the index of their card.
#[derive(Component)]
struct Person(usize);

pub fn plugin(app: &mut App) {
    let keep_taps = (keep_taps
        .after(InputSystems)
        .after(InputManagerSystem::Unify))
    .before(InputManagerSystem::Update);
    let hold = hold
        .after(InputManagerSystem::Update)
        .in_set(DriveSystems::Receive);
    app.add_plugins(InputManagerPlugin::<Control>::default())
        .insert_resource(ClashStrategy::PressAll)
        .add_systems(Startup, spawn_people)
        .add_systems(PreUpdate, (keep_taps, hold))
        .add_systems(Update, hand_out_gamepads);
}

fn spawn_people(mut commands: Commands, machine: Res<Machine>) {
    let people = machine.lobby().cards().len();
    for person in 0..people {
        let mut map = InputMap::default()
            .with_dual_axis(Control::Move, GamepadStick::LEFT)
            .with_dual_axis(Control::Move, VirtualDPad::dpad())
            .with(Control::Sprint, GamepadButton::RightTrigger2)
            .with_multiple(BUTTONS.map(|(_, control, _, button)| (control, button)));
        // Someone alone has both halves of the keyboard.
        for half in (0..2).filter(|&half| half == person || people == 1) {
            let moves = [VirtualDPad::wasd, VirtualDPad::arrow_keys][half];
            map.insert_dual_axis(Control::Move, moves());
            map.insert_multiple(BUTTONS.map(|(_, control, keys, _)| (control, keys[half])));
        }
        commands.spawn((Person(person), map));
    }
}

/// With fewer gamepads than people, they go to the last, for the first two have the keyboard.
fn hand_out_gamepads(
    gamepads: Query<Entity, With<Gamepad>>,
    mut people: Query<(&Person, &mut InputMap<Control>)>,
) {
    let mut gamepads: Vec<_> = gamepads.iter().collect();
    gamepads.sort_unstable_by_key(|gamepad| gamepad.index());
    let without = people.iter().len().saturating_sub(gamepads.len());
    for (person, mut map) in &mut people {
        let gamepad = person.0.checked_sub(without).map(|index| gamepads[index]);
        map.set_gamepad(gamepad.unwrap_or(Entity::PLACEHOLDER));
    }
}

/// A key that went down and up within one frame counts as held for that frame.
fn keep_taps(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<CentralInputStore>) {
    for &key in keys.get_just_pressed() {
        store.update_buttonlike(key, ButtonValue::from_pressed(true));
    }
}

fn hold(people: Query<(&Person, &ActionState<Control>)>, menu: Res<Menu>, mut pads: ResMut<Pads>) {
    for (person, controls) in &people {
        let held = BUTTONS.iter().filter(|button| controls.pressed(&button.1));
        let input = held.fold(Input::default(), |input, button| input.with(button.0));
        let input = input.with_direction(direction(controls.axis_pair(&Control::Move)));
        pads.hold(
            person.0,
            if menu.is_open() {
                Input::default()
            } else {
                input
            },
        );
    }
}

/// The nearest of the directions that can be sent. This is where floats end.
fn direction(stick: Vec2) -> Option<Direction> {
    let steps = stick.to_angle() / std::f32::consts::TAU * f32::from(Direction::COUNT);
    let index = steps.round().rem_euclid(Direction::COUNT.into()) as u8;
    (stick.length() > DEAD_ZONE).then_some(Direction::new(index))
}

#[cfg(test)]
mod tests {
    use bevy::input::gamepad::{
        GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
        RawGamepadButtonChangedEvent, RawGamepadEvent,
    };

    use super::*;
    use crate::drive::{Shown, headless_app};
    use crate::net::{Card, Node, Terms};
    use crate::replay::Name;
    use crate::sim::Options;

    fn couch(people: usize) -> App {
        let card = |number| Card {
            name: Name::default().numbered(number),
            ..default()
        };
        let node = Node::alone(
            (0..people).map(card).collect(),
            Terms::new(Options::default(), 0),
        );
        let mut app = headless_app();
        app.add_plugins((bevy::input::InputPlugin, plugin))
            .init_resource::<Menu>()
            .insert_resource(Machine(node));
        app.update();
        app
    }

    /// What each person's seat holds, a few frames on.
    fn played(app: &mut App) -> Vec<Input> {
        (0..3).for_each(|_| app.update());
        let shown = app.world().resource::<Shown>();
        let row = shown.stepped(shown.state().tick).unwrap().row;
        shown.local.iter().map(|&seat| row[seat]).collect()
    }

    #[test]
    fn two_people_have_half_the_keyboard_each() {
        let mut app = couch(2);
        let mut keys = app.world_mut().resource_mut::<ButtonInput<KeyCode>>();
        for key in [KeyCode::KeyW, KeyCode::KeyA, KeyCode::KeyK] {
            keys.press(key);
        }
        let up_and_left = Input::default().with_direction(Some(Direction::new(12)));
        assert_eq!(
            played(&mut app),
            [up_and_left, Input::default().with(Button::Shoot)]
        );
    }

    #[test]
    fn a_gamepad_goes_to_the_person_without_keys() {
        let mut app = couch(3);
        let pad = app.world_mut().spawn_empty().id();
        let connection = GamepadConnection::Connected {
            name: "Pad".into(),
            vendor_id: None,
            product_id: None,
        };
        app.world_mut()
            .write_message(GamepadConnectionEvent::new(pad, connection));
        app.update();
        app.world_mut().write_message_batch([
            RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(
                pad,
                GamepadAxis::LeftStickY,
                -1.0,
            )),
            RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(
                pad,
                GamepadButton::South,
                1.0,
            )),
        ]);
        let down = Input::default().with_direction(Some(Direction::new(24)));
        assert_eq!(
            played(&mut app),
            [default(), default(), down.with(Button::Pass)]
        );
    }
}
