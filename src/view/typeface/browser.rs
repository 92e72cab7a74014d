//! The fonts of a browser, which `assets/web/lettering.js` draws with.

use std::sync::Once;

use bevy::asset::RenderAssetUsages;
use bevy::image::ToExtents;
use bevy::prelude::*;
use bevy::render::render_resource::{TextureDimension, TextureFormat};
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Inscription, TEXT};

pub const BEVY_HAS_ITS_FONTS: bool = false;

#[wasm_bindgen(raw_module = "./lettering.js")]
extern "C" {
    #[wasm_bindgen(js_name = hasGlyph)]
    pub fn has_glyph(c: char) -> bool;
    #[wasm_bindgen(js_name = useFont)]
    fn use_font(bytes: &[u8]);
    #[wasm_bindgen(js_name = drawText)]
    fn draw_text(
        text: &str,
        size: u32,
        colour: &[u8],
        most_width: Option<u32>,
        has_shadow: bool,
    ) -> Drawing;

    type Drawing;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Drawing) -> u32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Drawing) -> u32;
    #[wasm_bindgen(method, getter)]
    fn pixels(this: &Drawing) -> Vec<u8>;
}

/// A table of spellings would be a twentieth of the page, and a browser seldom lacks a font.
pub fn in_latin(_: char) -> Option<&'static str> {
    None
}

pub fn draw(words: &Inscription) -> Option<Image> {
    static SHARE_FONT: Once = Once::new();
    SHARE_FONT.call_once(|| use_font(TEXT));
    let drawing = draw_text(
        &words.text,
        words.size,
        &words.colour,
        words.most_width,
        words.has_shadow,
    );
    Some(Image::new(
        uvec2(drawing.width(), drawing.height()).to_extents(),
        TextureDimension::D2,
        drawing.pixels(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    ))
}
