//! Which key or gamepad button does what. Keys are bound by their position, not by their letter.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use bevy::prelude::*;
use bevy::reflect::Typed;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant};
use serde::{Deserialize, Serialize};

use super::Spelled;
use crate::ui::overlay;

/// Something that can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    Up,
    Down,
    Left,
    Right,
    Pass,
    Shoot,
    Skill,
    Sprint,
    Call,
}

/// Each control's key in each half of the keyboard, and its gamepad button, until they are changed.
const USUAL: [(Control, [KeyCode; 2], GamepadButton); 9] = [
    (
        Control::Up,
        [KeyCode::KeyW, KeyCode::ArrowUp],
        GamepadButton::DPadUp,
    ),
    (
        Control::Down,
        [KeyCode::KeyS, KeyCode::ArrowDown],
        GamepadButton::DPadDown,
    ),
    (
        Control::Left,
        [KeyCode::KeyA, KeyCode::ArrowLeft],
        GamepadButton::DPadLeft,
    ),
    (
        Control::Right,
        [KeyCode::KeyD, KeyCode::ArrowRight],
        GamepadButton::DPadRight,
    ),
    (
        Control::Pass,
        [KeyCode::KeyF, KeyCode::KeyJ],
        GamepadButton::South,
    ),
    (
        Control::Shoot,
        [KeyCode::KeyG, KeyCode::KeyK],
        GamepadButton::West,
    ),
    (
        Control::Skill,
        [KeyCode::KeyH, KeyCode::KeyL],
        GamepadButton::East,
    ),
    (
        Control::Sprint,
        [KeyCode::Space, KeyCode::KeyM],
        GamepadButton::RightTrigger,
    ),
    (
        Control::Call,
        [KeyCode::KeyT, KeyCode::KeyI],
        GamepadButton::North,
    ),
];

/// These sprint too, for someone alone at the keyboard. They will not do for two: Windows loses the
/// release of one while both are held. No hint shows them, because five taps open Sticky Keys.
const SPARE_SPRINT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];

impl Control {
    pub fn all() -> impl Iterator<Item = Self> {
        USUAL.into_iter().map(|usual| usual.0)
    }
}

/// A key or button, by Bevy's name for it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Named<T>(T);

impl<T: fmt::Debug> fmt::Display for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: FromReflect + Typed> FromStr for Named<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let variants = T::type_info()
            .as_enum()
            .into_iter()
            .flat_map(|info| info.iter());
        let mut plain = variants.filter(|variant| variant.as_unit_variant().is_ok());
        let name = plain.find(|variant| variant.name().eq_ignore_ascii_case(text));
        let value =
            name.and_then(|v| T::from_reflect(&DynamicEnum::new(v.name(), DynamicVariant::Unit)));
        value
            .map(Self)
            .ok_or(format!("no key or button is called {text}"))
    }
}

/// The bindings that differ from the usual ones.
type Changes<T> = BTreeMap<Control, Spelled<Named<T>>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    left_keys: Changes<KeyCode>,
    right_keys: Changes<KeyCode>,
    gamepad: Changes<GamepadButton>,
}

impl Bindings {
    /// The keys for quick chat, which with Escape, Tab and F2 cannot be bound to anything else.
    pub const CHAT_KEYS: [KeyCode; 4] = [
        KeyCode::Digit1,
        KeyCode::Digit2,
        KeyCode::Digit3,
        KeyCode::Digit4,
    ];

    /// The key for `control` in the left (0) or right (1) half of the keyboard.
    pub fn key(&self, half: usize, control: Control) -> KeyCode {
        let (halves, usual) = (
            [&self.left_keys, &self.right_keys],
            USUAL[control as usize].1[half],
        );
        let is_taken = || {
            halves
                .iter()
                .flat_map(|it| it.values())
                .any(|key| key.0.0 == usual)
        };
        match halves[half].get(&control) {
            Some(key) => key.0.0,
            // A settings file may give Sprint's key to something else, and say nothing of Sprint.
            None if control == Control::Sprint && is_taken() => SPARE_SPRINT[half],
            None => usual,
        }
    }

    /// That half's Shift, unless it is bound or the player has chosen their own key for Sprint.
    pub fn spare_sprint_key(&self, half: usize) -> Option<KeyCode> {
        let key = SPARE_SPRINT[half];
        (!self.has_key(key) && !self.is_changed(half, Control::Sprint)).then_some(key)
    }

    pub fn button(&self, control: Control) -> GamepadButton {
        let changed = self.gamepad.get(&control);
        changed.map_or(USUAL[control as usize].2, |button| button.0.0)
    }

    /// Whether the player has changed the key for `control` in that half of the keyboard.
    pub fn is_changed(&self, half: usize, control: Control) -> bool {
        self.key(half, control) != USUAL[control as usize].1[half]
    }

    /// Whether `key` is bound. During play, a key that is bound does nothing else.
    pub fn has_key(&self, key: KeyCode) -> bool {
        Control::all().any(|control| (0..2).any(|half| self.key(half, control) == key))
    }

    /// As [`Bindings::has_key`], for a gamepad.
    pub fn has_button(&self, button: GamepadButton) -> bool {
        Control::all().any(|control| self.button(control) == button)
    }

    /// Binds `key`, unless it is reserved. Whatever had it gets the key that this frees.
    pub fn bind_key(&mut self, half: usize, control: Control, key: KeyCode) -> bool {
        let is_reserved = matches!(
            key,
            KeyCode::Escape | KeyCode::Tab | overlay::KEY | KeyCode::Unidentified(_)
        );
        if is_reserved || Self::CHAT_KEYS.contains(&key) {
            return false;
        }
        let mut all = (0..2).flat_map(|half| Control::all().map(move |control| (half, control)));
        let holder = all.find(|&(half, control)| self.key(half, control) == key);
        let freed = holder.map(|holder| (holder, self.key(half, control)));
        for ((half, control), key) in freed.into_iter().chain([((half, control), key)]) {
            [&mut self.left_keys, &mut self.right_keys][half].insert(control, Spelled(Named(key)));
        }
        true
    }

    /// As [`Bindings::bind_key`], for every gamepad.
    pub fn bind_button(&mut self, control: Control, button: GamepadButton) -> bool {
        if matches!(
            button,
            GamepadButton::Start | GamepadButton::Select | GamepadButton::Other(_)
        ) {
            return false;
        }
        let holder = Control::all().find(|&control| self.button(control) == button);
        let freed = holder.map(|holder| (holder, self.button(control)));
        for (control, button) in freed.into_iter().chain([(control, button)]) {
            self.gamepad.insert(control, Spelled(Named(button)));
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binding_a_key_that_is_in_use_swaps_the_two() {
        let mut bindings = Bindings::default();
        assert!(bindings.bind_key(0, Control::Pass, KeyCode::KeyK));
        assert_eq!(bindings.key(0, Control::Pass), KeyCode::KeyK);
        assert_eq!(bindings.key(1, Control::Shoot), KeyCode::KeyF);
        assert!(!bindings.bind_key(0, Control::Pass, KeyCode::Escape));
    }

    #[test]
    fn a_file_that_gives_space_to_another_control_sprints_with_shift() {
        let bindings: Bindings = toml::from_str("right_keys.shoot = 'Space'").unwrap();
        let sprints = [0, 1].map(|half| bindings.key(half, Control::Sprint));
        assert_eq!(sprints, [KeyCode::ShiftLeft, KeyCode::KeyM]);
    }
}
