//! The interface's font, colours and scale.

use bevy::prelude::*;

pub const TEXT: Color = Color::srgb(0.93, 0.95, 0.97);
pub const DIM: Color = Color::srgb(0.62, 0.69, 0.76);
pub const ACCENT: Color = Color::srgb(1.0, 0.82, 0.2);
pub const DARK: Color = Color::srgb(0.05, 0.07, 0.1);
pub const PANEL: Color = Color::srgb(0.09, 0.12, 0.17);

/// The window that sizes are given for. Any other scales them.
const REFERENCE: Vec2 = Vec2::new(1060.0, 720.0);

pub fn plugin(app: &mut App) {
    let font = Font::from_bytes(include_bytes!("../../assets/fonts/Inter-SemiBold.otf").to_vec());
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    (fonts.insert(AssetId::default(), font)).expect("the default font can be replaced");
    app.add_systems(Update, scale);
}

fn scale(window: Single<&Window>, scale: ResMut<UiScale>) {
    let fit = (window.size() / REFERENCE).min_element().max(0.1);
    scale.map_unchanged(|scale| &mut scale.0).set_if_neq(fit);
}

pub fn text(words: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    (
        Text::new(words),
        TextFont::from_font_size(size),
        TextColor(colour),
    )
}

/// A row across the window with its contents in the middle.
pub fn band(top: Val, bottom: Val) -> Node {
    Node {
        position_type: PositionType::Absolute,
        top,
        bottom,
        width: percent(100),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        ..default()
    }
}
