//! Words on the pitch: other people's names, and what has just happened.

use bevy::prelude::*;

use super::brush::Lens;
use super::effects::{Effects, WORD_SECONDS};
use super::motion::Motion;
use super::props::OVERHEAD;
use crate::drive::Shown;

/// In front of every shape.
const DEPTH: f32 = 500.0;

/// One of a pool of texts, each reused for whatever needs writing on this frame.
#[derive(Component)]
pub struct Label;

type Parts<'a> = (
    &'a mut Text2d,
    &'a mut TextFont,
    &'a mut TextColor,
    &'a mut Transform,
);

pub fn place(
    mut commands: Commands,
    mut labels: Query<Parts, With<Label>>,
    shown: Option<Res<Shown>>,
    (motion, effects, lens): (Res<Motion>, Res<Effects>, Res<Lens>),
) {
    let names = shown.iter().flat_map(|shown| {
        let others = shown
            .roster
            .present()
            .filter(|(seat, _)| !shown.local.contains(seat));
        others.map(|(seat, person)| {
            let at = motion.actor(seat.into()) + OVERHEAD + Vec3::Z * 0.6;
            (person.name.to_string(), at, Color::WHITE)
        })
    });
    let words = effects.0.iter().filter_map(|effect| {
        let age = effect.age / WORD_SECONDS;
        let at = effect.at + OVERHEAD + Vec3::Z * (1.2 + age);
        Some((
            effect.word?.to_owned(),
            at,
            Color::WHITE.with_alpha(1.0 - age.powi(3)),
        ))
    });

    let mut wanted = names.chain(words);
    let size = FontSize::Px((lens.pixels_per_metre * 0.6).round().clamp(11.0, 24.0));
    for (mut text, mut font, mut colour, mut transform) in &mut labels {
        let (words, at, tint) = wanted.next().unwrap_or_default();
        text.reborrow()
            .map_unchanged(|text| &mut text.0)
            .set_if_neq(words);
        font.reborrow()
            .map_unchanged(|font| &mut font.font_size)
            .set_if_neq(size);
        colour.set_if_neq(TextColor(tint));
        transform.translation = lens.project(at).round().extend(DEPTH);
    }
    for _ in wanted {
        commands.spawn((Label, Text2d::default()));
    }
}
