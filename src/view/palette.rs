//! The colours of the pitch and the kits.

use bevy::prelude::*;

use crate::replay::Kit;

pub(super) const STANDS: Color = Color::srgb(0.06, 0.09, 0.12);
pub(super) const GRASS: [Color; 2] = [Color::srgb(0.20, 0.52, 0.26), Color::srgb(0.23, 0.57, 0.29)];
pub(super) const CHALK: Color = Color::srgb(0.80, 0.91, 0.81);
pub(super) const BOARDS: Color = Color::srgb(0.15, 0.22, 0.29);
pub(super) const BOARD_TOPS: Color = Color::srgb(0.55, 0.65, 0.72);
pub(super) const SHADOW: Color = Color::srgba(0.0, 0.04, 0.0, 0.45);
pub(super) const INK: Color = Color::srgb(0.05, 0.06, 0.08);
pub(super) const HEALTH: Color = Color::srgb(1.0, 0.35, 0.35);
pub(super) const STAMINA: Color = Color::srgb(0.45, 0.85, 1.0);
pub(super) const POWER: Color = Color::srgb(1.0, 0.62, 0.15);
pub(super) const SKILL: Color = Color::srgb(0.82, 0.6, 1.0);
/// By [`Team::index`](crate::sim::Team::index): light for Home and dark for Away, as the kits are.
pub(super) const KEEPERS: [Color; 2] = [Color::srgb(1.0, 0.68, 0.8), Color::srgb(0.42, 0.2, 0.6)];
pub(super) const SKINS: [Color; 4] = [
    Color::srgb(0.96, 0.78, 0.64),
    Color::srgb(0.55, 0.36, 0.24),
    Color::srgb(0.82, 0.60, 0.42),
    Color::srgb(0.40, 0.26, 0.18),
];
/// Marks the people at this machine, in the order of their cards.
pub(super) const PEOPLE: [Color; 4] = [
    Color::WHITE,
    Color::srgb(0.4, 1.0, 1.0),
    Color::srgb(1.0, 0.6, 0.9),
    Color::srgb(0.8, 1.0, 0.3),
];

/// A kit's shirt, and a colour that reads on it.
pub fn kit(kit: Kit) -> (Color, Color) {
    match kit {
        Kit::Gold => (Color::srgb(1.0, 0.82, 0.2), INK),
        Kit::Sky => (Color::srgb(0.6, 0.84, 1.0), INK),
        Kit::White => (Color::srgb(0.95, 0.95, 0.92), INK),
        Kit::Navy => (Color::srgb(0.12, 0.2, 0.58), Color::WHITE),
        Kit::Claret => (Color::srgb(0.55, 0.08, 0.2), Color::WHITE),
        Kit::Black => (Color::srgb(0.13, 0.13, 0.15), Color::WHITE),
    }
}
