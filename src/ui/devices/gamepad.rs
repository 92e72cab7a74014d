//! What is written on a gamepad's buttons, which depends on who made it.

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Make {
    /// Also any other, because most copy its letters.
    #[default]
    Xbox,
    PlayStation,
    Switch,
}

/// Each make's USB vendor, and the words by which a browser may name it.
const SIGNS: [(Make, u16, [&str; 4]); 2] = [
    (
        Make::PlayStation,
        0x054c,
        ["054c", "dualshock", "dualsense", "playstation"],
    ),
    (
        Make::Switch,
        0x057e,
        ["057e", "joy-con", "pro controller", "nintendo"],
    ),
];

impl Make {
    pub fn of(vendor: Option<u16>, name: &str) -> Self {
        let name = name.to_lowercase();
        let found = SIGNS.iter().find(|(_, id, words)| match vendor {
            Some(vendor) => vendor == *id,
            None => words.iter().any(|word| name.contains(word)),
        });
        found.map_or(Self::Xbox, |it| it.0)
    }

    pub fn label(self, button: GamepadButton) -> &'static str {
        use GamepadButton::*;
        let by_make = match button {
            South => ["A", "×", "B"],
            East => ["B", "○", "A"],
            West => ["X", "□", "Y"],
            North => ["Y", "△", "X"],
            LeftTrigger => ["LB", "L1", "L"],
            RightTrigger => ["RB", "R1", "R"],
            LeftTrigger2 => ["LT", "L2", "ZL"],
            RightTrigger2 => ["RT", "R2", "ZR"],
            LeftThumb => ["LS", "L3", "LS"],
            RightThumb => ["RS", "R3", "RS"],
            Select => ["Select", "Share", "−"],
            Start => ["Start", "Options", "+"],
            Mode => ["Guide", "PS", "Home"],
            DPadUp => ["D-pad ↑"; 3],
            DPadDown => ["D-pad ↓"; 3],
            DPadLeft => ["D-pad ←"; 3],
            DPadRight => ["D-pad →"; 3],
            C => ["C"; 3],
            Z => ["Z"; 3],
            Other(_) => ["?"; 3],
        };
        by_make[self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gamepad_is_known_by_its_vendor_or_by_a_browsers_name_for_it() {
        for (vendor, name, south) in [
            (Some(0x054c), "Wireless Controller", "×"),
            (Some(0x045e), "Xbox Pro Controller", "A"),
            (
                None,
                "Wireless Controller (STANDARD GAMEPAD Vendor: 054c Product: 09cc)",
                "×",
            ),
            (None, "DualSense Wireless Controller Extended Gamepad", "×"),
            (None, "057e-2009-Pro Controller", "B"),
            (None, "USB Gamepad", "A"),
        ] {
            assert_eq!(
                Make::of(vendor, name).label(GamepadButton::South),
                south,
                "{name}"
            );
        }
    }
}
