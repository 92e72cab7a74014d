//! The interface's colours, and the few pieces that many screens share.

use bevy::prelude::*;

use super::menu::Target;
use super::tree::El;
use crate::sim::{Seat, Setup};

pub const TEXT: Color = Color::srgb(0.95, 0.96, 0.98);
pub const DIM: Color = Color::srgb(0.66, 0.73, 0.82);
pub const ACCENT: Color = Color::srgb(1.0, 0.84, 0.2);
pub const GOOD: Color = Color::srgb(0.35, 0.9, 0.5);
pub const BAD: Color = Color::srgb(1.0, 0.45, 0.42);
pub const DARK: Color = Color::srgb(0.05, 0.07, 0.12);
pub const PANEL: Color = Color::srgb(0.08, 0.11, 0.19);
pub const RAISED: Color = Color::srgb(0.14, 0.19, 0.3);
/// Behind a portrait. It is light enough for the dark kits to stand out.
pub const BACKDROP: Color = Color::srgb(0.22, 0.3, 0.44);

/// A key or a gamepad button, and what it does.
pub fn prompt(key: impl Into<String>, action: impl Into<String>, opacity: f32) -> El {
    let cap = El::text(key, 14.0, DARK.with_alpha(opacity)).pad(7.0, 2.0);
    El::row()
        .gap(7.0)
        .child(cap.ground(TEXT.with_alpha(opacity)).round(5.0))
        .child(El::text(action, 15.0, TEXT.with_alpha(opacity)))
}

/// Something for a finger to press.
pub fn button(words: impl Into<String>, target: Target) -> El {
    lit_button(words, target, false)
}

/// The same, for a switch that may be on.
pub fn lit_button(words: impl Into<String>, target: Target, is_on: bool) -> El {
    let (ground, ink) = if is_on {
        (ACCENT, DARK)
    } else {
        (RAISED, TEXT)
    };
    let button = El::row()
        .pad(8.0, 0.0)
        .round(9.0)
        .justify(JustifyContent::Center);
    button
        .rigid()
        .ground(ground)
        .target(target)
        .child(El::text(words, 14.0, ink))
}

/// What the bot in `seat` is called.
pub fn bot_name(setup: &Setup, seat: Seat) -> &'static str {
    const NAMES: [[&str; 5]; 2] = [
        ["Pip", "Otto", "Juno", "Bram", "Tess"],
        ["Rook", "Mabel", "Zed", "Ines", "Gus"],
    ];
    NAMES[setup.team(seat).index()][usize::from(setup.place(seat)) % 5]
}

/// `words` with its first letter a capital.
pub fn capitalised(words: impl ToString) -> String {
    let mut words = words.to_string();
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

/// Seconds as a clock shows them.
pub fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
