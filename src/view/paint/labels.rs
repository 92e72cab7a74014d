//! Words in the scene. The brush asks for them afresh each frame, and a pool of texts shows them.

use bevy::prelude::*;
use bevy::sprite::Text2dShadow;

use crate::view::typeface::{DISPLAY, Inscriber, Inscription};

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
    /// The same on a hoarding, where it is scenery and may be too small to read.
    Hoarding,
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

fn font_size(label: &Label) -> f32 {
    let large_enough = SIZES.into_iter().find(|&size| size >= label.pixels);
    large_enough.unwrap_or(SIZES[SIZES.len() - 1])
}

/// Takes the labels that Bevy has no font for, and shows each as a picture.
pub fn place_inscriptions(
    (mut commands, pool): (Commands, Query<Entity, With<Sprite>>),
    (mut labels, mut inscriber): (ResMut<Labels>, Inscriber),
    window: Single<&Window>,
) {
    let mut pool = pool.iter();
    for label in labels.0.extract_if(.., |it| Inscriber::is_needed(&it.text)) {
        let size = font_size(&label) * window.scale_factor();
        let Some((image, pixels)) = inscriber.picture(Inscription {
            text: label.text,
            size: size as u32,
            colour: label.colour.with_alpha(1.0).to_srgba().to_u8_array(),
            most_width: None,
            has_shadow: label.lettering == Lettering::Name,
        }) else {
            continue;
        };
        let sprite = Sprite {
            image,
            color: Color::WHITE.with_alpha(label.colour.alpha()),
            custom_size: Some(pixels * label.pixels / size),
            ..default()
        };
        let parts = (sprite, Transform::from_translation(label.at));
        match pool.next() {
            Some(entity) => _ = commands.entity(entity).insert(parts),
            None => _ = commands.spawn(parts),
        }
    }
    pool.for_each(|entity| commands.entity(entity).despawn());
    inscriber.end_frame();
}

pub fn place(mut commands: Commands, mut pool: Query<Parts>, mut labels: ResMut<Labels>) {
    let unused = pool.count().saturating_sub(labels.0.len());
    let mut wanted = labels.0.drain(..);
    for (text, mut font, mut colour, mut shadow, mut transform) in &mut pool {
        let label = wanted.next().unwrap_or_default();
        let size = font_size(&label);
        let is_display = matches!(label.lettering, Lettering::Display | Lettering::Hoarding);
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
