//! Describing the interface afresh on every frame, and changing only the nodes that differ.
//!
//! A screen is then a plain function of the game's state, with no entities to keep in step.

mod mount;

use bevy::prelude::*;

pub use mount::{Layers, plugin};

use super::menu::Target;
use crate::view::typeface::text_width;
use crate::view::{Likeness, PORTRAIT_M};

/// A box, or some words, with what is inside it.
#[derive(Default)]
pub struct El {
    look: Look,
    children: Vec<El>,
}

#[derive(Clone, Default, PartialEq)]
struct Look {
    node: Node,
    ground: Option<Color>,
    words: Option<Words>,
    /// An image, and the part of it to show if not all.
    picture: Option<(Handle<Image>, Option<Rect>)>,
    /// Whose picture it is to have, and how tall.
    portrait: Option<(Likeness, f32)>,
    /// How far it is turned, in degrees clockwise.
    tilt: f32,
    target: Option<Target>,
    /// How far its children are scrolled.
    scrolled: f32,
}

#[derive(Clone, PartialEq)]
struct Words {
    text: String,
    size: f32,
    colour: Color,
    is_heading: bool,
    wraps: bool,
}

impl El {
    /// Its children side by side, level with each other.
    pub fn row() -> Self {
        Self::default().with(|node| node.align_items = AlignItems::Center)
    }

    /// Its children one under another.
    pub fn column() -> Self {
        Self::default().with(|node| node.flex_direction = FlexDirection::Column)
    }

    /// The whole window, with its children one under another and in the middle.
    pub fn screen() -> Self {
        Self::column().with(|node| {
            node.position_type = PositionType::Absolute;
            (node.width, node.height) = (percent(100), percent(100));
            node.align_items = AlignItems::Center;
        })
    }

    /// The whole window, with its children one under another in a top corner.
    pub fn corner(side: AlignItems) -> Self {
        (Self::screen().gap(6.0).pad(12.0, 12.0)).with(|node| node.align_items = side)
    }

    /// Takes up whatever room is left.
    pub fn spring() -> Self {
        Self::default().with(|node| node.flex_grow = 1.0)
    }

    /// Takes up whatever room is left, and cuts `child` off if that is too little.
    pub fn clipped(child: Self) -> Self {
        let clip = |node: &mut Node| (node.min_width, node.overflow) = (px(0), Overflow::clip_x());
        Self::spring().with(clip).child(child)
    }

    /// One line.
    pub fn text(text: impl Into<String>, size: f32, colour: Color) -> Self {
        let mut el = Self::default().with(|node| node.flex_shrink = 0.0);
        el.look.words = Some(Words {
            text: text.into(),
            size,
            colour,
            is_heading: false,
            wraps: false,
        });
        el
    }

    /// One line of capitals in the display font.
    pub fn heading(text: &str, size: f32, colour: Color) -> Self {
        // The font's capitals sit high in their line.
        let mut el =
            Self::text(text.to_uppercase(), size, colour).with(|node| node.top = px(size * 0.1));
        el.look
            .words
            .iter_mut()
            .for_each(|words| words.is_heading = true);
        el
    }

    /// As many lines as it takes at `width`.
    pub fn paragraph(text: impl Into<String>, size: f32, colour: Color, width: f32) -> Self {
        let mut el = Self::text(text, size, colour).width(width);
        el.look
            .words
            .iter_mut()
            .for_each(|words| words.wraps = true);
        // Bevy measures wrapping text at its narrowest, unless it is in a column of fixed width.
        Self::column().width(width).child(el)
    }

    /// One line if that fits in `most_width`, and otherwise a paragraph.
    pub fn fitted(text: impl Into<String>, size: f32, colour: Color, most_width: f32) -> Self {
        let text = text.into();
        match text_width(&text, size) <= most_width {
            true => Self::column().child(Self::text(text, size, colour)),
            false => Self::paragraph(text, size, colour, most_width),
        }
    }

    /// As much of `content` as there is room for, from `scrolled` down. A finger drags it.
    pub fn scrolling(content: Self, scrolled: f32) -> Self {
        let mut el = Self::column().target(Target::Scrolling);
        el.look.scrolled = scrolled;
        el.with(|node| (node.overflow, node.min_height) = (Overflow::scroll_y(), px(0)))
            .child(content.rigid())
    }

    /// Keeps its size when there is too little room.
    pub fn rigid(self) -> Self {
        self.with(|node| node.flex_shrink = 0.0)
    }

    /// Starts another line of children when one is full.
    pub fn wrapping(self) -> Self {
        self.with(|node| node.flex_wrap = FlexWrap::Wrap)
    }

    pub fn picture(picture: Handle<Image>) -> Self {
        let mut el = Self::default();
        el.look.picture = Some((picture, None));
        el
    }

    /// A player's picture, `height` tall.
    pub fn portrait(likeness: Likeness, height: f32) -> Self {
        let mut el = Self::default();
        el.look.portrait = Some((likeness, height));
        (el.height(height)
            .width(height * PORTRAIT_M.x / PORTRAIT_M.y))
        .rigid()
    }

    /// Its children one under another, each in the middle.
    pub fn centred() -> Self {
        Self::column().with(|node| node.align_items = AlignItems::Center)
    }

    /// Turns it clockwise.
    pub fn tilt(mut self, degrees: f32) -> Self {
        self.look.tilt = degrees;
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.look.node);
        self
    }

    pub fn width(self, width: f32) -> Self {
        self.with(|node| node.width = px(width))
    }

    pub fn height(self, height: f32) -> Self {
        self.with(|node| node.height = px(height))
    }

    pub fn pad(self, across: f32, down: f32) -> Self {
        self.with(|node| node.padding = UiRect::axes(px(across), px(down)))
    }

    pub fn gap(self, gap: f32) -> Self {
        self.with(|node| (node.row_gap, node.column_gap) = (px(gap), px(gap)))
    }

    pub fn round(self, radius: f32) -> Self {
        self.with(|node| node.border_radius = BorderRadius::all(px(radius)))
    }

    pub fn justify(self, how: JustifyContent) -> Self {
        self.with(|node| node.justify_content = how)
    }

    pub fn ground(mut self, colour: Color) -> Self {
        self.look.ground = Some(colour);
        self
    }

    /// Makes it answer to the mouse and to touch.
    pub fn target(mut self, target: Target) -> Self {
        self.look.target = Some(target);
        self
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }
}
