//! What is on screen and where, so that a script can work the game as a finger would.

use bevy::prelude::*;
use serde::Serialize;

use super::menu::Target;

/// Some words, or something to press. Lengths are in the window's logical pixels.
#[derive(Serialize)]
pub struct Piece {
    /// The words, or for something to press the name of what it does.
    label: String,
    /// Only words have one.
    font_size: Option<f32>,
    /// Its left, top, right and bottom.
    edges: [f32; 4],
    /// Whether its middle is scrolled out of view or cut off.
    is_hidden: bool,
}

type Parts<'a> = (
    (
        &'a ComputedNode,
        &'a UiGlobalTransform,
        Option<&'a CalculatedClip>,
    ),
    AnyOf<((&'a Text, &'a TextFont), &'a Target)>,
);

/// Every piece of the interface, as the last frame laid it out.
pub fn survey(nodes: Query<Parts>, window: Single<&Window>, scale: Res<UiScale>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for ((node, transform, clip), (words, target)) in &nodes {
        let rect = Rect::from_center_size(transform.translation, node.size);
        let words = words.map(|(text, font)| match font.font_size {
            FontSize::Px(size) => (text.0.clone(), Some(size * scale.0)),
            _ => unreachable!("every size is given in pixels"),
        });
        let target = target.filter(|it| it.is_control());
        let labels = words
            .into_iter()
            .chain(target.map(|it| (format!("{it:?}"), None)));
        pieces.extend(labels.map(|(label, font_size)| {
            Piece {
                label,
                font_size,
                edges: [rect.min.x, rect.min.y, rect.max.x, rect.max.y]
                    .map(|it| it / window.scale_factor()),
                is_hidden: clip.is_some_and(|it| !it.clip.contains(rect.center())),
            }
        }));
    }
    pieces
}
