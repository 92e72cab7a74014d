//! The fonts of a desktop system, which Bevy falls back on by itself.

use std::sync::{LazyLock, Mutex};

use bevy::prelude::*;
pub use deunicode::deunicode_char as in_latin;
use parley::{FontContext, LayoutContext, PositionedLayoutItem};

use super::Inscription;

pub const BEVY_HAS_ITS_FONTS: bool = true;

/// Lays `c` out with the library that Bevy uses, so that both find the same font.
pub fn has_glyph(c: char) -> bool {
    static FONTS: LazyLock<Mutex<FontContext>> = LazyLock::new(default);
    let mut fonts = FONTS.lock().expect("nothing panics while it is held");
    let (text, mut context) = (c.to_string(), LayoutContext::<()>::new());
    let mut layout = context
        .ranged_builder(&mut fonts, &text, 1.0, true)
        .build(&text);
    layout.break_all_lines(None);
    let mut items = layout.lines().flat_map(|line| line.items());
    // Glyph 0 is the box that stands for anything missing.
    items.any(|item| match item {
        PositionedLayoutItem::GlyphRun(run) => run.glyphs().any(|glyph| glyph.id != 0),
        PositionedLayoutItem::InlineBox(_) => false,
    })
}

pub fn draw(_: &Inscription) -> Option<Image> {
    None
}
