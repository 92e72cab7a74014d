//! The colours of the kits, the people and the gauges.

use bevy::prelude::*;

use crate::roster::{Kit, Look};

/// The colour that is written `#rrggbb`.
pub(super) const fn hex(colour: u32) -> Color {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

pub(super) const NIGHT: Color = hex(0x0c1120);
pub(super) const CHALK: Color = Color::srgb(0.86, 0.95, 0.86);
pub(super) const SHADOW: Color = Color::srgba(0.01, 0.02, 0.06, 0.5);
pub(super) const INK: Color = Color::srgb(0.05, 0.06, 0.1);
/// The referee's yellow.
pub(super) const CAUTION: Color = Color::srgb(1.0, 0.87, 0.1);
pub(super) const HEALTH: Color = Color::srgb(1.0, 0.33, 0.35);
/// The gauge of stamina.
pub const STAMINA: Color = Color::srgb(0.4, 0.87, 1.0);
/// The gauge of a shot's charge.
pub const POWER: Color = Color::srgb(1.0, 0.62, 0.15);
/// The gauge of the Skill button.
pub const SKILL: Color = Color::srgb(0.85, 0.62, 1.0);
/// The keepers' shirts, by [`Team::index`](crate::sim::Team::index). In brightness they lie between
/// Home's kits and Away's.
pub(super) const KEEPERS: [Color; 2] = [hex(0x16ab9d), hex(0x8c4bd0)];
/// From the lightest to the darkest.
pub(super) const SKINS: [Color; Look::SKINS as usize] =
    [hex(0xf7c9a6), hex(0xd9a073), hex(0xa66e48), hex(0x7d5136)];
/// The first four are those that characters and the crowd have by nature.
pub(super) const HAIRS: [Color; Look::HAIRS as usize] = [
    hex(0xb44d18),
    hex(0x4d301c),
    hex(0x211714),
    hex(0xe8c35a),
    hex(0x3d8bff),
    hex(0xff5fae),
    hex(0xe9e9f0),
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
    /// The sleeves' cuffs, and the tops of the socks.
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

    /// The share of each linear primary in the brightness that is seen with ordinary sight, and with
    /// no red, green or blue cones. The last three follow Machado, Oliveira and Fernandes (2009).
    const EYES: [[f32; 3]; 4] = [
        [0.2126, 0.7152, 0.0722],
        [0.114, 0.783, 0.103],
        [0.278, 0.667, 0.055],
        [0.211, 0.699, 0.09],
    ];

    #[test]
    fn the_teams_and_keepers_of_any_match_differ_without_hue_to_any_eye() {
        let homes = Kit::choices(Team::Home).into_iter();
        for (home, away) in homes.flat_map(|it| Kit::choices(Team::Away).map(|away| (it, away))) {
            for eye in EYES.map(Vec3::from) {
                let shirts = [strip(home).shirt, KEEPERS[0], KEEPERS[1], strip(away).shirt];
                let seen = shirts.map(|it| it.to_linear().to_vec3().dot(eye) + 0.05);
                assert!(seen[0] / seen[3] > 4.5, "{home:?}, {away:?}");
                assert!(seen.windows(2).all(|it| it[0] / it[1] > 1.5), "{seen:?}");
            }
        }
    }
}
