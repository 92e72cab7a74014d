//! How a menu looks.

use bevy::prelude::*;

use super::menu::Target;
use super::theme::{ACCENT, DARK, DIM, PANEL, RAISED, TEXT, prompt};
use super::tree::El;

const LIST_WIDTH: f32 = 400.0;
const GAP: f32 = 26.0;
/// The width of whatever a screen puts beside its items.
pub const ASIDE_WIDTH: f32 = 480.0;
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

    pub fn describe(self, selected: usize, first: usize, is_gamepad: bool) -> El {
        let keys = if is_gamepad {
            ["D-pad", "A", "B"]
        } else {
            ["↑ ↓ ← →", "Enter", "Esc"]
        };
        let prompts = keys.into_iter().zip(["Move", "Choose", "Back"]);
        let prompts = prompts.take(if self.can_go_back { 3 } else { 2 });
        let prompts = El::row()
            .gap(18.0)
            .children(prompts.map(|(key, action)| prompt(key, action, 0.7)));
        let items = self.items.into_iter().enumerate();

        let (body, width) = match self.layout {
            Layout::Title => {
                return title(
                    items.map(|(n, item)| (item.label, n, n == selected)),
                    prompts,
                );
            }
            Layout::Keys => {
                let keys = items.map(|(index, item)| key(item.label, index, index == selected));
                let width = KEYS_IN_A_ROW as f32 * 66.0;
                (
                    El::row()
                        .gap(4.0)
                        .width(width)
                        .with(|n| n.flex_wrap = FlexWrap::Wrap)
                        .children(keys),
                    width,
                )
            }
            Layout::Panel => {
                let more = |words: &str, target| {
                    El::text(words, 13.0, ACCENT).pad(12.0, 1.0).target(target)
                };
                let is_cut_off = first + Self::VISIBLE_ITEMS < items.len();
                let rows = items.skip(first).take(Self::VISIBLE_ITEMS);
                let width = if self.aside.is_some() {
                    LIST_WIDTH + GAP + ASIDE_WIDTH
                } else {
                    LIST_WIDTH + 160.0
                };
                let list = El::column()
                    .with(|node| {
                        (node.flex_grow, node.flex_basis, node.min_width) = (1.0, px(0), px(0))
                    })
                    .children((first > 0).then(|| more("↑ More", Target::ScrollUp)))
                    .children(rows.map(|(index, item)| row(item, index, index == selected)))
                    .children(is_cut_off.then(|| more("↓ More", Target::ScrollDown)))
                    .children(self.footer);
                let aside = self.aside.map(|aside| aside.width(ASIDE_WIDTH));
                (
                    El::default()
                        .gap(GAP)
                        .width(width)
                        .child(list)
                        .children(aside),
                    width,
                )
            }
        };
        let note = (!self.note.is_empty()).then(|| El::paragraph(self.note, 17.0, ACCENT, width));
        let panel = El::column()
            .gap(10.0)
            .pad(24.0, 18.0)
            .round(14.0)
            .ground(PANEL);
        let panel = panel
            .child(El::heading(&self.title, 36.0, TEXT))
            .children(note)
            .child(body)
            .child(prompts);
        El::screen()
            .justify(JustifyContent::Center)
            .ground(DARK.with_alpha(0.55))
            .child(panel)
    }
}

fn colours(is_selected: bool, otherwise: Color) -> (Color, Color) {
    if is_selected {
        (ACCENT, DARK)
    } else {
        (otherwise, TEXT)
    }
}

fn row(item: Item, index: usize, is_selected: bool) -> El {
    let (ground, ink) = colours(is_selected, Color::NONE);
    // A steady width keeps the arrows under the mouse as the value changes.
    let value = (El::row().justify(JustifyContent::Center))
        .with(|node| node.min_width = px(if item.has_arrows { 96 } else { 0 }))
        .child(El::text(
            item.value,
            18.0,
            if is_selected { DARK } else { DIM },
        ));
    let arrow = |words, target| {
        item.has_arrows
            .then(|| El::text(words, 19.0, ink).pad(9.0, 3.0).target(target))
    };
    let badge = item.badge.map(|colour| {
        let rim = El::default()
            .width(20.0)
            .height(20.0)
            .pad(2.0, 2.0)
            .round(10.0);
        let rim = rim.with(|node| node.margin.right = px(8)).ground(DARK);
        rim.child(El::spring().round(8.0).ground(colour))
    });
    let target = match item.has_arrows {
        true => Target::Next(index),
        false => Target::Item(index),
    };
    (El::row()
        .height(31.0)
        .round(7.0)
        .ground(ground)
        .target(target))
    .with(|node| {
        node.padding = UiRect::new(
            px(12),
            px(if item.has_arrows { 3 } else { 12 }),
            px(0),
            px(0),
        )
    })
    .children(badge)
    .child(El::clipped(El::text(item.label, 18.0, ink)))
    .children(arrow("←", Target::Previous(index)))
    .child(value)
    .children(arrow("→", Target::Next(index)))
}

fn key(label: String, index: usize, is_selected: bool) -> El {
    let (ground, ink) = colours(is_selected, RAISED);
    let size = if label.chars().count() > 1 {
        15.0
    } else {
        21.0
    };
    (El::row()
        .width(62.0)
        .height(44.0)
        .round(7.0)
        .justify(JustifyContent::Center))
    .ground(ground)
    .target(Target::Item(index))
    .child(El::text(label, size, ink))
}

fn title(items: impl Iterator<Item = (String, usize, bool)>, prompts: El) -> El {
    let entry = |(label, index, is_selected): (String, _, _)| {
        let (ground, ink) = colours(is_selected, Color::NONE);
        let entry = El::row()
            .height(42.0)
            .pad(16.0, 0.0)
            .round(9.0)
            .ground(ground);
        entry
            .target(Target::Item(index))
            .child(El::heading(&label, 28.0, ink))
    };
    let name = El::row()
        .child(El::heading("Drag", 68.0, TEXT))
        .child(El::heading("back", 68.0, ACCENT));
    let side = (El::column()
        .gap(22.0)
        .pad(36.0, 0.0)
        .justify(JustifyContent::Center))
    .with(|node| (node.height, node.align_self) = (percent(100), AlignSelf::Start))
    .ground(DARK.with_alpha(0.985))
    .child(El::column().child(name).child(El::text(
        "Five-a-side where nobody owns the ball",
        18.0,
        DIM,
    )))
    .child(El::column().children(items.map(entry)))
    .child(prompts);
    El::screen().child(side)
}
