//! The fonts, and making anyone's name readable in them.

use std::sync::LazyLock;

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

const TEXT: &[u8] = include_bytes!("../../assets/fonts/Inter-SemiBold.otf");
const HEADINGS: &[u8] = include_bytes!("../../assets/fonts/LeagueSpartan-ExtraBold.otf");

/// The width of the widest digit in the default font.
const DIGIT_EMS: f32 = 0.67;

/// The font for headings and shouts. Everything else, names included, is in the default one.
pub const DISPLAY: Handle<Font> = uuid_handle!("6f1d3c52-8a47-4b0e-9d35-d7a6b41c20e9");

pub(super) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    for (id, bytes) in [(AssetId::default(), TEXT), (DISPLAY.id(), HEADINGS)] {
        (fonts.insert(id, Font::from_bytes(bytes.to_vec()))).expect("a UUID is always a valid id");
    }
}

/// The default font's glyphs, and their widths in ems.
static GLYPHS: LazyLock<(Charmap, GlyphMetrics)> = LazyLock::new(|| {
    let font = FontRef::new(TEXT).expect("the font is part of the build");
    (
        font.charmap(),
        font.glyph_metrics(Size::new(1.0), LocationRef::default()),
    )
});

/// How wide `c` is in the default font, in ems.
fn width(c: char) -> f32 {
    let (glyphs, metrics) = &*GLYPHS;
    glyphs
        .map(c)
        .and_then(|glyph| metrics.advance_width(glyph))
        .unwrap_or(0.0)
}

/// `text` with whatever the font lacks spelled in Latin letters. Left alone, two names in such a
/// script would be the same row of boxes. It is cut to `limit` characters, or fewer if they are
/// wide, so that it fits wherever that many digits would.
pub fn legible(text: impl ToString, limit: usize) -> String {
    let mut text = text.to_string();
    if !text.is_ascii() {
        let spell = |c: char| match (GLYPHS.0.map(c), deunicode::deunicode_char(c)) {
            (Some(_), _) => c.to_string(),
            (None, Some(latin)) => latin.into(),
            (None, None) => format!("#{:X}", u32::from(c)),
        };
        text = String::from_iter(text.chars().map(spell)).trim_end().into();
    }
    let fits = |start: &str, end: &str| {
        let chars = || start.chars().chain(end.chars());
        chars().count() <= limit && chars().map(width).sum::<f32>() <= limit as f32 * DIGIT_EMS
    };
    if fits(&text, "") {
        return text;
    }
    // A number at the end is kept, because it tells apart the people at one machine.
    let number = text.rsplit_once(' ').map(|(_, last)| last);
    let number = number.filter(|last| last.len() <= 2 && last.parse::<u8>().is_ok());
    let end = number.map_or("…".into(), |number| format!("… {number}"));
    let starts = text.char_indices().map(|(at, _)| &text[..at]);
    let start = starts.take_while(|start| fits(start, &end)).last();
    start.unwrap_or_default().trim_end().to_owned() + &end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_what_the_font_has_and_spell_out_the_rest() {
        for (name, shown) in [
            ("Zoë Ångström", "Zoë Ångström"),
            ("Дмитрий", "Дмитрий"),
            ("李小龍", "Li Xiao Long"),
            ("さくら", "sakura"),
            ("Bartholomew Featherstonehaugh", "Bartholomew Fea…"),
            ("Bartholomew Featherstonehaugh 2", "Bartholomew F… 2"),
            ("4444444444444444", "4444444444444444"),
            ("WWWWWWWWWWWWWWWW", "WWWWWWWWW…"),
            ("WWWWWWWWWWWWWW 2", "WWWWWWWW… 2"),
        ] {
            assert_eq!(legible(name, 16), shown);
        }
    }
}
