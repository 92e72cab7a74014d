//! The fonts, and making anyone's name readable in them.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod system;

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use bevy::asset::uuid_handle;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

const TEXT: &[u8] = include_bytes!("../../../assets/fonts/Inter-SemiBold.otf");
const HEADINGS: &[u8] = include_bytes!("../../../assets/fonts/LeagueSpartan-ExtraBold.otf");

/// The width of the widest digit in the default font.
const DIGIT_EMS: f32 = 0.67;

/// No words that have to be read are smaller than this, in pixels.
pub const LEAST_TEXT: f32 = 12.0;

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

fn is_built_in(c: char) -> bool {
    c.is_ascii() || GLYPHS.0.map(c).is_some()
}

/// How wide `c` is, in ems. One from the system's fonts is taken to be square.
fn width(c: char) -> f32 {
    let (glyphs, metrics) = &*GLYPHS;
    let advance = glyphs.map(c).and_then(|glyph| metrics.advance_width(glyph));
    advance.unwrap_or(1.0)
}

/// About how wide the longest line of `text` is, in the default font at `size`.
pub fn text_width(text: &str, size: f32) -> f32 {
    let lines = text.lines().map(|line| line.chars().map(width).sum());
    lines.fold(0.0, f32::max) * size
}

/// Whether a font of ours or of the system's has `c`.
fn can_draw(c: char) -> bool {
    static KNOWN: LazyLock<Mutex<HashMap<char, bool>>> = LazyLock::new(default);
    match c {
        // These would turn round the words that come after a name.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => false,
        // These have no shape, and choose the shapes of their neighbours.
        '\u{200c}' | '\u{200d}' | '\u{fe0e}' | '\u{fe0f}' => true,
        _ if is_built_in(c) => true,
        _ => {
            let mut known = KNOWN.lock().expect("nothing panics while it is held");
            *known.entry(c).or_insert_with(|| system::has_glyph(c))
        }
    }
}

/// `text` with whatever no font has spelled in Latin letters. Left alone, two names in such a script
/// would be the same row of boxes. It is cut to `limit` characters, or fewer if they are wide, so
/// that it fits wherever that many digits would.
pub fn legible(text: impl ToString, limit: usize) -> String {
    shorten(spell_out(text.to_string(), can_draw), limit)
}

fn spell_out(text: String, can_draw: impl Fn(char) -> bool) -> String {
    if text.is_ascii() {
        return text;
    }
    let spell = |c: char| match (can_draw(c), system::in_latin(c)) {
        (true, _) => c.to_string(),
        (false, Some(latin)) => latin.into(),
        (false, None) => format!("#{:X}", u32::from(c)),
    };
    String::from_iter(text.chars().map(spell)).trim_end().into()
}

fn shorten(text: String, limit: usize) -> String {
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

/// Words to be drawn as a picture. Sizes are in the screen's own pixels.
#[derive(Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Inscription {
    pub text: String,
    pub size: u32,
    pub colour: [u8; 4],
    /// Longer lines are broken.
    pub most_width: Option<u32>,
    pub has_shadow: bool,
}

type Pictures = HashMap<Inscription, (Handle<Image>, Vec2)>;

/// A page cannot read the system's fonts, so there the browser draws any words that need them.
#[derive(SystemParam)]
pub struct Inscriber<'w, 's> {
    images: Option<ResMut<'w, Assets<Image>>>,
    /// The pictures that were asked for on the last frame, and on this one.
    pictures: Local<'s, [Pictures; 2]>,
}

impl Inscriber<'_, '_> {
    /// Whether Bevy cannot draw `text` itself.
    pub fn is_needed(text: &str) -> bool {
        !system::BEVY_HAS_ITS_FONTS && !text.chars().all(|c| c.is_control() || is_built_in(c))
    }

    /// A picture of the words, and its size.
    pub fn picture(&mut self, words: Inscription) -> Option<(Handle<Image>, Vec2)> {
        let [last, now] = &mut *self.pictures;
        let known = now.get(&words).cloned().or_else(|| last.remove(&words));
        let picture = known.or_else(|| {
            let image = system::draw(&words)?;
            let size = image.size_f32();
            Some((self.images.as_mut()?.add(image), size))
        })?;
        now.insert(words, picture.clone());
        Some(picture)
    }

    /// Lets go of the pictures that were not asked for on this frame.
    pub fn end_frame(&mut self) {
        self.pictures[0] = std::mem::take(&mut self.pictures[1]);
    }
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
            assert_eq!(shorten(spell_out(name.into(), is_built_in), 16), shown);
        }
    }

    #[test]
    fn a_name_that_the_system_can_draw_stays_as_written_and_is_cut_by_its_width() {
        let shown = |name: &str| shorten(spell_out(name.into(), |_| true), 8);
        assert_eq!(
            ["田中😀", "田中田中田中"].map(shown),
            ["田中😀", "田中田中…"]
        );
    }

    #[test]
    fn no_font_draws_an_unassigned_character_or_a_change_of_direction() {
        assert_eq!(legible("a\u{efffd}b\u{202e}c", 16), "a#EFFFDbc");
    }
}
