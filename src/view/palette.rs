//! The colours of the stadium and the kits.

use bevy::prelude::*;

use crate::roster::Kit;

pub(super) const NIGHT: Color = Color::srgb(0.07, 0.10, 0.16);
pub(super) const GRASS: [Color; 2] = [Color::srgb(0.22, 0.56, 0.27), Color::srgb(0.26, 0.62, 0.30)];
pub(super) const CHALK: Color = Color::srgb(0.86, 0.95, 0.86);
pub(super) const SHADOW: Color = Color::srgba(0.0, 0.05, 0.02, 0.5);
pub(super) const INK: Color = Color::srgb(0.05, 0.06, 0.1);
pub(super) const DUST: Color = Color::srgb(0.72, 0.84, 0.55);
/// The referee's yellow.
pub(super) const CAUTION: Color = Color::srgb(1.0, 0.87, 0.1);
pub(super) const HEALTH: Color = Color::srgb(1.0, 0.33, 0.35);
/// The gauge of stamina.
pub const STAMINA: Color = Color::srgb(0.4, 0.87, 1.0);
/// The gauge of a shot's charge.
pub const POWER: Color = Color::srgb(1.0, 0.62, 0.15);
/// The gauge of the Skill button.
pub const SKILL: Color = Color::srgb(0.85, 0.62, 1.0);
/// The keepers' colours, by [`Team::index`](crate::sim::Team::index): light for Home and dark for
/// Away.
pub(super) const KEEPERS: [Color; 2] = [Color::srgb(1.0, 0.68, 0.8), Color::srgb(0.36, 0.16, 0.52)];
pub(super) const SKINS: [Color; 4] = [
    Color::srgb(0.97, 0.79, 0.65),
    Color::srgb(0.60, 0.40, 0.27),
    Color::srgb(0.85, 0.63, 0.45),
    Color::srgb(0.47, 0.30, 0.20),
];
pub(super) const HAIRS: [Color; 3] = [
    Color::srgb(0.13, 0.09, 0.08),
    Color::srgb(0.62, 0.27, 0.10),
    Color::srgb(0.30, 0.19, 0.11),
];

/// The colour that marks a person at this machine, by their index in the lobby.
pub fn person(index: usize) -> Color {
    const PEOPLE: [Color; 5] = [
        Color::WHITE,
        Color::srgb(0.35, 1.0, 1.0),
        Color::srgb(1.0, 0.55, 0.9),
        Color::srgb(0.8, 1.0, 0.3),
        Color::srgb(1.0, 0.6, 0.3),
    ];
    PEOPLE[index % PEOPLE.len()]
}

/// A kit's colours.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    /// The shirt and socks.
    pub shirt: Color,
    /// The shirt's pattern.
    pub trim: Color,
    /// The colour of text that is drawn on the shirt's colour.
    pub ink: Color,
}

/// The colours of `kit`.
pub fn strip(kit: Kit) -> Strip {
    let strip = |[r, g, b]: [f32; 3], [tr, tg, tb]: [f32; 3], ink| Strip {
        shirt: Color::srgb(r, g, b),
        trim: Color::srgb(tr, tg, tb),
        ink,
    };
    match kit {
        Kit::Gold => strip([1.0, 0.84, 0.2], [1.0, 1.0, 1.0], INK),
        Kit::Sky => strip([0.6, 0.85, 1.0], [1.0, 1.0, 1.0], INK),
        Kit::White => strip([0.97, 0.97, 0.95], [0.95, 0.45, 0.4], INK),
        Kit::Navy => strip([0.11, 0.18, 0.56], [0.95, 0.3, 0.3], Color::WHITE),
        Kit::Claret => strip([0.52, 0.06, 0.18], [0.4, 0.65, 0.9], Color::WHITE),
        Kit::Black => strip([0.14, 0.14, 0.17], [1.0, 0.5, 0.1], Color::WHITE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Team;

    #[test]
    fn any_two_kits_that_can_meet_differ_without_hue() {
        let brightness = |kit| strip(kit).shirt.luminance() + 0.05;
        for home in Kit::choices(Team::Home) {
            for away in Kit::choices(Team::Away) {
                assert!(
                    brightness(home) / brightness(away) > 4.5,
                    "{home:?}, {away:?}"
                );
            }
        }
    }
}
