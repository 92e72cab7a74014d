//! The fonts, and making anyone's name readable in them.

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use skrifa::{FontRef, MetadataProvider};

const TEXT: &[u8] = include_bytes!("../../assets/fonts/Inter-SemiBold.otf");
const HEADINGS: &[u8] = include_bytes!("../../assets/fonts/LeagueSpartan-ExtraBold.otf");

/// The font for headings and shouts. Everything else, names included, is in the default one.
pub const DISPLAY: Handle<Font> = uuid_handle!("6f1d3c52-8a47-4b0e-9d35-d7a6b41c20e9");

pub(super) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    for (id, bytes) in [(AssetId::default(), TEXT), (DISPLAY.id(), HEADINGS)] {
        (fonts.insert(id, Font::from_bytes(bytes.to_vec()))).expect("a UUID is always a valid id");
    }
}

/// `text` with whatever the font lacks spelled in Latin letters, cut to `limit` characters. Left
/// alone, two names in such a script would be the same row of boxes.
pub fn legible(text: impl ToString, limit: usize) -> String {
    let mut text = text.to_string();
    if !text.is_ascii() {
        let glyphs = FontRef::new(TEXT)
            .expect("the font is part of the build")
            .charmap();
        let spell = |c: char| match (glyphs.map(c), deunicode::deunicode_char(c)) {
            (Some(_), _) => c.to_string(),
            (None, Some(latin)) => latin.into(),
            (None, None) => format!("#{:X}", u32::from(c)),
        };
        text = text
            .chars()
            .map(spell)
            .collect::<String>()
            .trim_end()
            .into();
    }
    if text.chars().count() > limit {
        // A number at the end is kept, for it tells apart the people at one machine.
        let number = text.rsplit_once(' ').map(|(_, last)| last);
        let number = number.filter(|last| last.len() <= 2 && last.parse::<u8>().is_ok());
        let end = number.map_or("…".into(), |number| format!("… {number}"));
        let start: String = text.chars().take(limit - end.chars().count()).collect();
        text = start.trim_end().to_owned() + &end;
    }
    text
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
        ] {
            assert_eq!(legible(name, 16), shown);
        }
    }
}
