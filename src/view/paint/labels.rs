//! Words in the scene. The brush asks for them afresh each frame, and a pool of texts shows them.

use bevy::prelude::*;
use bevy::sprite::Text2dShadow;

use crate::view::typeface::DISPLAY;

/// The font sizes in use. Each size costs a glyph atlas, so text is scaled from one of these.
const SIZES: [f32; 5] = [14.0, 20.0, 28.0, 40.0, 56.0];
const SPARE: usize = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lettering {
    /// Lettered on something.
    #[default]
    Plain,
    /// A name over the grass.
    Name,
    /// In the headings' font.
    Display,
}

#[derive(Default)]
pub struct Label {
    pub text: String,
    /// In pixels, with its depth.
    pub at: Vec3,
    pub pixels: f32,
    pub colour: Color,
    pub lettering: Lettering,
}

#[derive(Resource, Default)]
pub struct Labels(pub Vec<Label>);

type Parts<'a> = (
    &'a mut Text2d,
    &'a mut TextFont,
    &'a mut TextColor,
    &'a mut Text2dShadow,
    &'a mut Transform,
);

pub fn place(mut commands: Commands, mut pool: Query<Parts>, mut labels: ResMut<Labels>) {
    let unused = pool.count().saturating_sub(labels.0.len());
    let mut wanted = labels.0.drain(..);
    for (text, mut font, mut colour, mut shadow, mut transform) in &mut pool {
        let label = wanted.next().unwrap_or_default();
        let size = SIZES
            .into_iter()
            .find(|&size| size >= label.pixels)
            .unwrap_or(56.0);
        let is_display = label.lettering == Lettering::Display;
        let is_shadowed = label.lettering == Lettering::Name;
        text.map_unchanged(|text| &mut text.0)
            .set_if_neq(label.text);
        font.set_if_neq(TextFont {
            font: if is_display {
                DISPLAY.into()
            } else {
                default()
            },
            ..TextFont::from_font_size(size)
        });
        colour.set_if_neq(TextColor(label.colour));
        *shadow = Text2dShadow {
            offset: Vec2::new(0.05, -0.07) * size,
            color: Color::BLACK.with_alpha(if is_shadowed {
                label.colour.alpha()
            } else {
                0.0
            }),
        };
        *transform = Transform::from_translation(label.at)
            .with_scale(Vec2::splat(label.pixels / size).extend(1.0));
    }
    // Keep a few spare text entities, because a new one is not drawn until the next frame.
    for _ in 0..(wanted.len() + SPARE).saturating_sub(unused) {
        commands.spawn((Text2d::default(), Text2dShadow::default()));
    }
}
