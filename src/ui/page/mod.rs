//! What a menu holds, and how it looks at a desk or under a finger.

pub mod desk;
pub mod fingers;

use bevy::prelude::*;

use super::menu::Target;
use super::space::Space;
use super::theme::{ACCENT, DARK, DIM, RAISED, TEXT};
use super::tree::El;

/// The keys in a row of the keyboard on screen.
pub const KEYS_IN_A_ROW: usize = 12;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Layout {
    /// A list in a panel.
    #[default]
    Panel,
    /// The game's name and a list, over the pitch.
    Title,
    /// A grid of keys in a panel.
    Keys,
}

pub struct Item {
    label: String,
    value: String,
    has_arrows: bool,
    /// The colour of a disc before its label.
    pub badge: Option<Color>,
}

impl Item {
    pub fn new(label: String, value: String, has_arrows: bool) -> Self {
        Self {
            label,
            value,
            has_arrows,
            badge: None,
        }
    }

    /// What a press on it does, away from its arrows.
    fn target(&self, index: usize) -> Target {
        match self.has_arrows {
            true => Target::Next(index),
            false => Target::Item(index),
        }
    }
}

#[derive(Default)]
pub struct Page {
    pub layout: Layout,
    pub title: String,
    /// What is going on, or what to do.
    pub note: String,
    pub items: Vec<Item>,
    pub aside: Option<El>,
    /// What goes under the items.
    pub footer: Option<El>,
    /// Whether Escape and B do anything here.
    pub can_go_back: bool,
}

impl Page {
    /// The items that fit. A longer list scrolls.
    pub const VISIBLE_ITEMS: usize = 12;

    pub fn new(title: impl Into<String>, note: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            note: note.into(),
            ..default()
        }
    }

    pub fn columns(&self) -> usize {
        if self.layout == Layout::Keys {
            KEYS_IN_A_ROW
        } else {
            1
        }
    }
}

/// The widths of the list, and of whatever a screen puts beside it.
pub fn widths(space: Space) -> [f32; 2] {
    space.pick(
        [desk::LIST_WIDTH, desk::ASIDE_WIDTH],
        [fingers::column_width(space); 2],
    )
}

fn colours(is_selected: bool, otherwise: Color) -> (Color, Color) {
    if is_selected {
        (ACCENT, DARK)
    } else {
        (otherwise, TEXT)
    }
}

fn badge(colour: Color) -> El {
    let rim = El::default()
        .width(20.0)
        .height(20.0)
        .pad(2.0, 2.0)
        .round(10.0);
    let rim = rim.with(|node| node.margin.right = px(8)).ground(DARK);
    rim.rigid().child(El::spring().round(8.0).ground(colour))
}

fn key(label: String, index: usize, is_selected: bool, width: f32) -> El {
    let (ground, ink) = colours(is_selected, RAISED);
    let size = if label.chars().count() > 1 {
        15.0
    } else {
        21.0
    };
    (El::row()
        .width(width)
        .height(44.0)
        .round(7.0)
        .justify(JustifyContent::Center))
    .ground(ground)
    .target(Target::Item(index))
    .child(El::text(label, size, ink))
}

/// The game's name, at `size`, over its motto.
fn masthead(size: f32) -> El {
    let name = [
        El::heading("Drag", size, TEXT),
        El::heading("back", size, ACCENT),
    ];
    let motto = El::text(
        "Five-a-side with friends, in three minutes",
        size * 0.265,
        DIM,
    );
    El::column().children([El::row().children(name), motto])
}
